//! What players are shown of a game, and what they can do in it.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};

use super::QuizMode;
use crate::model::{Moment, Name, Timed, limits, ms, read, text};

/// Names one opening of a question. It is random, so that nobody can buzz or answer before seeing it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuzzRound(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Seats are still free, or nobody is back after a restart.
    Lobby,
    Starting,
    /// The buzzers are live, or everyone answers.
    Open,
    Answering(Name),
    /// An answer was wrong, and the buzzers are about to open again.
    Missed,
    /// The question has ended.
    Revealed,
    Over,
    /// The host has stopped the clock.
    Paused,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub name: Name,
    /// Empty if the time ran out, and `None` if the room is not shown it.
    #[serde(deserialize_with = "read::optional_line::<{ limits::CHOICE_COLUMNS }, _>")]
    pub answer: Option<String>,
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
    #[serde(deserialize_with = "read::line::<{ limits::CHOICE_COLUMNS }, _>")]
    pub answer: String,
    pub question: u16,
    /// How many others have given it.
    pub others: u32,
}

impl Overruling {
    pub const SHOWN_FOR: Duration = Duration::from_secs(6);

    /// Such as `ana's “Irak” to question 2, and 3 more like it`.
    pub fn subject(&self) -> String {
        let Self { name, question, others, .. } = self;
        let answer = match text::clean(&self.answer, limits::NAME_COLUMNS).as_str() {
            "" => "answer".to_owned(),
            answer => format!("“{answer}”"),
        };
        let more = if *others > 0 { format!(", and {others} more like it") } else { String::new() };
        format!("{name}'s {answer} to question {question}{more}")
    }
}

impl fmt::Display for Overruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The host accepts {}", self.subject())
    }
}

/// What is shown once a question has ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reveal {
    #[serde(deserialize_with = "read::line::<{ limits::CHOICE_COLUMNS }, _>")]
    pub answer: String,
    #[serde(deserialize_with = "read::line::<{ limits::QUESTION_COLUMNS }, _>")]
    pub explanation: String,
    /// One for each choice, or else the commonest typed answers. Empty with a buzzer.
    #[serde(deserialize_with = "read::list::<{ limits::CHOICES }, _, _>")]
    pub spread: Vec<Tally>,
}

impl Reveal {
    pub fn right_count(&self) -> u64 {
        self.spread.iter().filter(|it| it.is_right).map(|it| u64::from(it.count)).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    #[serde(deserialize_with = "read::line::<{ limits::CHOICE_COLUMNS }, _>")]
    pub answer: String,
    pub count: u32,
    pub is_right: bool,
}

/// The viewer's answer to the present question, where everyone answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnAnswer {
    #[serde(deserialize_with = "read::line::<{ limits::CHOICE_COLUMNS }, _>")]
    pub text: String,
    /// Zero until the question has ended, and for a wrong answer.
    pub points: i32,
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
    pub mode: QuizMode,
    pub phase: Phase,
    pub round: BuzzRound,
    /// When the phase ends, and how long it is in all. One of no length waits for the host.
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
    /// A letter or a digit for each choice.
    #[serde(deserialize_with = "read::line::<{ 2 * limits::CHOICES }, _>")]
    pub labels: String,
    /// It stays during a pause.
    pub reveal: Option<Reveal>,
    /// How many play, and how many of them have answered the present question.
    pub players: u32,
    pub answered: u32,
    /// The buzzer's attempts at this question, oldest first.
    #[serde(deserialize_with = "read::list::<{ limits::SEATS as usize }, _, _>")]
    pub attempts: Vec<Attempt>,
    /// Best first, as far as the list goes.
    #[serde(deserialize_with = "read::list::<{ limits::SEATS as usize }, _, _>")]
    pub ranking: Vec<Rank>,
    /// The viewer's rank, if they have a seat.
    pub own: Option<Rank>,
    pub own_answer: Option<OwnAnswer>,
}

fn read_choices<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let choices = read::list::<{ limits::CHOICES }, String, _>(from)?;
    Ok(choices.iter().map(|choice| text::clean(choice, limits::CHOICE_COLUMNS)).collect())
}

impl Timed for QuizState {
    fn moment(&mut self) -> Option<&mut Moment> {
        Some(&mut self.ends_at)
    }
}

impl QuizState {
    pub const RIGHT: i32 = 5;
    pub const WRONG: i32 = -1;
    /// Where everyone answers: a right answer's points, and the most that speed adds.
    pub const KNOWING: i32 = 100;
    pub const SPEED: i32 = 25;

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

    pub fn are_buzzers_open(&self) -> bool {
        self.mode == QuizMode::Buzzer && self.phase == Phase::Open
    }

    pub fn may_buzz(&self) -> bool {
        self.are_buzzers_open() && self.is_open_to_viewer()
    }

    /// Whether everyone answers now, and the viewer has yet to.
    pub fn awaits_answer(&self) -> bool {
        self.mode == QuizMode::Everyone && self.is_open_to_viewer() && self.own_answer.is_none()
    }

    fn is_open_to_viewer(&self) -> bool {
        self.phase == Phase::Open && self.own.as_ref().is_some_and(|it| it.present && !it.blocked)
    }

    pub fn is_answering(&self) -> bool {
        matches!(&self.phase, Phase::Answering(name) if self.is_own(name))
    }

    /// The buzzer's wrong answers to this question, as far as they are shown.
    pub fn wrong_answers(&self) -> impl DoubleEndedIterator<Item = &str> {
        let wrong = self.attempts.iter().filter(|attempt| !attempt.correct);
        wrong.filter_map(|attempt| attempt.answer.as_deref()).filter(|it| !it.is_empty())
    }

    /// The choice that a key means: by its label, or by its text if that is the key alone. A
    /// label that a Latin keyboard lacks is also taken by its number.
    pub fn choice_for(&self, key: char) -> Option<usize> {
        let by_label = self.labels.chars().position(|label| key.to_uppercase().eq([label]));
        let starting = Vec::from_iter(self.choices.iter().filter(|it| it.starts_with(key)));
        let by_text = self.choices.iter().position(|it| it.chars().eq([key]) && starting == [it]);
        let number = key.to_digit(10).filter(|_| !self.labels.is_ascii());
        let by_number = number.and_then(|it| (it as usize).checked_sub(1));
        by_label.or(by_text).or(by_number).filter(|&index| index < self.choices.len())
    }

    /// Those in first place, unless nobody has scored.
    pub fn winners(&self) -> impl Iterator<Item = &Rank> {
        self.ranking.iter().filter(|rank| rank.place == 1 && rank.score > 0)
    }
}
