//! The QR code and the other ways to join, which `c` shows over the canvas.

use ratatui::buffer::Buffer;

use crate::model::Invitation;
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::legend::{Legend, Topic};
use crate::tui::widgets::qr;

#[derive(Default)]
pub struct InvitationLayer {
    is_open: bool,
}

impl Layer for InvitationLayer {
    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        if !self.is_open && !matches!(key, Key::Char('c' | 'C')) {
            return Handled::Ignored;
        }
        self.is_open ^= true;
        cx.state.cursor.disarm();
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, _: Pointer, _: &mut Context) -> Handled {
        if !self.is_open {
            return Handled::Ignored;
        }
        self.is_open = action != Mouse::Press;
        Handled::Consumed
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        legend.add_help(Topic::Players, &[("c", "QR code, to invite")]);
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        if !self.is_open {
            return;
        }
        let invitation = cx.view.session.feed.invitation();
        let ways = invitation.map(Invitation::lines_to_share).unwrap_or_default();
        let is_local = invitation.is_some_and(Invitation::is_loopback);
        let title = if is_local { "Only this machine can join" } else { "Others join with" };
        let top = cx.state.layout.announcements.bottom();
        qr::draw_popup(
            title,
            invitation.and_then(Invitation::page_link).as_deref(),
            ways,
            top,
            buffer,
        );
    }
}
