//! The quiz's game, its judge and its virtual player. Nothing here does I/O or reads a clock.

mod bot;
mod clock;
mod contestants;
mod event;
mod game;
mod judge;
mod kind;
mod scorebook;
#[cfg(test)]
mod tests;
mod timing;
mod variants;
mod words;

use std::collections::HashSet;

pub use bot::{Bot, Knowledge};
pub use event::{Judgement, QuizEvent};
pub use game::Game;

use crate::model::{Question, QuizConfig, limits};

/// How many questions are drawn unless the host says otherwise.
pub const USUAL_QUESTIONS: u16 = 10;

/// With a `seed`, up to `count` questions at random, no two with the same text. Without one, the
/// pack's first in their order, and all of them unless there is a `count`.
pub fn draw(pack: &[Question], count: Option<u16>, seed: Option<u64>, secret: u64) -> QuizConfig {
    let (mut ordered, mut seen) = (Vec::from_iter(pack), HashSet::new());
    if let Some(seed) = seed {
        fastrand::Rng::with_seed(seed).shuffle(&mut ordered);
        ordered.retain(|question| seen.insert(question.text().to_lowercase()));
    }
    let count = count.unwrap_or(seed.map_or(limits::QUESTIONS_PER_GAME, |_| USUAL_QUESTIONS));
    let questions = Vec::from_iter(ordered.into_iter().take(count.into()).cloned());
    QuizConfig {
        rivals: judge::rivals(&questions, pack),
        questions,
        secret,
        ..QuizConfig::default()
    }
}
