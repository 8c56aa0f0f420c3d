//! The quiz on the playing screen: all of it for a game of its own, and a strip for a round.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::{Command, Interface, Remark, Scene};
use crate::client::Session;
use crate::model::QuizState;
use crate::tui::input::{Input, Key, Mouse};
use crate::tui::quiz::{Buzzer, Studio};

#[derive(Default)]
pub struct Contest {
    buzzer: Buzzer,
    /// For the present round only.
    pub sits_out: bool,
}

impl Contest {
    pub fn follow(&mut self, scene: Scene) {
        match scene.session.quiz() {
            Some(show) => self.buzzer.follow(show),
            None => *self = Self::default(),
        }
    }

    /// The quiz, unless the player has put it away.
    pub fn show<'a>(&self, scene: Scene<'a>) -> Option<&'a QuizState> {
        scene.session.quiz().filter(|_| !self.sits_out)
    }

    pub fn carry_out(&mut self, session: &mut Session) {
        session.compete(!self.sits_out);
        self.buzzer.carry_out(session);
    }
}

impl Interface {
    /// Returns whether the input was for the quiz.
    pub(super) fn handle_quiz_input(&mut self, input: Input, scene: Scene) -> bool {
        let Some(show) = scene.session.quiz() else { return false };
        let (area, contest) = (self.quiz_area(show), &mut self.contest);
        match input {
            _ if self.dialog.is_some() && !show.is_answering() => return false,
            Input::Key(key)
                if !contest.sits_out && contest.buzzer.handle_key(key, show, scene.now) =>
            {
                self.dialog = None;
                self.aim.disarm();
            }
            Input::Mouse(Mouse::Press, cell) if !contest.sits_out && area.contains(cell) => {
                match Studio::new(show, area, scene).choice_at(cell) {
                    Some(index) => _ = contest.buzzer.choose(index, show),
                    None => contest.buzzer.press(show),
                }
            }
            // People start typing an answer before they buzz. Only the keys for drawing get through.
            Input::Key(key @ Key::Char(c))
                if !contest.sits_out
                    && show.may_buzz()
                    && c.is_alphabetic()
                    && key.step().is_none()
                    && !"qnuz".contains(c) =>
            {
                contest.buzzer.start_typing(scene.now);
                self.remark(Remark::Bad("Buzz first, with Space".to_owned()), scene);
            }
            Input::Key(Key::Char('q' | 'Q')) if !contest.sits_out && is_asking(show) => {
                self.remark(Remark::Bad("While a question is on, Ctrl-C quits".to_owned()), scene);
            }
            Input::Key(key) if show.is_standalone() => self.commands.extend(Command::for_key(key)),
            Input::Key(Key::Char('z' | 'Z')) => contest.sits_out ^= true,
            _ => return show.is_standalone(),
        }
        true
    }

    pub(super) fn draw_quiz(&self, scene: Scene, buffer: &mut Buffer) {
        let Some(show) = self.contest.show(scene) else { return };
        let typed = self.contest.buzzer.typed();
        let keys: &[_] = match (show.is_standalone(), is_asking(show)) {
            (true, true) => &[("Ctrl-C", "quit")],
            (true, false) => &[("q", "quit")],
            (false, _) if show.is_answering() => &[],
            (false, _) => &[("z", "sit out")],
        };
        Studio::new(show, self.quiz_area(show), scene).draw(typed, keys, buffer);
    }

    fn quiz_area(&self, show: &QuizState) -> Rect {
        if show.is_standalone() { self.area } else { self.layout.unwrap_or_default().quiz }
    }
}

fn is_asking(show: &QuizState) -> bool {
    !show.question.is_empty() && show.own.is_some()
}
