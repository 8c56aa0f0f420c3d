//! What the host decides about a quiz.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Question;
use crate::model::{limits, ms, parse_span, read, span};

/// What one game is made of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuizConfig {
    pub questions: Vec<Question>,
    /// Words from the rest of the pack that must not pass for a typo of an answer.
    #[serde(deserialize_with = "read::list::<{ limits::RIVAL_WORDS }, _, _>")]
    pub rivals: Vec<String>,
    /// Players must not be able to guess it, since the rounds' numbers come from it.
    pub secret: u64,
    pub options: QuizOptions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuizOptions {
    pub mode: QuizMode,
    /// For every question. Zero leaves it to each question.
    #[serde(rename = "time_ms", with = "ms")]
    pub time: Duration,
    /// Whether it waits for the host after each question.
    pub is_manual: bool,
    /// Whether the room sees typed answers that are wrong.
    pub shows_wrong: bool,
}

impl QuizOptions {
    /// A bare number is seconds.
    pub fn parse_time(text: &str) -> Result<Duration, String> {
        let (least, most) = limits::QUESTION_TIME.into_inner();
        let time = text.parse().map(Duration::from_secs).or_else(|_| parse_span(text))?;
        let advice = format!("a question takes from {} to {}", span(least), span(most));
        Some(time).filter(|it| limits::QUESTION_TIME.contains(it)).ok_or(advice)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum QuizMode {
    /// The fastest to buzz answers.
    #[default]
    Buzzer,
    /// All answer each question at once.
    Everyone,
}

impl FromStr for QuizMode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mode = [Self::Buzzer, Self::Everyone].into_iter().find(|it| it.to_string() == text);
        mode.ok_or("write buzzer or everyone".to_owned())
    }
}

impl fmt::Display for QuizMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Buzzer => "buzzer",
            Self::Everyone => "everyone",
        })
    }
}

/// How the host sets the pace of a quiz that is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum QuizStep {
    /// With whoever is there.
    Start,
    /// Ends the question that is on, or else asks the next.
    Next,
    Pause,
    Resume,
    /// Gives the question that is on more time.
    Extend(#[serde(with = "ms")] Duration),
}
