//! A game's events, and the lines of commentary for each.

use std::fmt;
use std::time::Duration;

use crate::model::{GivenAnswer, Name, Overruling, Question, QuizRecord, Rank};

/// The commentary on a question that everyone has answered names this many.
const NAMED_LEADERS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub name: Name,
    pub answer: GivenAnswer,
    /// The player's score with it.
    pub score: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum QuizEvent {
    Seated(Name),
    /// A seat was given up before the game began.
    Unseated(Name),
    Asked {
        number: u16,
        total: u16,
        question: Question,
    },
    Buzzed {
        name: Name,
        thinking: Duration,
    },
    Judged {
        judgement: Judgement,
        ranking: Vec<Rank>,
    },
    /// A question for everyone has ended.
    Closed {
        judgements: Vec<Judgement>,
        ranking: Vec<Rank>,
    },
    Overruled {
        overruling: Overruling,
        score: i32,
        ranking: Vec<Rank>,
    },
    Revealed(String),
    Ended(Vec<Rank>),
    /// The results of a standalone game, which no canvas file keeps.
    Recorded(QuizRecord),
}

impl QuizEvent {
    pub fn commentary(&self) -> Vec<String> {
        match self {
            Self::Seated(name) => vec![format!("{name} takes a seat.")],
            Self::Unseated(name) => vec![format!("{name} gives up their seat.")],
            Self::Asked { number, total, question } => {
                let (labels, text) = (question.labels(), question.text());
                let choices = labels.chars().zip(question.choices());
                let choices = choices.map(|(label, choice)| format!("  {label}. {choice}"));
                [format!("Question {number} of {total}: {text}")]
                    .into_iter()
                    .chain(choices)
                    .collect()
            }
            Self::Buzzed { name, thinking } => {
                vec![format!("  {name} buzzes after {:.2} s.", thinking.as_secs_f64())]
            }
            Self::Judged { judgement: Judgement { name, answer, .. }, ranking } => {
                let GivenAnswer { text, points, .. } = answer;
                let verdict = match (text.is_empty(), answer.is_right()) {
                    (true, _) => format!("does not answer in time: {points:+}."),
                    (_, true) => format!("says \"{text}\". Right! {points:+}."),
                    (_, false) => format!("says \"{text}\". Wrong: {points:+}."),
                };
                vec![format!("  {name} {verdict}"), ranking_line(ranking)]
            }
            Self::Closed { judgements, ranking } => {
                let right = judgements.iter().filter(|it| it.answer.is_right()).count();
                let leaders = &ranking[..ranking.len().min(NAMED_LEADERS)];
                vec![
                    format!("  {right} of {} got it right.", judgements.len()),
                    ranking_line(leaders),
                ]
            }
            Self::Recorded(_) => Vec::new(),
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
