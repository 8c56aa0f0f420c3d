//! `termplace quiz`

mod bot;
mod game;
mod host;
mod play;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::json;

use super::common::Common;
use super::files::PackArgs;
use super::output;
use crate::error::Result;
use crate::model::{Question, text};

const EXAMPLES: &str = "\
Examples:
  termplace quiz play               against two bots, in this terminal
  termplace quiz host --bots 2      a game with a seat left for you
  termplace join 127.0.0.1          takes it, in another terminal
  termplace admin quiz              a round on a canvas, whose right answers earn pixels";

const CHECK_EXAMPLES: &str = "\
Examples:
  termplace quiz check pub.csv
  termplace quiz check pub.xlsx --columns question=C,choices=D-G,answer=H
  termplace quiz check opentdb.json --json";

/// The buzzer quiz
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Quiz {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    Play(play::PlayGame),
    Host(host::HostGame),
    Bot(bot::PlayBot),
    /// Read a question pack, and list what is in it
    #[command(after_help = CHECK_EXAMPLES)]
    Check {
        /// CSV, TSV, .xlsx, .ods, question*answer lines, Anki's text, Open Trivia DB JSON or OpenTriviaQA text
        pack: PathBuf,
        #[command(flatten)]
        pack_args: PackArgs,
    },
}

impl Quiz {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        match self.verb {
            Verb::Play(play) => play.run(common),
            Verb::Host(host) => host.run(common),
            Verb::Bot(bot) => bot.run(common),
            Verb::Check { pack, pack_args } => check(&pack_args.read(&pack)?, common),
        }
    }
}

fn check(pack: &[Question], common: &Common) -> Result<()> {
    for question in pack {
        let (text, answers, choices) = (question.text(), question.answers(), question.choices());
        let among = if choices.is_empty() {
            String::new()
        } else {
            format!("  (from {})", choices.join(" | "))
        };
        common.report(
            json!({ "question": text, "answers": answers, "choices": choices }),
            format_args!("{text}\n    {}{among}", answers.join(" | ")),
        )?;
    }
    if common.json { Ok(()) } else { output::print(text::count(pack.len() as u64, "question")) }
}
