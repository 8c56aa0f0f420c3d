//! Decides for how long the keyboard belongs to the quiz.
//!
//! People type as soon as they have buzzed, without looking at whether the buzz counted. If those
//! letters reached the canvas, "sql" would move the cursor and quit.

use std::time::Duration;

use crate::model::Moment;

/// Letters that come this close together are one burst of typing.
const TYPING_GAP: Duration = Duration::from_millis(700);
/// With no answer line open, this long without a key shows that the player has stopped answering.
const SILENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Default, PartialEq)]
enum Hold {
    #[default]
    Released,
    /// The answer line is on screen, so the player may think for as long as it is.
    WhileLineIsOpen,
    Until(Moment),
}

#[derive(Default)]
pub struct KeyCapture {
    hold: Hold,
    burst_until: Moment,
}

impl KeyCapture {
    pub fn is_held(&self) -> bool {
        self.hold != Hold::Released
    }

    /// Whether the player is in the middle of a burst of typing.
    pub fn is_typing(&self, now: Moment) -> bool {
        now < self.burst_until
    }

    pub fn update(&mut self, is_line_open: bool, now: Moment) {
        self.hold = match self.hold {
            _ if is_line_open => Hold::WhileLineIsOpen,
            Hold::WhileLineIsOpen => Hold::Until(now + SILENCE),
            Hold::Until(end) if now < end => Hold::Until(end),
            Hold::Until(_) | Hold::Released => Hold::Released,
        };
    }

    /// Takes the keyboard, or keeps it for longer.
    pub fn hold(&mut self, now: Moment) {
        self.hold = Hold::Until(now + SILENCE);
    }

    /// Keeps the keyboard only if another key follows at once.
    pub fn hold_briefly(&mut self, now: Moment) {
        self.hold = Hold::Until(now + TYPING_GAP);
    }

    pub fn note_letter(&mut self, now: Moment) {
        self.burst_until = now + TYPING_GAP;
    }

    pub fn release(&mut self) {
        *self = Self::default();
    }

    /// When the keyboard goes back to the canvas if no key comes.
    pub fn deadline(&self) -> Option<Moment> {
        match self.hold {
            Hold::Until(end) => Some(end),
            Hold::Released | Hold::WhileLineIsOpen => None,
        }
    }
}
