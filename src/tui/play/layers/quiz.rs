//! The quiz: the whole screen for a standalone game, and a strip under the canvas for a round.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::model::{AdminCommand, Moment, Phase, QuizState, QuizStep, earliest};
use crate::tui::input::{Command, Key, Mouse, Pointer};
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::layout::Reserved;
use crate::tui::play::legend::{KeyHint, Legend};
use crate::tui::play::state::Toast;
use crate::tui::quiz::{Buzzer, Captured, QuizView};
use crate::tui::screen::ViewContext;

/// A control key, because any letter could be part of an answer.
const SIT_OUT: Key = Key::Ctrl('x');

#[derive(Default)]
pub struct QuizLayer {
    buzzer: Buzzer,
    /// Whether the player has put the present quiz away. The next one shows again.
    sits_out: bool,
    offers_rematch: bool,
    wants_next: bool,
}

impl QuizLayer {
    pub fn new(offers_rematch: bool) -> Self {
        Self { offers_rematch, ..Self::default() }
    }

    fn may_rematch(&self, quiz: &QuizState, now: Moment) -> bool {
        self.offers_rematch && quiz.is_final() && self.quits_on_q(quiz, now)
    }

    fn visible_quiz<'a>(&self, view: ViewContext<'a>) -> Option<&'a QuizState> {
        view.session.quiz.state().filter(|_| !self.sits_out)
    }

    /// A standalone game has no canvas to protect, so `q` quits it when it cannot be an answer.
    fn quits_on_q(&self, quiz: &QuizState, now: Moment) -> bool {
        quiz.is_standalone() && !is_asking(quiz) && !self.buzzer.is_mid_answer(now)
    }

    /// The keys that this layer adds to those of the game itself.
    fn hints(&self, quiz: &QuizState, view: ViewContext) -> &'static [KeyHint] {
        let now = view.now;
        if waits_for_viewer(quiz, view) {
            &[("Tab", "next"), ("Ctrl-C", "quit")]
        } else if self.may_rematch(quiz, now) {
            &[("r", "rematch"), ("q", "quit")]
        } else if self.quits_on_q(quiz, now) {
            &[("q", "quit")]
        } else if quiz.is_standalone() {
            &[("Ctrl-C", "quit")]
        } else {
            &[("Ctrl-X", "sit out")]
        }
    }

    /// Lets the buzzer have a key, and returns whether it was for the quiz.
    fn offer_to_buzzer(&mut self, key: Key, cx: &mut Context) -> bool {
        let (quiz, now) = (self.visible_quiz(cx.view), cx.view.now);
        if !self.buzzer.handle_key(key, quiz, now) {
            return false;
        }
        cx.state.cursor.disarm();
        let needs_buzz = quiz.is_some_and(QuizState::may_buzz) && self.buzzer.typed().is_none();
        match key {
            Key::Char(_) if needs_buzz => {
                cx.toast(Toast::Bad("Buzz first, with Space · Ctrl-X sits out".to_owned()));
            }
            Key::Char(_) => cx.state.clear_toast(),
            _ => {}
        }
        true
    }
}

impl Layer for QuizLayer {
    fn update(&mut self, cx: &mut Context) {
        if cx.view.session.quiz.state().is_none() {
            self.sits_out = false;
        }
        self.buzzer.update(self.visible_quiz(cx.view), cx.view.now);
        cx.state.quiz_has_letters = self.buzzer.captured() != Captured::Nothing;
    }

    fn reserve(&self, reserved: &mut Reserved, cx: &Context) {
        if let Some(quiz) = self.visible_quiz(cx.view) {
            reserved.quiz_rows = QuizView::rows(quiz, cx.state.surface.area.width);
        }
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        let quiz = cx.view.session.quiz.state();
        let is_standalone = quiz.is_some_and(QuizState::is_standalone);
        let may_quit = quiz.is_some_and(|quiz| self.quits_on_q(quiz, cx.view.now));
        match key {
            Key::Char('q' | 'Q') if may_quit => return Handled::Ignored,
            Key::Char('r' | 'R') if quiz.is_some_and(|it| self.may_rematch(it, cx.view.now)) => {
                cx.state.commands.push(Command::Rematch);
                return Handled::Consumed;
            }
            Key::Tab if quiz.is_some_and(|it| waits_for_viewer(it, cx.view)) => {
                self.wants_next = true;
                return Handled::Consumed;
            }
            SIT_OUT if quiz.is_none() && self.buzzer.captured() == Captured::Nothing => {
                cx.hint("Ctrl-X sits out a quiz, and none is on");
                return Handled::Consumed;
            }
            SIT_OUT if !is_standalone => {
                *self = Self { sits_out: quiz.is_some() && !self.sits_out, ..Self::default() };
                cx.state.clear_toast();
                return Handled::Consumed;
            }
            Key::ShiftArrow(_) if !self.buzzer.is_editing(quiz) => self.buzzer.note_aim(),
            _ => {}
        }
        if self.offer_to_buzzer(key, cx) || (is_standalone && Command::for_key(key).is_none()) {
            Handled::Consumed
        } else {
            Handled::Ignored
        }
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        if action == Mouse::Press {
            self.buzzer.note_aim();
        }
        let Some(quiz) = self.visible_quiz(cx.view) else { return Handled::Ignored };
        let area = area(quiz, cx);
        if action == Mouse::Press && area.contains(at.cell) {
            match QuizView::new(quiz, area, cx.view).choice_at(at.cell) {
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
        if std::mem::take(&mut self.wants_next) {
            cx.session.admin(AdminCommand::QuizStep(QuizStep::Next));
        }
    }

    fn describe(&self, legend: &mut Legend, cx: &Context) {
        const AIM: KeyHint = ("click or Shift+arrows", "aim");
        let quiz = self.visible_quiz(cx.view);
        let letters = match quiz {
            Some(_) => ("letters", "go to the quiz"),
            None => ("letters", "return after a pause, or Ctrl-X"),
        };
        match self.buzzer.captured() {
            Captured::Nothing => {}
            Captured::Characters => legend.replace_hints(&[letters, AIM, ("Enter Enter", "place")]),
            Captured::CharactersAndEnter => {
                legend.replace_hints(&[letters, AIM, ("Ctrl-C", "quit")])
            }
            Captured::Everything if self.buzzer.is_editing(quiz) => {
                legend.replace_hints(&[("Ctrl-C", "quit")])
            }
            Captured::Everything => {
                legend.replace_hints(&[("Esc", "back to the canvas"), ("Ctrl-C", "quit")])
            }
        }
        if self.sits_out {
            legend.badges.push("sitting out the quiz (Ctrl-X)".to_owned());
        }
    }

    fn is_opaque(&self, cx: &Context) -> bool {
        self.visible_quiz(cx.view).is_some_and(QuizState::is_standalone)
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        if let Some(quiz) = self.visible_quiz(cx.view) {
            let quiz_view =
                QuizView::new(quiz, area(quiz, cx), cx.view).buzzed_early(self.buzzer.was_early());
            quiz_view.draw(self.buzzer.typed(), self.hints(quiz, cx.view), buffer);
        }
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        earliest([QuizView::deadline(cx.view), self.buzzer.deadline()])
    }
}

fn area(quiz: &QuizState, cx: &Context) -> Rect {
    if quiz.is_standalone() { cx.state.surface.area } else { cx.state.layout.quiz }
}

/// Whether a question is on, and the player takes part.
fn is_asking(quiz: &QuizState) -> bool {
    !quiz.question.is_empty() && quiz.own.is_some()
}

/// Whether a game of the player's own waits for them to move on.
fn waits_for_viewer(quiz: &QuizState, view: ViewContext) -> bool {
    let waits = quiz.phase == Phase::Revealed && quiz.length.is_zero();
    waits && quiz.is_standalone() && view.session.host.is_unlocked()
}
