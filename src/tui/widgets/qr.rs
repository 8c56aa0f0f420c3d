//! The web page's address as a QR code.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use super::popup;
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

    pub fn width(&self) -> u16 {
        self.rows[0].chars().count() as u16
    }
}

/// A box with the QR code of `url`, if that fits, over some ways to join. It starts at the row `top`, since
/// the header and the announcements are drawn later, and would cut the code.
pub fn draw_popup(
    title: &str,
    url: Option<&str>,
    ways: Vec<String>,
    top: u16,
    buffer: &mut Buffer,
) {
    let mut lines = Vec::from_iter(ways.into_iter().map(|it| Line::styled(it, theme::STRONG)));
    let area = Rect { y: top, ..buffer.area }.intersection(buffer.area);
    let mut room = popup::inside(area);
    room.height = room.height.saturating_sub(lines.len() as u16);
    match url.and_then(QrWidget::new) {
        Some(code) if code.fits(room) => _ = lines.splice(..0, code.lines()),
        Some(_) => lines.push(Line::styled("The QR code needs a larger window", theme::QUIET)),
        None => {}
    }
    popup::draw(
        title,
        theme::ACCENT,
        lines.into_iter().map(Line::centered).collect(),
        area,
        buffer,
    );
}
