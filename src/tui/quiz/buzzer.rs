//! A contestant's keys: buzzing, and typing or picking an answer.

use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use super::key_capture::{Captured, KeyCapture};
use crate::client::Session;
use crate::model::{BuzzRound, Moment, Move, Phase, QuizMode, QuizState, limits};
use crate::tui::input::Key;

/// A key that comes again within this time is being held down.
const REPEAT_GAP: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, Default, PartialEq)]
enum Answer {
    #[default]
    None,
    Typing(String),
    /// With a buzzer, it is sent if and when the player wins the buzz.
    Entered(String),
    Sent(String),
}

#[derive(Default)]
pub struct Buzzer {
    /// The round that `answer` is for. `None` while no quiz is on screen.
    round: Option<BuzzRound>,
    answer: Answer,
    has_buzz_to_send: bool,
    /// Whether the latest buzz came before the buzzers opened, and so did not count.
    was_early: bool,
    /// The latest key and when it came, if it has picked a choice or been held since.
    held: Option<(Key, Moment)>,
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

    pub fn was_early(&self) -> bool {
        self.was_early
    }

    pub fn captured(&self) -> Captured {
        self.capture.captured()
    }

    /// Whether the player has buzzed and not ended the answer, or has just typed a letter.
    pub fn is_mid_answer(&self, now: Moment) -> bool {
        self.captured() == Captured::Everything || self.capture.is_typing(now)
    }

    /// The player has aimed at a pixel, which gives Enter back to the canvas.
    pub fn note_aim(&mut self) {
        self.capture.note_aim();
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
        }
        self.was_early &= quiz.is_some_and(|quiz| opens_soon(quiz) || quiz.may_buzz());
        if quiz.is_some_and(QuizState::is_answering) && self.answer == Answer::None {
            self.answer = Answer::Typing(String::new());
        }
        let is_line_open = matches!(self.answer, Answer::Typing(_))
            && quiz.is_some_and(|quiz| matches!(quiz.phase, Phase::Open | Phase::Answering(_)));
        self.capture.update(quiz.is_some(), is_line_open, now);
    }

    /// Returns whether the key was for the quiz.
    pub fn handle_key(&mut self, key: Key, quiz: Option<&QuizState>, now: Moment) -> bool {
        if !self.capture.takes(key) {
            return false;
        }
        // A space between two words is not a buzz.
        let is_buzz = key == Key::Char(' ') && self.is_blank() && !self.capture.is_typing(now);
        self.capture.note_key(key, now);
        let is_held = self.held.take().is_some_and(|it| it.0 == key && now < it.1 + REPEAT_GAP);
        let choice = match key {
            Key::Char(c) => quiz.and_then(|quiz| Some((quiz.choice_for(c)?, quiz))),
            _ => None,
        };
        if is_held || choice.is_some_and(|(index, quiz)| self.choose(index, quiz, now)) {
            self.held = Some((key, now));
            return true;
        }
        match (key, quiz) {
            (Key::Enter | Key::Escape, _) => self.end_answer(key, quiz, now),
            (_, Some(quiz)) if is_buzz => self.buzz(quiz, now),
            (Key::Char(_), Some(quiz)) if quiz.awaits_answer() => {
                self.buzz(quiz, now);
                self.edit(key);
            }
            _ => self.edit(key),
        }
        true
    }

    /// Where everyone answers, it only opens the line for a typed answer.
    pub fn buzz(&mut self, quiz: &QuizState, now: Moment) {
        let needs_line = quiz.awaits_answer() && quiz.choices.is_empty();
        if quiz.mode == QuizMode::Everyone && !needs_line {
            return;
        }
        self.capture.start_answer(now);
        self.was_early = opens_soon(quiz);
        self.has_buzz_to_send |= quiz.may_buzz();
        let is_beaten = matches!(quiz.phase, Phase::Answering(_));
        if (quiz.may_buzz() || is_beaten || needs_line) && self.answer == Answer::None {
            self.answer = Answer::Typing(String::new());
        }
    }

    /// Buzzes and picks a choice. Returns false if there is no such choice, or an answer already.
    pub fn choose(&mut self, index: usize, quiz: &QuizState, now: Moment) -> bool {
        let Some(choice) = quiz.choices.get(index).filter(|_| self.is_blank()) else {
            return false;
        };
        self.buzz(quiz, now);
        if self.answer != Answer::None || quiz.awaits_answer() {
            self.answer = Answer::Entered(choice.clone());
        }
        self.capture.end_answer(now);
        true
    }

    /// Sends the buzz, and the answer once it is the player's turn.
    pub fn send_queued(&mut self, session: &mut Session) {
        let Some(round) = self.round else { return };
        if std::mem::take(&mut self.has_buzz_to_send) {
            session.make_move(Move::Buzz(round));
        }
        let has_turn = session.quiz.state().is_some_and(|quiz| {
            (quiz.is_answering() || quiz.awaits_answer()) && quiz.round == round
        });
        match &mut self.answer {
            Answer::Entered(text) if has_turn && session.is_joined() => {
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

    /// Enter gives the answer, and Esc drops it.
    fn end_answer(&mut self, key: Key, quiz: Option<&QuizState>, now: Moment) {
        if let Answer::Typing(text) = &mut self.answer {
            let text = std::mem::take(text);
            self.answer = match key {
                _ if !quiz.is_some_and(may_answer) => Answer::None,
                Key::Enter if !text.is_empty() => Answer::Entered(text),
                // The line is empty again and stays open, which takes the keyboard back.
                _ => Answer::Typing(String::new()),
            };
        }
        self.capture.end_answer(now);
    }
}

/// Whether the buzzers are about to open for this player.
fn opens_soon(quiz: &QuizState) -> bool {
    matches!(quiz.phase, Phase::Starting | Phase::Missed)
        && quiz.own.as_ref().is_some_and(|own| !own.blocked)
}

/// Whether the player is answering, can still win the buzz, or only has to wait for a pause to end.
fn may_answer(quiz: &QuizState) -> bool {
    let is_on_hold =
        quiz.mode == QuizMode::Everyone && quiz.phase == Phase::Paused && quiz.reveal.is_none();
    quiz.may_buzz() || quiz.is_answering() || quiz.awaits_answer() || is_on_hold
}
