//! A quiz's questions, and what players are shown of a game.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Moment, Name, Timed, limits, ms, read, text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "AnyQuestion")]
pub struct Question {
    text: String,
    answers: Vec<String>,
    choices: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename = "Question")]
struct AnyQuestion {
    text: String,
    answers: Vec<String>,
    choices: Vec<String>,
}

impl TryFrom<AnyQuestion> for Question {
    type Error = String;

    fn try_from(AnyQuestion { text, answers, choices }: AnyQuestion) -> Result<Self, String> {
        Self::new(&text, &answers, &choices)
    }
}

impl Question {
    /// Cleans every part, and drops empty and repeated ones. The first answer is the one that is
    /// shown, and must be among the choices if there are any.
    pub fn new(text: &str, answers: &[String], choices: &[String]) -> Result<Self, String> {
        let text = text::within(text, limits::QUESTION_COLUMNS, "a question")?;
        let answers = tidy(answers, limits::ALTERNATIVES, "answers")?;
        let choices = tidy(choices, limits::CHOICES, "choices")?;
        let problem = match answers.first() {
            _ if text.is_empty() => "there is no question",
            None => "there is no answer",
            Some(answer) if !choices.is_empty() && !choices.contains(answer) => {
                "the answer is not one of the choices"
            }
            Some(_) => {
                let choices = if choices.len() > 1 { choices } else { Vec::new() };
                return Ok(Self { text, answers, choices });
            }
        };
        Err(problem.to_owned())
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn answer(&self) -> &str {
        &self.answers[0]
    }

    /// The answer, and then its alternatives.
    pub fn answers(&self) -> &[String] {
        &self.answers
    }

    /// Empty if the answer is to be typed.
    pub fn choices(&self) -> &[String] {
        &self.choices
    }
}

fn tidy(entries: &[String], most: usize, what: &str) -> Result<Vec<String>, String> {
    let mut kept = Vec::new();
    for entry in entries {
        let entry = text::within(entry, limits::ANSWER_COLUMNS, "an answer")?;
        if !entry.is_empty() && !kept.contains(&entry) {
            kept.push(entry);
        }
        if kept.len() > most {
            return Err(format!("a question has at most {most} {what}"));
        }
    }
    Ok(kept)
}

/// What one game is made of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuizConfig {
    pub questions: Vec<Question>,
    /// Words from the rest of the pack that must not pass for a typo of an answer.
    #[serde(deserialize_with = "read::list::<{ limits::RIVAL_WORDS }, _, _>")]
    pub rivals: Vec<String>,
    /// Players must not be able to guess it, since the rounds' numbers come from it.
    pub secret: u64,
}

/// Names one opening of the buzzers. It is random, so that nobody can buzz before seeing it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuzzRound(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Seats are still free.
    Lobby,
    Starting,
    /// The buzzers are live.
    Open,
    Answering(Name),
    /// An answer was wrong, and the buzzers are about to open again.
    Missed,
    /// The question has ended, and this was its answer.
    Revealed(#[serde(deserialize_with = "read::line::<{ limits::ANSWER_COLUMNS }, _>")] String),
    Over,
    /// The host has stopped the clock.
    Paused,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub name: Name,
    /// Empty if the time ran out.
    #[serde(deserialize_with = "read::line::<{ limits::ANSWER_COLUMNS }, _>")]
    pub answer: String,
    pub correct: bool,
    #[serde(rename = "thinking_ms", with = "ms")]
    pub thinking: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rank {
    pub name: Name,
    pub score: i32,
    /// From 1. Equal scores share a place.
    pub place: u32,
    pub blocked: bool,
    pub present: bool,
}

/// A wrong answer that the host has made a right one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overruling {
    pub name: Name,
    /// Empty if the time had run out.
    #[serde(deserialize_with = "read::line::<{ limits::ANSWER_COLUMNS }, _>")]
    pub answer: String,
}

impl Overruling {
    pub const POINTS: i32 = QuizState::RIGHT - QuizState::WRONG;
    pub const SHOWN_FOR: Duration = Duration::from_secs(6);
}

impl fmt::Display for Overruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, right) = (&self.name, QuizState::RIGHT);
        match text::clean(&self.answer, limits::NAME_COLUMNS).as_str() {
            "" => write!(f, "The host accepts {name}'s answer: {right:+}"),
            answer => write!(f, "The host accepts {name}'s “{answer}”: {right:+}"),
        }
    }
}

/// What a contestant can do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    Buzz(BuzzRound),
    Guess(BuzzRound, String),
}

/// All that one screen shows of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuizState {
    /// The number of seats in a standalone game. A round on a canvas is open to everyone.
    pub seats: Option<u8>,
    pub phase: Phase,
    pub round: BuzzRound,
    /// When the phase ends, and how long it is in all.
    #[serde(rename = "left_ms")]
    pub ends_at: Moment,
    #[serde(rename = "length_ms", with = "ms")]
    pub length: Duration,
    /// The question's number, from 1.
    pub number: u16,
    pub total: u16,
    #[serde(deserialize_with = "read::line::<{ limits::QUESTION_COLUMNS }, _>")]
    pub question: String,
    #[serde(deserialize_with = "read_choices")]
    pub choices: Vec<String>,
    /// The attempts at this question, oldest first.
    #[serde(deserialize_with = "read::list::<{ limits::SEATS as usize }, _, _>")]
    pub attempts: Vec<Attempt>,
    /// Best first, as far as the list goes.
    #[serde(deserialize_with = "read::list::<{ limits::SEATS as usize }, _, _>")]
    pub ranking: Vec<Rank>,
    /// The viewer's rank, if they have a seat.
    pub own: Option<Rank>,
}

fn read_choices<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let choices = read::list::<{ limits::CHOICES }, String, _>(from)?;
    Ok(choices.iter().map(|choice| text::clean(choice, limits::ANSWER_COLUMNS)).collect())
}

impl Timed for QuizState {
    fn moment(&mut self) -> Option<&mut Moment> {
        Some(&mut self.ends_at)
    }
}

impl QuizState {
    pub const RIGHT: i32 = 5;
    pub const WRONG: i32 = -1;

    pub fn is_standalone(&self) -> bool {
        self.seats.is_some()
    }

    /// Whether a standalone game has ended, after which its server stops.
    pub fn is_final(&self) -> bool {
        self.is_standalone() && self.phase == Phase::Over
    }

    pub fn is_own(&self, name: &Name) -> bool {
        self.own.as_ref().is_some_and(|own| own.name == *name)
    }

    pub fn may_buzz(&self) -> bool {
        self.phase == Phase::Open && self.own.as_ref().is_some_and(|it| it.present && !it.blocked)
    }

    pub fn is_answering(&self) -> bool {
        matches!(&self.phase, Phase::Answering(name) if self.is_own(name))
    }

    pub fn was_wrong(&self, answer: &str) -> bool {
        self.attempts.iter().any(|attempt| !attempt.correct && attempt.answer == answer)
    }
}
