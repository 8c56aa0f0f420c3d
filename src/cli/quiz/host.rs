//! `termplace quiz host`

use std::io::{self, Write};

use clap::{Args, value_parser};
use serde_json::{Value, json};

use super::game;
use crate::cli::common::Common;
use crate::cli::files::QuizArgs;
use crate::cli::listening::Ports;
use crate::cli::output;
use crate::cli::progress::Interrupt;
use crate::error::{Error, Result};
use crate::model::{Attempt, Rank, limits, text};
use crate::quiz::QuizEvent;
use crate::server::LogLine;

const EXAMPLES: &str = "\
Examples:
  termplace quiz host                  for three people
  termplace quiz host --bots 1         for two people and a bot
  termplace quiz host --bots 3         a game to watch
  termplace quiz host pub.csv --seats 6 --questions 20";

/// Host one game, with a running commentary; people take a seat with `join`
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct HostGame {
    #[command(flatten)]
    quiz: QuizArgs,
    /// How many play; the game starts when they are all there
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=limits::SEATS.into()))]
    seats: u8,
    /// How many of the seats go to virtual players
    #[arg(long, value_name = "N", default_value_t = 0)]
    bots: u8,
    #[command(flatten)]
    ports: Ports,
}

impl HostGame {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let (Self { seats, bots, .. }, as_json) = (&self, common.json);
        if bots > seats {
            return Err(Error::bad_input(format!("--bots {bots} is more than --seats {seats}")));
        }
        let (pack, seed) = (self.quiz.pack()?, self.quiz.seed()?);
        let quiz_config = self.quiz.draw(&pack, seed)?;
        let length = text::count(quiz_config.questions.len() as u64, "question");
        let interrupt = Interrupt::watch()?;
        let running = game::start(quiz_config, *seats, &self.ports)?;
        let (mut listening, players) =
            (running.endpoints.to_json(), text::count((*seats).into(), "player"));
        listening["event"] = json!("listening");
        common.report(
            listening,
            format!("A quiz of {length} for {players}.\n\n{}\n", running.endpoints.to_text()),
        )?;
        game::seat_bots(*bots, &pack, seed, &running)?;
        running.run(&interrupt, move |log| {
            for line in log {
                print_commentary(&line, as_json);
            }
        })
    }
}

/// A failure to print is ignored, so that the game goes on when nobody reads stdout.
fn print_commentary(line: &LogLine, as_json: bool) {
    let text = match line {
        LogLine::Quiz(event) if as_json => to_json(event).to_string(),
        LogLine::Quiz(event @ (QuizEvent::Asked { .. } | QuizEvent::Ended(_))) => {
            format!("\n{}", event.commentary().join("\n"))
        }
        LogLine::Quiz(event) => event.commentary().join("\n"),
        LogLine::Joined { .. } | LogLine::Left { .. } => return,
        other => return output::note(other),
    };
    writeln!(io::stdout(), "{text}").ok();
}

fn to_json(event: &QuizEvent) -> Value {
    let places =
        |ranking: &[Rank]| {
            Vec::from_iter(ranking.iter().map(
                |it| json!({ "player": it.name.as_str(), "score": it.score, "place": it.place }),
            ))
        };
    match event {
        QuizEvent::Seated(name) => json!({ "event": "seated", "player": name.as_str() }),
        QuizEvent::Unseated(name) => json!({ "event": "unseated", "player": name.as_str() }),
        QuizEvent::Asked { number, text, choices, .. } => {
            json!({ "event": "question", "number": number, "text": text, "choices": choices })
        }
        QuizEvent::Buzzed { name, thinking } => {
            json!({ "event": "buzz", "player": name.as_str(), "thinking_ms": thinking.as_millis() })
        }
        QuizEvent::Judged {
            attempt: Attempt { name, answer, correct, thinking },
            score,
            ranking,
        } => json!({
            "event": "verdict",
            "player": name.as_str(),
            "answer": answer,
            "correct": correct,
            "thinking_ms": thinking.as_millis(),
            "score": score,
            "ranking": places(ranking),
        }),
        QuizEvent::Overruled { overruling, score, ranking } => json!({
            "event": "accept",
            "player": overruling.name.as_str(),
            "answer": overruling.answer,
            "score": score,
            "ranking": places(ranking),
        }),
        QuizEvent::Revealed(answer) => json!({ "event": "reveal", "answer": answer }),
        QuizEvent::Ended(ranking) => json!({ "event": "end", "ranking": places(ranking) }),
    }
}
