//! The web page's address as a QR code.

use qrcode::{Color, EcLevel, QrCode};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::Text;
use ratatui::widgets::Widget;

use crate::tui::theme;

/// Half of what the standard asks for, which phones do not mind.
const MARGIN: usize = 2;

pub struct Qr {
    pub rows: Vec<String>,
}

pub fn code(address: &str) -> Option<QrCode> {
    QrCode::with_error_correction_level(address, EcLevel::L).ok()
}

/// The way in that is a web page.
pub fn page(invitations: &[String]) -> Option<&str> {
    invitations.iter().map(String::as_str).find(|way| way.starts_with("http://"))
}

impl Qr {
    /// Two modules a cell, to be written light on dark.
    pub fn of_page(invitations: &[String]) -> Option<Self> {
        let code = code(page(invitations)?)?;
        let (inside, side) = (MARGIN..MARGIN + code.width(), code.width() + 2 * MARGIN);
        let is_dark = |x, y| {
            inside.contains(&x)
                && inside.contains(&y)
                && code[(x - MARGIN, y - MARGIN)] == Color::Dark
        };
        let cell = |x, y| {
            ['█', '▀', '▄', ' '][2 * usize::from(is_dark(x, y)) + usize::from(is_dark(x, y + 1))]
        };
        Some(Self {
            rows: (0..side).step_by(2).map(|y| (0..side).map(|x| cell(x, y)).collect()).collect(),
        })
    }

    pub fn fits(&self, area: Rect) -> bool {
        self.width() <= area.width && self.rows.len() <= area.height.into()
    }

    /// Draws it at the top, and returns the room below.
    pub fn draw(&self, area: Rect, buffer: &mut Buffer) -> Rect {
        let height = area.height.min(self.rows.len() as u16);
        let place = Rect { height, ..area }.centered_horizontally(Constraint::Length(self.width()));
        Text::from_iter(self.rows.iter().map(String::as_str))
            .style(Style::new().fg(theme::WHITE).bg(theme::BLACK))
            .render(place, buffer);
        Rect { y: area.y + height, height: area.height - height, ..area }
    }

    fn width(&self) -> u16 {
        self.rows[0].chars().count() as u16
    }
}
