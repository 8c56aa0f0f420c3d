//! What a contestant's keys do.
//!
//! People type as soon as they have buzzed, before they know who was first. So from a buzz until the
//! next round the keys go to the answer line, and a beaten player's "Iraq" does not quit. Typing that runs
//! on past that, or that had no buzz before it, goes nowhere until the player pauses.

use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use crate::client::Session;
use crate::model::{BuzzRound, Moment, Move, QuizState, limits};
use crate::tui::input::Key;

/// Keys that come this close together are one burst of typing.
const TYPING_GAP: Duration = Duration::from_millis(700);

#[derive(Clone, Debug, Default, PartialEq)]
enum Hand {
    #[default]
    Idle,
    Typing(String),
    /// It goes out if and when the player has the floor.
    Entered(String),
    Sent(String),
}

#[derive(Default)]
pub struct Buzzer {
    round: BuzzRound,
    hand: Hand,
    is_pressed: bool,
    typing_until: Moment,
}

impl Buzzer {
    /// The answer so far, once the player has buzzed.
    pub fn typed(&self) -> Option<&str> {
        match &self.hand {
            Hand::Idle => None,
            Hand::Typing(text) | Hand::Entered(text) | Hand::Sent(text) => Some(text),
        }
    }

    /// All that was prepared for an earlier round is dropped.
    pub fn follow(&mut self, show: &QuizState) {
        if show.round != self.round {
            (self.round, self.hand, self.is_pressed) = (show.round, Hand::Idle, false);
        }
        if show.is_answering() && self.hand == Hand::Idle {
            self.hand = Hand::Typing(String::new());
        }
    }

    /// Returns whether the key was for the quiz.
    pub fn handle_key(&mut self, key: Key, show: &QuizState, now: Moment) -> bool {
        let is_stray = self.hand == Hand::Idle
            && now < self.typing_until
            && matches!(key, Key::Char(_) | Key::Enter);
        let is_taken = is_stray || self.take_key(key, show);
        match key {
            Key::Char(c) if is_taken && c.is_alphabetic() => self.start_typing(now),
            Key::Enter | Key::Escape => self.typing_until = now,
            _ => {}
        }
        is_taken
    }

    pub fn start_typing(&mut self, now: Moment) {
        self.typing_until = now + TYPING_GAP;
    }

    fn take_key(&mut self, key: Key, show: &QuizState) -> bool {
        let choice = match key {
            Key::Char(digit @ '1'..='9') => Some(digit as usize - '1' as usize),
            _ => None,
        };
        if choice.is_some_and(|index| self.choose(index, show)) {
            return true;
        }
        let is_asking = show.may_buzz() || show.is_answering();
        match (&mut self.hand, key) {
            (Hand::Idle, Key::Char(' ')) => self.press(show),
            (Hand::Typing(text), Key::Char(' ')) if text.is_empty() => self.press(show),
            (Hand::Typing(text), Key::Char(c))
                if text.width() < limits::ANSWER_COLUMNS
                    && text.len() < 4 * limits::ANSWER_COLUMNS =>
            {
                text.push(c)
            }
            (Hand::Typing(text), Key::Backspace | Key::Ctrl('h')) => _ = text.pop(),
            (Hand::Typing(_), Key::Escape | Key::Enter) if !is_asking => self.hand = Hand::Idle,
            (Hand::Typing(text), Key::Escape | Key::Ctrl('u')) => text.clear(),
            (Hand::Typing(text), Key::Enter) if !text.is_empty() => {
                self.hand = Hand::Entered(std::mem::take(text))
            }
            (Hand::Typing(_), Key::Char(_) | Key::Enter) => {}
            // Those who have picked a choice often press Enter as well.
            (Hand::Entered(_) | Hand::Sent(_), Key::Enter) if is_asking => {}
            _ => return false,
        }
        true
    }

    pub fn press(&mut self, show: &QuizState) {
        self.is_pressed |= show.may_buzz();
        if self.is_pressed && self.hand == Hand::Idle {
            self.hand = Hand::Typing(String::new());
        }
    }

    /// Picks a choice, buzzing first if need be. Returns whether it could.
    pub fn choose(&mut self, index: usize, show: &QuizState) -> bool {
        let is_free =
            self.typed().is_none_or(str::is_empty) && (show.may_buzz() || show.is_answering());
        let Some(choice) = show.choices.get(index).filter(|_| is_free) else { return false };
        self.press(show);
        self.hand = Hand::Entered(choice.clone());
        true
    }

    pub fn carry_out(&mut self, session: &mut Session) {
        if std::mem::take(&mut self.is_pressed) {
            session.make_move(Move::Buzz(self.round));
        }
        let is_answering =
            session.quiz().is_some_and(|show| show.is_answering() && show.round == self.round);
        match &mut self.hand {
            Hand::Entered(text) if is_answering && session.is_joined() => {
                session.make_move(Move::Guess(self.round, text.clone()));
                self.hand = Hand::Sent(std::mem::take(text));
            }
            Hand::Sent(text) if !session.is_joined() => {
                self.hand = Hand::Entered(std::mem::take(text))
            }
            _ => {}
        }
    }
}
