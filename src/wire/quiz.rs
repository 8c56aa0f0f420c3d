//! The parts of messages that are about a quiz, and their conversions.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{self, BuzzRound, Moment, Name, limits, text, whole_ms};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuizState {
    pub seats: Option<u8>,
    pub phase: Phase,
    pub round: u32,
    pub left_ms: u32,
    pub length_ms: u32,
    pub number: u16,
    pub total: u16,
    pub question: String,
    pub choices: Vec<String>,
    pub attempts: Vec<Attempt>,
    pub ranking: Vec<Rank>,
    pub own: Option<Rank>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Lobby,
    Starting,
    Open,
    Answering(String),
    Missed,
    Revealed(String),
    Over,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub name: String,
    pub answer: String,
    pub correct: bool,
    pub thinking_ms: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rank {
    pub name: String,
    pub score: i32,
    pub place: u32,
    pub blocked: bool,
    pub present: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuizConfig {
    pub questions: Vec<Question>,
    pub rivals: Vec<String>,
    pub secret: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub answers: Vec<String>,
    pub choices: Vec<String>,
}

impl QuizState {
    pub fn new(state: model::QuizState, now: Moment) -> Self {
        let model::QuizState { seats, number, total, question, choices, .. } = state;
        Self {
            seats,
            phase: state.phase.into(),
            round: state.round.0,
            left_ms: whole_ms(state.ends_at.since(now)),
            length_ms: whole_ms(state.length),
            number,
            total,
            question,
            choices,
            attempts: state.attempts.into_iter().map(Into::into).collect(),
            ranking: state.ranking.into_iter().map(Into::into).collect(),
            own: state.own.map(Into::into),
        }
    }

    pub fn received(self, now: Moment) -> model::QuizState {
        let listed = limits::SEATS.into();
        model::QuizState {
            seats: self.seats,
            phase: self.phase.into(),
            round: BuzzRound(self.round),
            ends_at: now + Duration::from_millis(self.left_ms.into()),
            length: Duration::from_millis(self.length_ms.into()),
            number: self.number,
            total: self.total,
            question: text::clean(&self.question, limits::QUESTION_COLUMNS),
            choices: self.choices.iter().take(limits::CHOICES).map(|it| clean_answer(it)).collect(),
            attempts: self.attempts.into_iter().take(listed).map(Into::into).collect(),
            ranking: self.ranking.into_iter().take(listed).map(Into::into).collect(),
            own: self.own.map(Into::into),
        }
    }
}

fn clean_answer(answer: &str) -> String {
    text::clean(answer, limits::ANSWER_COLUMNS)
}

impl From<model::Phase> for Phase {
    fn from(phase: model::Phase) -> Self {
        match phase {
            model::Phase::Lobby => Self::Lobby,
            model::Phase::Starting => Self::Starting,
            model::Phase::Open => Self::Open,
            model::Phase::Answering(name) => Self::Answering(name.to_string()),
            model::Phase::Missed => Self::Missed,
            model::Phase::Revealed(answer) => Self::Revealed(answer),
            model::Phase::Over => Self::Over,
        }
    }
}

impl From<Phase> for model::Phase {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Lobby => Self::Lobby,
            Phase::Starting => Self::Starting,
            Phase::Open => Self::Open,
            Phase::Answering(name) => Self::Answering(Name::lossy(&name)),
            Phase::Missed => Self::Missed,
            Phase::Revealed(answer) => Self::Revealed(clean_answer(&answer)),
            Phase::Over => Self::Over,
        }
    }
}

impl From<model::Attempt> for Attempt {
    fn from(model::Attempt { name, answer, correct, thinking }: model::Attempt) -> Self {
        Self { name: name.to_string(), answer, correct, thinking_ms: whole_ms(thinking) }
    }
}

impl From<Attempt> for model::Attempt {
    fn from(Attempt { name, answer, correct, thinking_ms }: Attempt) -> Self {
        let thinking = Duration::from_millis(thinking_ms.into());
        Self { name: Name::lossy(&name), answer: clean_answer(&answer), correct, thinking }
    }
}

impl From<model::Rank> for Rank {
    fn from(model::Rank { name, score, place, blocked, present }: model::Rank) -> Self {
        Self { name: name.to_string(), score, place, blocked, present }
    }
}

impl From<Rank> for model::Rank {
    fn from(Rank { name, score, place, blocked, present }: Rank) -> Self {
        Self { name: Name::lossy(&name), score, place: place.max(1), blocked, present }
    }
}

impl From<model::QuizConfig> for QuizConfig {
    fn from(model::QuizConfig { questions, rivals, secret }: model::QuizConfig) -> Self {
        let question = |question: &model::Question| Question {
            text: question.text().to_owned(),
            answers: question.answers().to_vec(),
            choices: question.choices().to_vec(),
        };
        Self { questions: questions.iter().map(question).collect(), rivals, secret }
    }
}

impl TryFrom<QuizConfig> for model::QuizConfig {
    type Error = String;

    fn try_from(QuizConfig { questions, mut rivals, secret }: QuizConfig) -> Result<Self, String> {
        if !(1..=limits::QUESTIONS_PER_GAME.into()).contains(&questions.len()) {
            return Err(format!("a quiz has 1 to {} questions", limits::QUESTIONS_PER_GAME));
        }
        rivals.truncate(limits::RIVAL_WORDS);
        let question = |it: &Question| model::Question::new(&it.text, &it.answers, &it.choices);
        Ok(Self {
            questions: questions.iter().map(question).collect::<Result<_, _>>()?,
            rivals,
            secret,
        })
    }
}
