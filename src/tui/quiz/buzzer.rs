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
enum Answer {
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
    answer: Answer,
    is_pressed: bool,
    typing_until: Moment,
}

impl Buzzer {
    /// The answer so far, once the player has buzzed.
    pub fn typed(&self) -> Option<&str> {
        match &self.answer {
            Answer::Idle => None,
            Answer::Typing(text) | Answer::Entered(text) | Answer::Sent(text) => Some(text),
        }
    }

    /// All that was prepared for an earlier round is dropped.
    pub fn update(&mut self, quiz: &QuizState) {
        if quiz.round != self.round {
            (self.round, self.answer, self.is_pressed) = (quiz.round, Answer::Idle, false);
        }
        if quiz.is_answering() && self.answer == Answer::Idle {
            self.answer = Answer::Typing(String::new());
        }
    }

    /// Returns whether the key was for the quiz.
    pub fn handle_key(&mut self, key: Key, quiz: &QuizState, now: Moment) -> bool {
        let is_stray = self.answer == Answer::Idle
            && now < self.typing_until
            && matches!(key, Key::Char(_) | Key::Enter);
        let is_taken = is_stray || self.take_key(key, quiz);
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

    fn take_key(&mut self, key: Key, quiz: &QuizState) -> bool {
        let choice = match key {
            Key::Char(digit @ '1'..='9') => Some(digit as usize - '1' as usize),
            _ => None,
        };
        if choice.is_some_and(|index| self.choose(index, quiz)) {
            return true;
        }
        let is_asking = quiz.may_buzz() || quiz.is_answering();
        match (&mut self.answer, key) {
            (Answer::Idle, Key::Char(' ')) => self.press(quiz),
            (Answer::Typing(text), Key::Char(' ')) if text.is_empty() => self.press(quiz),
            (Answer::Typing(text), Key::Char(c))
                if text.width() < limits::ANSWER_COLUMNS
                    && text.len() < 4 * limits::ANSWER_COLUMNS =>
            {
                text.push(c)
            }
            (Answer::Typing(text), Key::Backspace | Key::Ctrl('h')) => _ = text.pop(),
            (Answer::Typing(_), Key::Escape | Key::Enter) if !is_asking => {
                self.answer = Answer::Idle
            }
            (Answer::Typing(text), Key::Escape | Key::Ctrl('u')) => text.clear(),
            (Answer::Typing(text), Key::Enter) if !text.is_empty() => {
                self.answer = Answer::Entered(std::mem::take(text))
            }
            (Answer::Typing(_), Key::Char(_) | Key::Enter) => {}
            // Those who have picked a choice often press Enter as well.
            (Answer::Entered(_) | Answer::Sent(_), Key::Enter) if is_asking => {}
            _ => return false,
        }
        true
    }

    pub fn press(&mut self, quiz: &QuizState) {
        self.is_pressed |= quiz.may_buzz();
        if self.is_pressed && self.answer == Answer::Idle {
            self.answer = Answer::Typing(String::new());
        }
    }

    /// Picks a choice, buzzing first if need be. Returns whether it could.
    pub fn choose(&mut self, index: usize, quiz: &QuizState) -> bool {
        let is_free =
            self.typed().is_none_or(str::is_empty) && (quiz.may_buzz() || quiz.is_answering());
        let Some(choice) = quiz.choices.get(index).filter(|_| is_free) else { return false };
        self.press(quiz);
        self.answer = Answer::Entered(choice.clone());
        true
    }

    pub fn apply(&mut self, session: &mut Session) {
        if std::mem::take(&mut self.is_pressed) {
            session.make_move(Move::Buzz(self.round));
        }
        let is_answering =
            session.quiz().is_some_and(|quiz| quiz.is_answering() && quiz.round == self.round);
        match &mut self.answer {
            Answer::Entered(text) if is_answering && session.is_joined() => {
                session.make_move(Move::Guess(self.round, text.clone()));
                self.answer = Answer::Sent(std::mem::take(text));
            }
            Answer::Sent(text) if !session.is_joined() => {
                self.answer = Answer::Entered(std::mem::take(text))
            }
            _ => {}
        }
    }
}
