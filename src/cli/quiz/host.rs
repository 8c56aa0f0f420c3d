//! `termplace quiz host`

use std::io::{self, Write};
use std::sync::Arc;
use std::thread;

use clap::{Args, value_parser};
use serde_json::{Value, json};

use crate::cli::common::Common;
use crate::cli::files::QuizArgs;
use crate::cli::hosting::{self, StorageMode};
use crate::cli::invitation::from_this_machine;
use crate::cli::listening::Ports;
use crate::cli::output;
use crate::cli::progress::Interrupt;
use crate::client::{Address, Client, Identity};
use crate::error::{Context, Error, Result};
use crate::formats::palette;
use crate::model::{Attempt, Name, Rank, Size, Token, limits, text};
use crate::quiz::{Bot, Knowledge, QuizEvent};
use crate::server::LogLine;
use crate::store::CanvasOptions;
use crate::system;

const EXAMPLES: &str = "\
Examples:
  termplace quiz host                  for three people
  termplace quiz host --bots 2         to play alone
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
        let (pack, quiz_config) = self.quiz.draw()?;
        let length = text::count(quiz_config.questions.len() as u64, "question");
        let canvas_options = CanvasOptions {
            size: Size::new(1, 1).ok(),
            title: Some("Buzzer quiz".to_owned()),
            ..CanvasOptions::new(palette::default())
        };
        let (interrupt, players_per_address) =
            (Interrupt::watch()?, limits::DEFAULT_PLAYERS_PER_ADDRESS);
        let running = hosting::start(
            self.ports.listen()?,
            StorageMode::Game(quiz_config, *seats),
            &canvas_options,
            players_per_address,
        )?;
        let address = from_this_machine(running.endpoints.game);
        let (mut listening, players) =
            (running.endpoints.to_json(), text::count((*seats).into(), "player"));
        listening["event"] = json!("listening");
        common.report(
            listening,
            format!("A quiz of {length} for {players}.\n\n{}\n", running.endpoints.to_text()),
        )?;
        let (pack, seed) = (Arc::from(pack), self.quiz.seed.map_or_else(system::random_u64, Ok)?);
        let mut seeds = fastrand::Rng::with_seed(seed);
        for number in 1..=*bots {
            let bot = Bot::new(
                Knowledge::Pack(Arc::clone(&pack)),
                Bot::THINKING,
                Bot::SKILL,
                seeds.u64(..),
            );
            start_bot(bot, Name::lossy(&format!("bot-{number}")), address.into())?;
        }
        running.run(&interrupt, move |log| {
            for line in log {
                print_commentary(&line, as_json);
            }
        })
    }
}

/// The bot has its seat when this returns, and plays on a thread of its own until the server stops.
fn start_bot(mut bot: Bot, name: Name, address: Address) -> Result<()> {
    let mut client = Client::open(address)?;
    client.driver().session.compete(true);
    client.driver().session.join(Identity { name, token: Token(system::random()?) });
    client.wait_until_joined()?;
    thread::Builder::new()
        .spawn(move || client.play_quiz(&mut bot))
        .map(drop)
        .or_failed("cannot start a bot")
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
        QuizEvent::Revealed(answer) => json!({ "event": "reveal", "answer": answer }),
        QuizEvent::Ended(ranking) => json!({ "event": "end", "ranking": places(ranking) }),
    }
}
