//! How long each part of a question takes, and what time is worth.

use std::time::Duration;

use crate::model::{Question, QuizMode, QuizOptions, QuizState};

pub const PAUSE: Duration = Duration::from_millis(2500);
pub const PAUSE_AFTER_MISS: Duration = Duration::from_millis(1500);
/// From the first player's return, so that the others are back too.
pub const PAUSE_AFTER_RESTART: Duration = Duration::from_secs(6);
/// How long a question for everyone waits for a player who has left it unanswered, as a page that reloads does.
pub const TIME_TO_RETURN: Duration = Duration::from_secs(3);
pub const TIME_TO_BUZZ: Duration = Duration::from_secs(12);
/// How long after the first buzz others still count. It is also the most that is allowed for a
/// round trip, and so the most that a client can gain by pretending to be slow.
pub const BUZZ_WINDOW: Duration = Duration::from_millis(150);
const READING_PER_LETTER: Duration = Duration::from_millis(40);

/// The time to buzz for a new question, or for everyone to answer it.
pub fn limit(question: &Question, options: QuizOptions) -> Duration {
    let usual = match (options.mode, question.choices()) {
        (QuizMode::Buzzer, _) => TIME_TO_BUZZ,
        (QuizMode::Everyone, []) => Duration::from_secs(30),
        (QuizMode::Everyone, _) => Duration::from_secs(20),
    };
    let reading = question.choices().iter().map(|it| reading(it)).sum::<Duration>()
        + reading(question.text());
    Some(options.time).filter(|it| !it.is_zero()).or(question.time()).unwrap_or(usual + reading)
}

/// The time to answer, for whoever has won the buzz.
pub fn after_buzz(question: &Question) -> Duration {
    Duration::from_secs(if question.choices().is_empty() { 12 } else { 6 })
}

/// How long the answer is shown, or zero until the host moves on.
pub fn reveal(question: &Question, options: QuizOptions) -> Duration {
    match options.mode {
        _ if options.is_manual => Duration::ZERO,
        QuizMode::Buzzer => PAUSE + reading(question.explanation()),
        QuizMode::Everyone => 2 * PAUSE + reading(question.explanation()),
    }
}

/// What an answer scores if it is right, and if it is wrong.
pub fn stakes(question: &Question, options: QuizOptions, thinking: Duration) -> (i32, i32) {
    let limit = limit(question, options);
    let speed =
        limit.saturating_sub(thinking).div_duration_f64(limit) * f64::from(QuizState::SPEED);
    match options.mode {
        QuizMode::Buzzer => (QuizState::RIGHT, QuizState::WRONG),
        QuizMode::Everyone => (QuizState::KNOWING + speed.round() as i32, 0),
    }
}

fn reading(text: &str) -> Duration {
    READING_PER_LETTER * text.chars().count() as u32
}
