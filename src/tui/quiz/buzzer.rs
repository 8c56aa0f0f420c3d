//! A contestant's keys: buzzing, and typing or picking an answer.
//!
//! Any buzz, even one that does not count, takes the keyboard until Enter, Esc or a long silence.

use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use super::key_capture::KeyCapture;
use crate::client::Session;
use crate::model::{BuzzRound, Moment, Move, Phase, QuizState, limits};
use crate::tui::input::Key;

/// For this long after a quiz has gone from the screen, Space is still a late buzz.
const REACTION_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default, PartialEq)]
enum Answer {
    #[default]
    None,
    Typing(String),
    /// It is sent if and when the player wins the buzz.
    Entered(String),
    Sent(String),
}

#[derive(Default)]
pub struct Buzzer {
    /// The round that `answer` is for. `None` while no quiz is on screen.
    round: Option<BuzzRound>,
    answer: Answer,
    has_buzz_to_send: bool,
    late_buzz_until: Moment,
    capture: KeyCapture,
}

impl Buzzer {
    /// The answer so far, once the player has buzzed.
    pub fn typed(&self) -> Option<&str> {
        match &self.answer {
            Answer::None => None,
            Answer::Typing(text) | Answer::Entered(text) | Answer::Sent(text) => Some(text),
        }
    }

    /// Whether keys are being kept from the canvas because of a buzz.
    pub fn has_keyboard(&self) -> bool {
        self.capture.is_held()
    }

    /// Whether the player is typing an answer that can still count. Esc then only clears it.
    pub fn is_editing(&self, quiz: Option<&QuizState>) -> bool {
        matches!(self.answer, Answer::Typing(_)) && quiz.is_some_and(may_answer)
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.capture.deadline()
    }

    /// Drops what was prepared for an earlier round. The keyboard stays captured through that.
    pub fn update(&mut self, quiz: Option<&QuizState>, now: Moment) {
        let round = quiz.map(|quiz| quiz.round);
        if round != self.round {
            (self.round, self.answer, self.has_buzz_to_send) = (round, Answer::None, false);
            self.late_buzz_until = now + REACTION_TIME;
        }
        if quiz.is_some_and(QuizState::is_answering) && self.answer == Answer::None {
            self.answer = Answer::Typing(String::new());
        }
        let is_line_open = matches!(self.answer, Answer::Typing(_))
            && quiz.is_some_and(|quiz| matches!(quiz.phase, Phase::Open | Phase::Answering(_)));
        self.capture.update(is_line_open, now);
    }

    /// Returns whether the key was for the quiz.
    pub fn handle_key(&mut self, key: Key, quiz: Option<&QuizState>, now: Moment) -> bool {
        if let (Some(index), Some(quiz)) = (key.list_index(), quiz)
            && self.choose(index, quiz, now)
        {
            return true;
        }
        let may_answer = quiz.is_some_and(may_answer);
        let is_typing = self.capture.is_typing(now);
        match key {
            Key::Enter | Key::Escape => return self.finish_typing(key, may_answer, now),
            Key::Char(' ') if !is_typing && self.is_blank() => match quiz {
                Some(quiz) => self.buzz(quiz, now),
                None if self.has_keyboard() || now < self.late_buzz_until => self.capture.hold(now),
                None => return false,
            },
            Key::Ctrl(letter) if !matches!(letter, 'h' | 'u') => return false,
            _ if self.has_keyboard() => {
                self.capture.hold(now);
                self.edit(key);
            }
            Key::Char(' ') if quiz.is_some() => self.capture.hold(now),
            Key::Char(_) if is_typing => {}
            _ => return false,
        }
        if matches!(key, Key::Char(c) if c.is_alphabetic()) {
            self.capture.note_letter(now);
        }
        true
    }

    /// The player is typing with no buzz before it. The rest of that burst goes nowhere.
    pub fn discard_typing(&mut self, now: Moment) {
        self.capture.note_letter(now);
    }

    pub fn buzz(&mut self, quiz: &QuizState, now: Moment) {
        self.capture.hold(now);
        self.has_buzz_to_send |= quiz.may_buzz();
        let is_beaten = matches!(quiz.phase, Phase::Answering(_));
        if (quiz.may_buzz() || is_beaten) && self.answer == Answer::None {
            self.answer = Answer::Typing(String::new());
        }
    }

    /// Buzzes and picks a choice. Returns false if there is no such choice, or an answer already.
    pub fn choose(&mut self, index: usize, quiz: &QuizState, now: Moment) -> bool {
        let Some(choice) = quiz.choices.get(index).filter(|_| self.is_blank()) else {
            return false;
        };
        let had_keyboard = self.has_keyboard();
        self.buzz(quiz, now);
        if self.answer != Answer::None {
            self.answer = Answer::Entered(choice.clone());
        }
        // A choice is a whole answer, unless its number was the start of a word such as "3rd".
        if had_keyboard {
            self.capture.hold_briefly(now);
        } else {
            self.capture.release();
        }
        true
    }

    /// Sends the buzz, and the answer once the player has won it.
    pub fn send_queued(&mut self, session: &mut Session) {
        let Some(round) = self.round else { return };
        if std::mem::take(&mut self.has_buzz_to_send) {
            session.make_move(Move::Buzz(round));
        }
        let has_won = session.quiz().is_some_and(|quiz| quiz.is_answering() && quiz.round == round);
        match &mut self.answer {
            Answer::Entered(text) if has_won && session.is_joined() => {
                session.make_move(Move::Guess(round, text.clone()));
                self.answer = Answer::Sent(std::mem::take(text));
            }
            // The answer may have been lost with the connection, and so is sent again.
            Answer::Sent(text) if !session.is_joined() => {
                self.answer = Answer::Entered(std::mem::take(text));
            }
            _ => {}
        }
    }

    fn is_blank(&self) -> bool {
        self.typed().is_none_or(str::is_empty)
    }

    fn edit(&mut self, key: Key) {
        let Answer::Typing(text) = &mut self.answer else { return };
        let has_room =
            text.width() < limits::ANSWER_COLUMNS && text.len() < 4 * limits::ANSWER_COLUMNS;
        match key {
            Key::Char(c) if has_room => text.push(c),
            Key::Backspace | Key::Ctrl('h') => _ = text.pop(),
            Key::Ctrl('u') => text.clear(),
            _ => {}
        }
    }

    /// Handles Enter or Esc, and returns whether the key was for the quiz.
    fn finish_typing(&mut self, key: Key, may_answer: bool, now: Moment) -> bool {
        // Those who have picked a choice often press Enter as well.
        let ends_an_answer = self.capture.is_typing(now) || (may_answer && !self.is_blank());
        let is_for_quiz = self.has_keyboard() || (key == Key::Enter && ends_an_answer);
        if let Answer::Typing(text) = &mut self.answer {
            let text = std::mem::take(text);
            self.answer = match key {
                _ if !may_answer => Answer::None,
                Key::Enter if !text.is_empty() => Answer::Entered(text),
                // The line is empty again and stays open, which takes the keyboard back.
                _ => Answer::Typing(String::new()),
            };
        }
        self.capture.release();
        is_for_quiz
    }
}

/// Whether the player is answering, or can still win the buzz.
fn may_answer(quiz: &QuizState) -> bool {
    quiz.may_buzz() || quiz.is_answering()
}
