//! What a layer of the playing screen can do, and what it may borrow.

use ratatui::buffer::Buffer;

use super::layout::Reserved;
use super::legend::Legend;
use super::state::{PlayState, Toast};
use crate::client::{Session, SessionEvent, Wanted};
use crate::model::{Invitation, Moment};
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::screen::ViewContext;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Handled {
    Consumed,
    /// The input goes on to the layer below.
    Ignored,
}

/// What a layer borrows for one call.
pub struct Context<'a> {
    pub state: &'a mut PlayState,
    pub view: ViewContext<'a>,
}

impl Context<'_> {
    /// For a host, the latest ways to join their server.
    pub fn invitation(&self) -> Option<&Invitation> {
        let at_start = self.state.hosting.as_ref()?;
        Some(self.view.session.feed.invitation().unwrap_or(at_start))
    }

    pub fn toast(&mut self, toast: Toast) {
        self.state.show_toast(toast, self.view.now);
    }

    /// Answers a key that has had no effect.
    pub fn hint(&mut self, text: &str) {
        self.toast(Toast::Hint(text.to_owned()));
    }

    pub fn hint_at_no_template(&mut self) {
        self.hint(match self.state.is_remote {
            true => "There is no template; the host can share one",
            false => "There is no template; i loads one",
        });
    }
}

/// What a layer borrows to send its requests.
pub struct SendContext<'a> {
    pub state: &'a mut PlayState,
    pub session: &'a mut Session,
    /// What the layers want to hear from the server. It starts empty, and each adds to it.
    pub wanted: Wanted,
    pub now: Moment,
}

/// One feature of the playing screen. A layer is always in the stack: while it is closed, it
/// ignores input and draws nothing.
#[expect(unused_variables, reason = "the default methods do nothing")]
pub trait Layer {
    /// Catches up with the session, before each input and each frame.
    fn update(&mut self, cx: &mut Context) {}

    /// Asks for room in the layout.
    fn reserve(&self, reserved: &mut Reserved, cx: &Context) {}

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        Handled::Ignored
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        Handled::Ignored
    }

    /// Takes one character of a paste, which is text and must not act as a key.
    fn handle_pasted(&mut self, character: char) -> Handled {
        Handled::Ignored
    }

    /// Every layer gets every event of the session.
    fn handle_event(&mut self, event: &SessionEvent, cx: &mut Context) {}

    /// Sends what the layer has for the server, after each input and each frame.
    fn send_queued(&mut self, cx: &mut SendContext) {}

    /// Lists the layer's keys for the hint line and the help, and its badges.
    fn describe(&self, legend: &mut Legend, cx: &Context) {}

    /// Whether the layer paints every cell, so that those below it need not be drawn.
    fn is_opaque(&self, cx: &Context) -> bool {
        false
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {}

    /// When the layer next looks different if nothing happens.
    fn deadline(&self, cx: &Context) -> Option<Moment> {
        None
    }
}
