//! `termplace admin quiz`

use std::time::Duration;

use clap::{ArgGroup, Args};
use serde_json::json;

use crate::cli::common::Common;
use crate::cli::output;
use crate::cli::quiz::args::QuizArgs;
use crate::client::Client;
use crate::error::{Error, Result};
use crate::formats::rows::Rows;
use crate::model::{AdminCommand, Miss, Name, Query, QuizOptions, QuizStep, Report};

#[derive(Args)]
#[command(group = ArgGroup::new("running").conflicts_with_all(QuizArgs::IDS))]
pub struct RunQuiz {
    #[command(flatten)]
    quiz: QuizArgs,
    /// Start a game that waits for players, with those who are there
    #[arg(long, group = "running")]
    start: bool,
    /// End the question that is on, or else ask the next
    #[arg(long, group = "running")]
    next: bool,
    /// Stop the quiz's clock, and not the drawing
    #[arg(long, group = "running")]
    pause: bool,
    /// Go on after a pause
    #[arg(long, group = "running")]
    resume: bool,
    /// Give the question that is on more time
    #[arg(long, group = "running", value_name = "DURATION", value_parser = QuizOptions::parse_time)]
    extend: Option<Duration>,
    /// Call off the round that is on
    #[arg(long, group = "running")]
    stop: bool,
    /// List the wrong answers, with like ones together
    #[arg(long, group = "running")]
    answers: bool,
    /// Make this player's wrong answer a right one, for all who gave it
    #[arg(long, group = "running", value_name = "NAME")]
    accept: Option<Name>,
    /// The question whose answer is accepted [default: the player's latest wrong one]
    #[arg(long, value_name = "N", requires = "accept", conflicts_with_all = QuizArgs::IDS)]
    question: Option<u16>,
}

impl RunQuiz {
    /// Returns the command to give, unless it has only asked.
    pub fn run(self, client: &mut Client, common: &Common) -> Result<Option<AdminCommand>> {
        Ok(Some(match self {
            Self { answers: true, .. } => return print_misses(client, common).map(|()| None),
            Self { accept: Some(name), question, .. } => AdminCommand::Accept { name, question },
            Self { start: true, .. } => AdminCommand::QuizStep(QuizStep::Start),
            Self { next: true, .. } => AdminCommand::QuizStep(QuizStep::Next),
            Self { pause: true, .. } => AdminCommand::QuizStep(QuizStep::Pause),
            Self { resume: true, .. } => AdminCommand::QuizStep(QuizStep::Resume),
            Self { extend: Some(more), .. } => AdminCommand::QuizStep(QuizStep::Extend(more)),
            Self { stop: true, .. } => AdminCommand::Quiz(None),
            Self { quiz, .. } => {
                let pack = quiz.pack()?;
                let config = quiz.draw(&pack, quiz.seed()?, false)?;
                quiz.note_length(&config, &pack);
                // Picking a sheet's columns can take longer than a server waits for a silent client.
                *client = super::connect(common)?;
                AdminCommand::Quiz(Some(config))
            }
        }))
    }
}

fn print_misses(client: &mut Client, common: &Common) -> Result<()> {
    let Report::Misses(misses) = client.ask(Query::Misses)? else {
        return Err(Error::wrong_report());
    };
    let row = |Miss { question, right_answer, answer, name, count }: Miss| {
        [json!(question), json!(right_answer), json!(answer), json!(count), json!(name.as_str())]
    };
    let keys = ["question", "right_answer", "answer", "count", "player"];
    output::print_rows(
        &Rows { keys, values: misses.into_iter().map(row).collect() },
        false,
        common.json,
    )
}
