//! The key that opens the console over the game, for the host and for moderators.

use crate::tui::input::Key;
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::legend::{Legend, Topic};

#[derive(Default)]
pub struct ConsoleKeyLayer {
    pub is_pressed: bool,
}

impl Layer for ConsoleKeyLayer {
    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        let session = cx.view.session;
        match key {
            Key::Char('x' | 'X') if session.can_moderate() => self.is_pressed = true,
            Key::Char('x' | 'X')
                if session.player().is_some_and(|it| it.profile().is_moderator) =>
            {
                cx.hint("This device only plays; the host can link one that moderates")
            }
            Key::Char('x' | 'X') => cx.hint("x is for the host's tools, on the host's machine"),
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn describe(&self, legend: &mut Legend, cx: &Context) {
        if cx.view.session.host.is_unlocked() {
            legend.add_help(Topic::More, &[("x", "the host's tools")]);
        } else if cx.view.session.can_moderate() {
            legend.add_help(Topic::More, &[("x", "a moderator's tools")]);
        }
    }
}
