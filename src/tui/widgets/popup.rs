//! A box of text over the middle of the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Widget, Wrap};

use crate::tui::theme;

/// The border and the padding, on both sides.
const MARGINS: u16 = 4;

/// The room for the text of a box that takes all of `area`.
pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(MARGINS / 2, 1))
}

pub fn draw(title: &str, color: Color, lines: Vec<Line>, area: Rect, buffer: &mut Buffer) {
    let widest = lines.iter().map(Line::width).chain([title.len() + 2]).max().unwrap_or(0);
    let room = usize::from(inside(area).width.max(1));
    // A wrapped line gets a spare row, since it breaks between words.
    let rows = |line: &Line| if line.width() > room { line.width().div_ceil(room) + 1 } else { 1 };
    let frame = around(widest.min(room) as u16, lines.iter().map(rows).sum::<usize>() as u16, area);
    draw_frame(title, color, frame, buffer);
    Paragraph::new(lines).wrap(Wrap { trim: false }).render(inside(frame), buffer);
}

/// The box in the middle of `area` that has room for text of this size, or as much as there is.
pub fn around(width: u16, height: u16, area: Rect) -> Rect {
    area.centered(Constraint::Length(width + MARGINS), Constraint::Length(height.saturating_add(2)))
}

pub fn draw_frame(title: &str, color: Color, frame: Rect, buffer: &mut Buffer) {
    super::fill(frame, theme::PANEL, buffer);
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Style::new().fg(color))
        .title(Span::styled(format!(" {title} "), theme::badge(color)))
        .render(frame, buffer);
}
