//! The web page's address as a QR code.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use crate::formats::qr::QrCode;
use crate::tui::theme;

pub struct QrWidget {
    rows: Vec<String>,
}

impl QrWidget {
    /// `None` if `address` is too long for a QR code.
    pub fn new(address: &str) -> Option<Self> {
        QrCode::new(address).map(|code| Self { rows: code.text_rows() })
    }

    pub fn height(&self) -> u16 {
        self.rows.len() as u16
    }

    pub fn fits(&self, area: Rect) -> bool {
        self.width() <= area.width && self.height() <= area.height
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'static>> {
        let style = Style::new().fg(theme::WHITE).bg(theme::BLACK);
        self.rows.iter().map(move |row| Span::styled(row.clone(), style).into())
    }

    /// Draws the code at the top of `area`, and returns the room below.
    pub fn draw(&self, area: Rect, buffer: &mut Buffer) -> Rect {
        let height = area.height.min(self.height());
        let place = Rect { height, ..area }.centered_horizontally(Constraint::Length(self.width()));
        Text::from_iter(self.lines()).render(place, buffer);
        Rect { y: area.y + height, height: area.height - height, ..area }
    }

    fn width(&self) -> u16 {
        self.rows[0].chars().count() as u16
    }
}
