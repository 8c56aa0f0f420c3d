//! A game's events, and the lines of commentary for each.

use std::fmt;
use std::time::Duration;

use crate::model::{Attempt, Name, Overruling, QuizState, Rank};

#[derive(Clone, Debug, PartialEq)]
pub enum QuizEvent {
    Seated(Name),
    /// A seat was given up before the game began.
    Unseated(Name),
    Asked {
        number: u16,
        total: u16,
        text: String,
        choices: Vec<String>,
    },
    Buzzed {
        name: Name,
        thinking: Duration,
    },
    Judged {
        attempt: Attempt,
        score: i32,
        ranking: Vec<Rank>,
    },
    Overruled {
        overruling: Overruling,
        score: i32,
        ranking: Vec<Rank>,
    },
    Revealed(String),
    Ended(Vec<Rank>),
}

impl QuizEvent {
    pub fn commentary(&self) -> Vec<String> {
        match self {
            Self::Seated(name) => vec![format!("{name} takes a seat.")],
            Self::Unseated(name) => vec![format!("{name} gives up their seat.")],
            Self::Asked { number, total, text, choices } => {
                let choices = (1..).zip(choices).map(|(key, choice)| format!("  {key}. {choice}"));
                [format!("Question {number} of {total}: {text}")]
                    .into_iter()
                    .chain(choices)
                    .collect()
            }
            Self::Buzzed { name, thinking } => {
                vec![format!("  {name} buzzes after {:.2} s.", thinking.as_secs_f64())]
            }
            Self::Judged { attempt: Attempt { name, answer, correct, .. }, ranking, .. } => {
                let verdict = match (answer.is_empty(), correct) {
                    (true, _) => format!("does not answer in time: {:+}.", QuizState::WRONG),
                    (_, true) => format!("says \"{answer}\". Right! {:+}.", QuizState::RIGHT),
                    (_, false) => format!("says \"{answer}\". Wrong: {:+}.", QuizState::WRONG),
                };
                vec![format!("  {name} {verdict}"), ranking_line(ranking)]
            }
            Self::Overruled { overruling, ranking, .. } => {
                vec![format!("  {overruling}."), ranking_line(ranking)]
            }
            Self::Revealed(answer) => vec![format!("  The answer: {answer}")],
            Self::Ended(ranking) => {
                let places = ranking.iter().map(|rank| format!("  {rank}"));
                ["Final ranking:".to_owned()].into_iter().chain(places).collect()
            }
        }
    }
}

fn ranking_line(ranking: &[Rank]) -> String {
    format!("  Ranking: {}", Vec::from_iter(ranking.iter().map(Rank::to_string)).join(", "))
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. {} ({})", self.place, self.name, self.score)
    }
}
