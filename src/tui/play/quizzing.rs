//! The quiz on the playing screen: all of it for a game of its own, and a strip for a round.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::{Command, PlayScreen, Toast, ViewContext};
use crate::client::Session;
use crate::model::QuizState;
use crate::tui::input::{Input, Key, Mouse};
use crate::tui::quiz::{Buzzer, QuizView};

#[derive(Default)]
pub struct Contest {
    buzzer: Buzzer,
    /// For the present round only.
    pub sits_out: bool,
}

impl Contest {
    pub fn follow(&mut self, view: ViewContext) {
        match view.session.quiz() {
            Some(quiz) => self.buzzer.follow(quiz),
            None => *self = Self::default(),
        }
    }

    /// The quiz, unless the player has put it away.
    pub fn quiz<'a>(&self, view: ViewContext<'a>) -> Option<&'a QuizState> {
        view.session.quiz().filter(|_| !self.sits_out)
    }

    pub fn apply(&mut self, session: &mut Session) {
        session.compete(!self.sits_out);
        self.buzzer.apply(session);
    }
}

impl PlayScreen {
    /// Returns whether the input was for the quiz.
    pub(super) fn handle_quiz_input(&mut self, input: Input, view: ViewContext) -> bool {
        let Some(quiz) = view.session.quiz() else { return false };
        let (area, contest) = (self.quiz_area(quiz), &mut self.contest);
        match input {
            _ if self.dialog.is_some() && !quiz.is_answering() => return false,
            Input::Key(key)
                if !contest.sits_out && contest.buzzer.handle_key(key, quiz, view.now) =>
            {
                self.dialog = None;
                self.cursor.disarm();
            }
            Input::Mouse(Mouse::Press, cell) if !contest.sits_out && area.contains(cell) => {
                match QuizView::new(quiz, area, view).choice_at(cell) {
                    Some(index) => _ = contest.buzzer.choose(index, quiz),
                    None => contest.buzzer.press(quiz),
                }
            }
            // People start typing an answer before they buzz. Only the keys for drawing get through.
            Input::Key(key @ Key::Char(c))
                if !contest.sits_out
                    && quiz.may_buzz()
                    && c.is_alphabetic()
                    && key.step().is_none()
                    && !"qnuz".contains(c) =>
            {
                contest.buzzer.start_typing(view.now);
                self.toast(Toast::Bad("Buzz first, with Space".to_owned()), view);
            }
            Input::Key(Key::Char('q' | 'Q')) if !contest.sits_out && is_asking(quiz) => {
                self.toast(Toast::Bad("While a question is on, Ctrl-C quits".to_owned()), view);
            }
            Input::Key(key) if quiz.is_standalone() => self.commands.extend(Command::for_key(key)),
            Input::Key(Key::Char('z' | 'Z')) => contest.sits_out ^= true,
            _ => return quiz.is_standalone(),
        }
        true
    }

    pub(super) fn draw_quiz(&self, view: ViewContext, buffer: &mut Buffer) {
        let Some(quiz) = self.contest.quiz(view) else { return };
        let typed = self.contest.buzzer.typed();
        let keys: &[_] = match (quiz.is_standalone(), is_asking(quiz)) {
            (true, true) => &[("Ctrl-C", "quit")],
            (true, false) => &[("q", "quit")],
            (false, _) if quiz.is_answering() => &[],
            (false, _) => &[("z", "sit out")],
        };
        QuizView::new(quiz, self.quiz_area(quiz), view).draw(typed, keys, buffer);
    }

    fn quiz_area(&self, quiz: &QuizState) -> Rect {
        if quiz.is_standalone() { self.area } else { self.layout.unwrap_or_default().quiz }
    }
}

fn is_asking(quiz: &QuizState) -> bool {
    !quiz.question.is_empty() && quiz.own.is_some()
}
