//! `termplace quiz`

pub mod args;
mod bot;
mod game;
mod host;
mod play;
mod results;

use std::path::PathBuf;

use args::PackArgs;
use clap::{Args, Subcommand};
use serde_json::json;

use super::common::Common;
use super::output;
use crate::error::Result;
use crate::model::{Question, span, text};

const EXAMPLES: &str = "\
Examples:
  termplace quiz play               against two bots, in this terminal
  termplace quiz host --bots 2      a game with a seat left for you
  termplace join 127.0.0.1          takes it, in another terminal
  termplace admin quiz              a round on a canvas, whose right answers earn pixels
  termplace admin quiz plants.xlsx --mode everyone --in-order --manual
  termplace quiz results            who answered what";

const CHECK_EXAMPLES: &str = "\
Examples:
  termplace quiz check pub.csv
  termplace quiz check pub.xlsx --columns question=C,choices=D-G,answer=H
  termplace quiz check opentdb.json --json";

/// A quiz, with a buzzer or for everyone at once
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
    Results(results::PrintResults),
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
            Verb::Results(results) => results.run(common),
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
        let mut json = json!({ "question": text, "answers": answers, "choices": choices });
        let mut plain = format!("{text}\n    {}{among}", answers.join(" | "));
        if let Some(time) = question.time() {
            (json["time_ms"], plain) =
                (json!(time.as_millis()), format!("{plain}  [{}]", span(time)));
        }
        if let Some(explanation) = Some(question.explanation()).filter(|it| !it.is_empty()) {
            (json["explanation"], plain) =
                (json!(explanation), format!("{plain}\n    {explanation}"));
        }
        common.report(json, plain)?;
    }
    if common.json { Ok(()) } else { output::print(text::count(pack.len() as u64, "question")) }
}
