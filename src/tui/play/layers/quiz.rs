//! The quiz: the whole screen for a standalone game, and a strip under the canvas for a round.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect};

use crate::model::{Moment, Phase, QuizState, earliest};
use crate::tui::input::{Command, Key, Mouse};
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::layout::Reserved;
use crate::tui::play::legend::{KeyHint, Legend};
use crate::tui::play::state::Toast;
use crate::tui::quiz::{Buzzer, QuizView};
use crate::tui::screen::ViewContext;

#[derive(Default)]
pub struct QuizLayer {
    buzzer: Buzzer,
    /// Whether the player has put the present quiz away. The next one shows again.
    sits_out: bool,
}

impl QuizLayer {
    fn visible_quiz<'a>(&self, view: ViewContext<'a>) -> Option<&'a QuizState> {
        view.session.quiz().filter(|_| !self.sits_out)
    }

    /// The keys that this layer adds to those of the game itself.
    fn hints(&self, quiz: &QuizState) -> &'static [KeyHint] {
        let has_keyboard = self.buzzer.has_keyboard();
        match quiz.is_standalone() {
            true if has_keyboard || is_asking(quiz) => &[("Ctrl-C", "quit")],
            true => &[("q", "quit")],
            false if has_keyboard || quiz.is_answering() => &[],
            false => &[("z", "sit out")],
        }
    }
}

impl Layer for QuizLayer {
    fn update(&mut self, cx: &mut Context) {
        if cx.view.session.quiz().is_none() {
            self.sits_out = false;
        }
        self.buzzer.update(self.visible_quiz(cx.view), cx.view.now);
    }

    fn reserve(&self, reserved: &mut Reserved, cx: &Context) {
        if let Some(quiz) = self.visible_quiz(cx.view) {
            reserved.quiz_rows = QuizView::rows(quiz, cx.state.area.width);
        }
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        let now = cx.view.now;
        if self.buzzer.handle_key(key, self.visible_quiz(cx.view), now) {
            cx.state.cursor.disarm();
            if key == Key::Enter {
                // An answer that is entered in a hurry often gets several Enters.
                cx.state.cursor.ignore_repeated_enter(now);
            }
            return Handled::Consumed;
        }
        let Some(quiz) = cx.view.session.quiz() else { return Handled::Ignored };
        match key {
            Key::Char('z' | 'Z') if self.sits_out => self.sits_out = false,
            _ if self.sits_out => return Handled::Ignored,

            _ if quiz.may_buzz() && starts_an_answer(key) => {
                self.buzzer.discard_typing(now);
                cx.toast(Toast::Bad("Buzz first, with Space".to_owned()));
            }
            Key::Char('q' | 'Q') if is_asking(quiz) => {
                cx.toast(Toast::Bad("While a question is on, Ctrl-C quits".to_owned()));
            }
            _ if quiz.is_standalone() && Command::for_key(key).is_none() => {}
            Key::Char('z' | 'Z') => *self = Self { sits_out: true, ..Self::default() },
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, cell: Cell, cx: &mut Context) -> Handled {
        let Some(quiz) = self.visible_quiz(cx.view) else { return Handled::Ignored };
        let area = area(quiz, cx);
        if action == Mouse::Press && area.contains(cell) {
            match QuizView::new(quiz, area, cx.view).choice_at(cell) {
                Some(index) => _ = self.buzzer.choose(index, quiz, cx.view.now),
                None => self.buzzer.buzz(quiz, cx.view.now),
            }
        } else if !quiz.is_standalone() {
            return Handled::Ignored;
        }
        Handled::Consumed
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        cx.session.compete(!self.sits_out);
        self.buzzer.send_queued(cx.session);
        // The lobby shows the ways to join, which come with the activity.
        cx.wanted.activity |= cx.session.quiz().is_some_and(|quiz| quiz.phase == Phase::Lobby);
    }

    fn describe(&self, legend: &mut Legend, cx: &Context) {
        if self.buzzer.has_keyboard() {
            legend.replace_hints(&[("Ctrl-C", "quit")]);
            if !self.buzzer.is_editing(cx.view.session.quiz()) {
                legend.passing_hints.push(("Esc", "back to the canvas"));
            }
        }
        if self.sits_out {
            legend.badges.push("sitting out the quiz (z)".to_owned());
        }
    }

    fn is_opaque(&self, cx: &Context) -> bool {
        self.visible_quiz(cx.view).is_some_and(QuizState::is_standalone)
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        if let Some(quiz) = self.visible_quiz(cx.view) {
            let quiz_view = QuizView::new(quiz, area(quiz, cx), cx.view);
            quiz_view.draw(self.buzzer.typed(), self.hints(quiz), buffer);
        }
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        earliest([QuizView::deadline(cx.view), self.buzzer.deadline()])
    }
}

fn area(quiz: &QuizState, cx: &Context) -> Rect {
    if quiz.is_standalone() { cx.state.area } else { cx.state.layout.quiz }
}

/// Whether a question is on, and the player takes part.
fn is_asking(quiz: &QuizState) -> bool {
    !quiz.question.is_empty() && quiz.own.is_some()
}

/// People start typing an answer before they buzz. Any letter is taken for that, except those that
/// are needed to go on drawing, and those that this layer has another use for.
fn starts_an_answer(key: Key) -> bool {
    matches!(key, Key::Char(c) if c.is_alphabetic() && !"qnuz".contains(c)) && key.step().is_none()
}
