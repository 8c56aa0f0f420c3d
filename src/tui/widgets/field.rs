//! A box that asks for a line of text.

use ratatui::buffer::Buffer;
use ratatui::text::{Line, Span};

use super::{key_hints, popup, tail};
use crate::tui::input::Key;
use crate::tui::theme;

const MOST_BYTES: usize = 1024;
/// A field shows at least this many columns, however narrow the window.
const NARROWEST: u16 = 12;

/// Returns whether the key is one that edits.
pub fn edit(typed: &mut String, key: Key) -> bool {
    match key {
        Key::Char(c) if !c.is_control() && typed.len() < MOST_BYTES => typed.push(c),
        Key::Backspace => _ = typed.pop(),
        Key::Ctrl('u') => typed.clear(),
        _ => return false,
    }
    true
}

/// `verb` says what Enter does.
pub fn draw(
    title: &str,
    label: &str,
    typed: &str,
    notes: &[Line],
    verb: &str,
    buffer: &mut Buffer,
) {
    let room = popup::inside(buffer.area).width.saturating_sub(label.len() as u16 + 3);
    let field = Line::from(vec![
        Span::styled(format!("{label}  "), theme::QUIET),
        Span::styled(format!("{}█", tail(typed, room.max(NARROWEST))), theme::STRONG),
    ]);
    let keys = key_hints(&[("Enter", verb), ("Esc", "cancel")], buffer.area.width);
    let lines = [&[field], notes, &[Line::default(), keys]].concat();
    popup::draw(title, theme::ACCENT, lines, buffer.area, buffer);
}
