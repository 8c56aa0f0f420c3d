//! The buzzer game, its judge and its virtual player. Nothing here does I/O or reads a clock.

mod bot;
mod contestants;
mod event;
mod game;
mod judge;
mod kind;
#[cfg(test)]
mod tests;
mod variants;
mod words;

use std::collections::HashSet;

pub use bot::{Bot, Knowledge};
pub use event::QuizEvent;
pub use game::Game;

use crate::model::{Question, QuizConfig};

/// Up to `count` questions, no two with the same text. Their order follows from `seed`, and without
/// one is the pack's.
pub fn draw(pack: &[Question], count: u16, seed: Option<u64>, secret: u64) -> QuizConfig {
    let mut ordered = Vec::from_iter(pack);
    if let Some(seed) = seed {
        fastrand::Rng::with_seed(seed).shuffle(&mut ordered);
    }
    let questions: Vec<Question> = different(ordered).take(count.into()).cloned().collect();
    QuizConfig { rivals: judge::rivals(&questions, pack), questions, secret }
}

/// Leaves out each question whose text has come before.
pub fn different<'a>(
    questions: impl IntoIterator<Item = &'a Question>,
) -> impl Iterator<Item = &'a Question> {
    let mut seen = HashSet::new();
    questions.into_iter().filter(move |question| seen.insert(question.text().to_lowercase()))
}

/// How many questions a game has unless the host says otherwise.
pub const USUAL_QUESTIONS: u16 = 10;
