//! Decides which keys belong to the quiz.
//!
//! People type an answer without looking at whether they may. If those letters reached the canvas,
//! "sql" would move the cursor and quit. So no character does until the quiz has left the screen
//! and the player has paused.

use std::time::Duration;

use crate::model::Moment;
use crate::tui::input::Key;

/// Letters that come this close together are one burst of typing.
const TYPING_GAP: Duration = Duration::from_millis(700);
/// This long without a key shows that the player has stopped answering.
const PAUSE: Duration = Duration::from_secs(5);

/// The keys that are kept from the canvas. Each variant includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Captured {
    #[default]
    Nothing,
    /// A quiz is on screen, or has just been.
    Characters,
    /// The player has typed, and has not aimed at a pixel since.
    CharactersAndEnter,
    /// The player has buzzed, and has not ended the answer.
    Everything,
}

#[derive(Default)]
pub struct KeyCapture {
    captured: Captured,
    is_quiz_shown: bool,
    is_line_open: bool,
    pause_ends: Moment,
    burst_ends: Moment,
}

impl KeyCapture {
    pub fn captured(&self) -> Captured {
        self.captured
    }

    pub fn takes(&self, key: Key) -> bool {
        match key {
            Key::Char(_) => self.captured >= Captured::Characters,
            Key::Enter => self.captured >= Captured::CharactersAndEnter,
            Key::Ctrl(letter) if !matches!(letter, 'h' | 'u') => false,
            _ => self.captured == Captured::Everything,
        }
    }

    /// Whether the player is in the middle of a burst of typing.
    pub fn is_typing(&self, now: Moment) -> bool {
        now < self.burst_ends
    }

    pub fn update(&mut self, is_quiz_shown: bool, is_line_open: bool, now: Moment) {
        // Time spent thinking at an open answer line, or reading the quiz, is not a pause.
        if self.is_line_open || (self.is_quiz_shown && !is_quiz_shown) {
            self.pause_ends = now + PAUSE;
        }
        (self.is_quiz_shown, self.is_line_open) = (is_quiz_shown, is_line_open);
        self.captured = match (is_quiz_shown, now >= self.pause_ends) {
            _ if is_line_open => Captured::Everything,
            (true, false) => self.captured.max(Captured::Characters),
            (true, true) => self.captured.clamp(Captured::Characters, Captured::CharactersAndEnter),
            (false, false) => self.captured,
            (false, true) => Captured::Nothing,
        };
    }

    /// Records a key that went to the quiz.
    pub fn note_key(&mut self, key: Key, now: Moment) {
        self.captured = self.captured.max(Captured::CharactersAndEnter);
        self.pause_ends = now + PAUSE;
        if matches!(key, Key::Char(c) if c.is_alphabetic()) {
            self.burst_ends = now + TYPING_GAP;
        }
    }

    pub fn start_answer(&mut self, now: Moment) {
        (self.captured, self.pause_ends) = (Captured::Everything, now + PAUSE);
    }

    pub fn end_answer(&mut self, now: Moment) {
        (self.captured, self.burst_ends) = (Captured::CharactersAndEnter, now);
    }

    /// The player has aimed at a pixel, so the next Enter is meant for it.
    pub fn note_aim(&mut self) {
        self.captured = self.captured.min(Captured::Characters);
    }

    /// When keys go back to the canvas if the player presses none.
    pub fn deadline(&self) -> Option<Moment> {
        let ends_with_pause = match self.captured {
            Captured::Nothing => false,
            Captured::Characters | Captured::CharactersAndEnter => !self.is_quiz_shown,
            Captured::Everything => !self.is_line_open,
        };
        ends_with_pause.then_some(self.pause_ends)
    }
}
