//! The arguments of the commands that read a pack or start a game.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, value_parser};

use crate::cli::{diagnostics, files, output};
use crate::error::{Error, Result};
use crate::formats::pack;
use crate::model::{Question, QuizConfig, QuizMode, QuizOptions, limits, text};
use crate::{quiz, system, tui};

/// How to read a question pack.
#[derive(Args, Default)]
pub struct PackArgs {
    /// What a sheet's columns hold, such as question=C,choices=D-G,answer=H; the other roles are
    /// wrong, alternatives, explanation, time, and position or index for the right choice's number
    /// from 1 or from 0
    #[arg(long, value_name = "SPEC", requires = "pack")]
    columns: Option<pack::Columns>,
    /// Pick a sheet's columns in this terminal, also if they are not in doubt or were picked before
    #[arg(long, requires = "pack", conflicts_with = "columns")]
    pick_columns: bool,
}

impl PackArgs {
    /// Where a sheet's columns are in doubt, asks the person at the terminal, or else shows its first rows
    /// ahead of the error.
    pub fn read(&self, path: &Path) -> Result<Vec<Question>> {
        let mut read =
            tui::read_pack((files::open(path)?, path), self.columns.as_ref(), self.pick_columns);
        if let Err(pack::Unreadable { sample: Some(sample), .. }) = &read {
            if tui::require_terminal().is_ok() {
                let columns =
                    diagnostics::with_full_screen(|| tui::ask_columns(path, (**sample).clone()))?;
                let columns = columns.ok_or_else(|| Error::bad_input("no columns were picked"))?;
                read = pack::read(files::open(path)?, Some(&columns));
            } else {
                output::note_table(&sample.table());
            }
        }
        files::usable(path, read.map_err(|it| it.message))
    }
}

pub fn knowledge(path: &Path) -> Result<quiz::Knowledge> {
    match pack::read_knowledge(files::open(path)?) {
        Err(pack::Unreadable { sample: Some(_), .. }) => {
            let args = PackArgs::default();
            Ok(quiz::Knowledge::Pack(args.read(path)?.into()))
        }
        read => files::usable(path, read.map_err(|it| it.message)),
    }
}

/// Where a game's questions come from, and how it is played.
#[derive(Args)]
pub struct QuizArgs {
    /// A spreadsheet of questions, or any other pack that `quiz check` reads [default: built in]
    pack: Option<PathBuf>,
    #[command(flatten)]
    pack_args: PackArgs,
    /// How many questions to ask [default: 10, and all with --in-order]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=limits::QUESTIONS_PER_GAME.into()))]
    questions: Option<u16>,
    /// Draw the same questions as the last time that this was given
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Ask the questions in the pack's order, from its first
    #[arg(long)]
    in_order: bool,
    /// Whether the fastest to buzz answers, or everyone at once
    #[arg(long, value_name = "buzzer|everyone", default_value_t)]
    pub mode: QuizMode,
    /// The time for each question [default: the sheet's, or else by the question's length]
    #[arg(long, value_name = "DURATION", value_parser = QuizOptions::parse_time)]
    time: Option<Duration>,
    /// Wait for the host after each question
    #[arg(long)]
    pub manual: bool,
    /// Whether the room sees typed answers that are wrong [default: only in a buzzer game of its own]
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    show_wrong: Option<bool>,
}

impl QuizArgs {
    /// Their names, for the flags that go with none of them.
    pub const IDS: [&str; 8] =
        ["pack", "questions", "seed", "in_order", "mode", "time", "manual", "show_wrong"];

    pub fn pack(&self) -> Result<Arc<[Question]>> {
        let read = |path| self.pack_args.read(path);
        Ok(self.pack.as_deref().map_or_else(|| Ok(pack::built_in()), read)?.into())
    }

    pub fn seed(&self) -> Result<u64> {
        self.seed.map_or_else(system::random_u64, Ok)
    }

    pub fn draw(&self, pack: &[Question], seed: u64, is_standalone: bool) -> Result<QuizConfig> {
        let options = QuizOptions {
            mode: self.mode,
            time: self.time.unwrap_or_default(),
            is_manual: self.manual,
            shows_wrong: self.show_wrong.unwrap_or(is_standalone && self.mode == QuizMode::Buzzer),
        };
        let seed = (!self.in_order).then_some(seed);
        Ok(QuizConfig { options, ..quiz::draw(pack, self.questions, seed, system::random_u64()?) })
    }

    /// Says so if the game has fewer questions than the host may expect.
    pub fn note_length(&self, config: &QuizConfig, pack: &[Question]) {
        let (drawn, wanted) = (config.questions.len(), self.questions.map(usize::from));
        let length = text::count(drawn as u64, "question");
        if drawn < wanted.unwrap_or(if self.in_order { 0 } else { quiz::USUAL_QUESTIONS.into() }) {
            output::note(format_args!(
                "termplace: the pack has only {length}, so the game is shorter"
            ));
        } else if wanted.is_none() && self.pack.is_some() && drawn < pack.len() {
            let advice =
                if self.in_order { "a game has no more" } else { "--in-order asks them all" };
            output::note(format_args!(
                "termplace: asking {length} of the pack's {}; {advice}",
                pack.len()
            ));
        }
    }
}
