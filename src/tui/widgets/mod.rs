//! Small pieces of screen, each drawn from borrowed state.

pub mod announcements;
pub mod border;
pub mod devices;
pub mod field;
pub mod help;
pub mod large_text;
pub mod lock;
pub mod medal;
pub mod menu;
pub mod minimap;
pub mod outline;
pub mod panel;
pub mod popup;
pub mod qr;
pub mod standings;
pub mod status_overlay;
pub mod swatches;
pub mod teams;
pub mod too_small;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::theme;

/// Covers an area with one colour, whatever was there.
pub fn fill(area: Rect, color: Color, buffer: &mut Buffer) {
    let area = area.intersection(buffer.area);
    Clear.render(area, buffer);
    buffer.set_style(area, theme::PLAIN.bg(color));
}

/// The canvas's title, or ours if it has none.
pub fn title(title: &str) -> Span<'static> {
    Span::styled(format!(" {} ", if title.is_empty() { "termplace" } else { title }), theme::KEY)
}

/// One row with something at each end. If there is no room for both, the left ends in an ellipsis.
pub fn spread(left: Line, right: Line, area: Rect, buffer: &mut Buffer) {
    let area = area.intersection(buffer.area);
    let width = area.width.min(right.width() as u16);
    let room = Rect { width: (area.width - width).saturating_sub((width > 0).into()), ..area };
    if left.width() > room.width.into() && !room.is_empty() {
        let end = buffer.set_line(room.x, room.y, &left, room.width - 1);
        buffer[end].set_symbol("…");
    } else {
        left.render(room, buffer);
    }
    right.render(Rect { x: area.right() - width, width, ..area }, buffer);
}

/// Rows of at most `width` columns, broken between words where there are any.
pub fn wrap(text: &str, width: u16) -> Vec<String> {
    let options = textwrap::Options::new(width.max(1).into());
    textwrap::wrap(text, options)
        .into_iter()
        .filter(|row| !row.is_empty())
        .map(Into::into)
        .collect()
}

/// As much of the end of `text` as fits in `width`.
pub fn tail(text: &str, width: u16) -> &str {
    let endings = text.char_indices().rev().map(|(index, _)| &text[index..]);
    endings.take_while(|ending| ending.width() <= width.into()).last().unwrap_or_default()
}

/// Two cells of a colour. One that would vanish on the interface's own greys gets edges.
pub fn chip(color: Color) -> Span<'static> {
    Span::styled(if theme::is_dark_grey(color) { "▏▕" } else { "  " }, theme::QUIET.bg(color))
}

/// A line of keys and what they do. Where `width` is short they move closer, and then are dropped
/// from the end, except for the last.
pub fn key_hints(hints: &[(&str, &str)], width: u16) -> Line<'static> {
    let line = |hints: &[(&str, &str)], gap: &str| {
        let pair = |(key, action): &(&str, &str)| {
            [
                Span::styled(format!(" {key}"), theme::KEY),
                Span::styled(format!(" {action}{gap}"), theme::QUIET),
            ]
        };
        let line = Line::from_iter(hints.iter().flat_map(pair));
        (line.width() <= usize::from(width) + gap.len() || hints.len() <= 1).then_some(line)
    };
    let mut hints = hints.to_vec();
    loop {
        match line(&hints, "  ").or_else(|| line(&hints, " ")) {
            Some(line) => return line,
            None => hints.remove(hints.len() - 2),
        };
    }
}

/// A bar `width` cells long, of which `fraction` is in `color`.
pub fn gauge(fraction: f64, width: u16, color: Color) -> [Span<'static>; 2] {
    let full = (fraction.clamp(0.0, 1.0) * f64::from(width)).ceil() as usize;
    [
        Span::styled("━".repeat(full), Style::new().fg(color)),
        Span::styled("─".repeat(usize::from(width) - full), Style::new().fg(theme::FAINT)),
    ]
}

/// Which of the hints in a line of [`key_hints`] is at a column, counted from the line's start.
pub fn hint_at(line: &Line, column: u16) -> Option<String> {
    let mut end = 0;
    let has_column = |pair: &&[Span]| {
        end += pair.iter().map(Span::width).sum::<usize>();
        usize::from(column) < end
    };
    line.spans.chunks(2).find(has_column).map(|pair| pair[0].content.trim().to_owned())
}
