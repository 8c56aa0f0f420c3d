//! `termplace quiz host`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use serde_json::{Value, json};

use super::args::QuizArgs;
use super::game;
use crate::cli::common::Common;
use crate::cli::listening::Ports;
use crate::cli::output;
use crate::cli::progress::Interrupt;
use crate::error::{Context, Error, Result};
use crate::formats::quiz_results;
use crate::model::{QuizMode, QuizRecord, Rank, limits, text};
use crate::quiz::{Judgement, QuizEvent};
use crate::server::LogLine;

const EXAMPLES: &str = "\
Examples:
  termplace quiz host                  for three people
  termplace quiz host --bots 1         for two people and a bot
  termplace quiz host --bots 3         a game to watch
  termplace quiz host pub.csv --seats 6 --questions 20
  termplace quiz host plants.xlsx --mode everyone --seats 30 --results 7a.csv";

/// Host one game, with a running commentary; people take a seat with `join`
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct HostGame {
    #[command(flatten)]
    quiz: QuizArgs,
    /// How many play; the game starts when they are all there, or on `admin quiz --start`
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..))]
    seats: u8,
    /// How many of the seats go to virtual players
    #[arg(long, value_name = "N", default_value_t = 0)]
    bots: u8,
    /// Write every answer to this CSV file when the game ends
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    #[command(flatten)]
    ports: Ports,
}

impl HostGame {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let (Self { seats, bots, .. }, as_json) = (&self, common.json);
        if bots > seats {
            return Err(Error::bad_input(format!("--bots {bots} is more than --seats {seats}")));
        }
        if *seats > limits::SEATS && self.quiz.mode == QuizMode::Buzzer {
            return Err(Error::bad_input(format!(
                "--seats is at most {} with a buzzer; --mode everyone takes more",
                limits::SEATS
            )));
        }
        let results = self.results.clone();
        results.iter().try_for_each(|path| output::check_extension(path, "csv"))?;
        let (pack, seed) = (self.quiz.pack()?, self.quiz.seed()?);
        let quiz_config = self.quiz.draw(&pack, seed, true)?;
        self.quiz.note_length(&quiz_config, &pack);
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
        if self.quiz.manual {
            output::note("`termplace admin quiz --next` goes on after each question");
        }
        game::seat_bots(*bots, &pack, seed, &running)?;
        running.run(&interrupt, move |log| {
            for line in log {
                match (line, &results) {
                    (LogLine::Quiz(QuizEvent::Recorded(record)), Some(path)) => save(record, path),
                    (line, _) => print_commentary(&line, as_json),
                }
            }
        })
    }
}

/// Results that cannot be saved are printed, since nothing else keeps them.
fn save(record: QuizRecord, path: &Path) {
    let csv = quiz_results::by_answer(&[record]).to_csv();
    let write =
        |out: &mut dyn Write| out.write_all(csv.as_bytes()).or_failed("cannot write the results");
    match output::write_file(path, write) {
        Ok(()) => output::note(format_args!("the results are saved in {}", path.display())),
        Err(error) => {
            output::warn([error]);
            csv.lines().for_each(output::note);
        }
    }
}

/// A failure to print is ignored, so that the game goes on when nobody reads stdout.
fn print_commentary(line: &LogLine, as_json: bool) {
    let text = match line {
        LogLine::Quiz(event) if as_json => {
            Vec::from_iter(to_json(event).iter().map(Value::to_string)).join("\n")
        }
        LogLine::Quiz(event @ (QuizEvent::Asked { .. } | QuizEvent::Ended(_))) => {
            format!("\n{}", event.commentary().join("\n"))
        }
        LogLine::Quiz(event) => event.commentary().join("\n"),
        LogLine::Joined { .. } | LogLine::Left { .. } => return,
        other => return output::note(other),
    };
    if !text.is_empty() {
        writeln!(io::stdout(), "{text}").ok();
    }
}

fn to_json(event: &QuizEvent) -> Vec<Value> {
    let place =
        |it: &Rank| json!({ "player": it.name.as_str(), "score": it.score, "place": it.place });
    let places = |ranking: &[Rank]| Vec::from_iter(ranking.iter().map(place));
    let verdict = |Judgement { name, answer, score }: &Judgement, ranking: &[Rank]| {
        json!({
            "event": "verdict",
            "number": answer.question,
            "player": name.as_str(),
            "answer": answer.text,
            "correct": answer.is_right(),
            "thinking_ms": answer.thinking.as_millis(),
            "points": answer.points,
            "score": score,
            "ranking": places(ranking),
        })
    };
    vec![match event {
        QuizEvent::Seated(name) => json!({ "event": "seated", "player": name.as_str() }),
        QuizEvent::Unseated(name) => json!({ "event": "unseated", "player": name.as_str() }),
        QuizEvent::Asked { number, question, .. } => {
            json!({ "event": "question", "number": number, "text": question.text(), "choices": question.choices() })
        }
        QuizEvent::Buzzed { name, thinking } => {
            json!({ "event": "buzz", "player": name.as_str(), "thinking_ms": thinking.as_millis() })
        }
        QuizEvent::Judged { judgement, ranking } => verdict(judgement, ranking),
        QuizEvent::Closed { judgements, ranking } => {
            let given = judgements.iter().filter(|it| !it.answer.text.is_empty());
            return given.map(|it| verdict(it, ranking)).collect();
        }
        QuizEvent::Overruled { overruling, score, ranking } => json!({
            "event": "accept",
            "number": overruling.question,
            "player": overruling.name.as_str(),
            "answer": overruling.answer,
            "score": score,
            "ranking": places(ranking),
        }),
        QuizEvent::Revealed(answer) => json!({ "event": "reveal", "answer": answer }),
        QuizEvent::Ended(ranking) => json!({ "event": "end", "ranking": places(ranking) }),
        QuizEvent::Recorded(_) => return Vec::new(),
    }]
}
