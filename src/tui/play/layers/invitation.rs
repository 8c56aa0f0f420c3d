//! The QR code and the other ways to join, which `c` shows over the canvas.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect};
use ratatui::text::Line;

use crate::model::Invitation;
use crate::tui::input::{Key, Mouse};
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::legend::{Legend, Topic};
use crate::tui::theme;
use crate::tui::widgets::popup;
use crate::tui::widgets::qr::QrWidget;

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

    fn handle_mouse(&mut self, action: Mouse, _: Cell, _: &mut Context) -> Handled {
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
        let ways = invitation.map(Invitation::lines).unwrap_or_default();
        let mut lines = Vec::from_iter(ways.into_iter().map(|it| Line::styled(it, theme::STRONG)));
        // The header and the announcements are drawn later, and would cut the code.
        let top = cx.state.layout.announcements.bottom();
        let area = Rect { y: top, ..buffer.area }.intersection(buffer.area);
        let mut room = popup::inside(area);
        room.height = room.height.saturating_sub(lines.len() as u16);
        match invitation.and_then(|it| QrWidget::new(it.page()?)) {
            Some(code) if code.fits(room) => _ = lines.splice(..0, code.lines()),
            Some(_) => lines.push(Line::styled("The QR code needs a larger window", theme::QUIET)),
            None => {}
        }
        let lines = lines.into_iter().map(Line::centered).collect();
        let is_local = invitation.is_some_and(Invitation::is_loopback);
        let title = if is_local { "Only this machine can join" } else { "Others join with" };
        popup::draw(title, theme::ACCENT, lines, area, buffer);
    }
}
