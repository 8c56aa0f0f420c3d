//! What is kept of a quiz: who answered what, and how far it has come.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Overruling, Question, QuizConfig};
use crate::model::{Name, PlayerId, limits, ms, read};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Wrong,
    Right,
    /// The host has made it right.
    Accepted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GivenAnswer {
    /// From 1.
    pub question: u16,
    pub player: PlayerId,
    /// Empty if the time ran out.
    #[serde(deserialize_with = "read::line::<{ limits::CHOICE_COLUMNS }, _>")]
    pub text: String,
    #[serde(rename = "thinking_ms", with = "ms")]
    pub thinking: Duration,
    pub verdict: Verdict,
    pub points: i32,
}

impl GivenAnswer {
    pub fn is_right(&self) -> bool {
        self.verdict != Verdict::Wrong
    }
}

/// Like answers to one question, which the host makes right. The canvas file keeps it as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Acceptance {
    /// The number of the command that started the quiz.
    pub quiz: u32,
    pub question: u16,
    pub answer: String,
    /// What each player gains, from the one whom the host has named.
    pub gains: Vec<(PlayerId, i32)>,
}

impl Acceptance {
    /// `name` is the first player's.
    pub fn overruling(&self, name: Name) -> Overruling {
        let others = self.gains.len().saturating_sub(1) as u32;
        Overruling { name, answer: self.answer.clone(), question: self.question, others }
    }
}

/// Like answers to one question that are wrong, for the host to judge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Miss {
    pub question: u16,
    #[serde(deserialize_with = "read::line::<{ limits::TITLE_COLUMNS }, _>")]
    pub right_answer: String,
    #[serde(deserialize_with = "read::line::<{ limits::TITLE_COLUMNS }, _>")]
    pub answer: String,
    /// The first who gave it.
    pub name: Name,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QuizProgress {
    /// How many questions have ended.
    pub closed: u16,
    /// Whether the one after those is on.
    pub is_asking: bool,
    pub is_paused: bool,
    pub is_over: bool,
}

/// What a game has to store as it goes, under the number of the command that started it.
#[derive(Clone, Debug, PartialEq)]
pub enum QuizNote {
    Answer(u32, GivenAnswer),
    Progress(u32, QuizProgress),
}

/// All that a quiz needs to go on after a restart.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredQuiz {
    pub number: u32,
    pub config: QuizConfig,
    pub progress: QuizProgress,
    pub answers: Vec<GivenAnswer>,
}

/// A quiz's results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuizRecord {
    /// Those that have ended.
    pub questions: Vec<Question>,
    /// In the order of their questions.
    pub answers: Vec<(Name, GivenAnswer)>,
}

impl QuizRecord {
    /// Each player with their score and their answers, best first.
    pub fn players(&self) -> Vec<(&Name, i32, Vec<&GivenAnswer>)> {
        let mut players = BTreeMap::new();
        for (name, answer) in &self.answers {
            let (_, score, answers) = players.entry(answer.player).or_insert((name, 0, Vec::new()));
            *score = answer.points.saturating_add(*score);
            answers.push(answer);
        }
        let mut players = Vec::from_iter(players.into_values());
        players.sort_by_key(|it| Reverse(it.1));
        players
    }

    /// Each question with its number and the answers to it.
    pub fn by_question(&self) -> impl Iterator<Item = (u16, &Question, &[(Name, GivenAnswer)])> {
        (1..=u16::MAX).zip(&self.questions).map(|(number, question)| {
            let from = self.answers.partition_point(|it| it.1.question < number);
            let count = self.answers[from..].partition_point(|it| it.1.question == number);
            (number, question, &self.answers[from..from + count])
        })
    }
}
