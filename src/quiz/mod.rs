//! The buzzer game, its judge and its virtual player. Nothing here does I/O or reads a clock.

mod bot;
mod contestants;
mod event;
mod game;
mod judge;
#[cfg(test)]
mod tests;
mod words;

use std::collections::HashSet;

pub use bot::{Bot, Knowledge};
pub use event::QuizEvent;
pub use game::Game;

use crate::model::{Question, QuizConfig};

/// Up to `count` questions in an order that follows from `seed`, no two with the same text.
pub fn draw(pack: &[Question], count: u16, seed: u64, secret: u64) -> QuizConfig {
    let mut shuffled = Vec::from_iter(pack);
    fastrand::Rng::with_seed(seed).shuffle(&mut shuffled);
    let mut seen = HashSet::new();
    let unique =
        shuffled.into_iter().filter(|question| seen.insert(question.text().to_lowercase()));
    let questions: Vec<Question> = unique.take(count.into()).cloned().collect();
    QuizConfig { rivals: judge::rivals(&questions, pack), questions, secret }
}
