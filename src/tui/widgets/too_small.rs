//! What a window shows that has no room for a screen.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::fill;
use crate::tui::theme;

const SMALLEST: (u16, u16) = (36, 12);

pub fn is(area: Rect) -> bool {
    area.width < SMALLEST.0 || area.height < SMALLEST.1
}

/// Returns whether the window is too small.
pub fn draw(buffer: &mut Buffer) -> bool {
    if is(buffer.area) {
        let message = format!("Make this window {}x{} or larger. q quits.", SMALLEST.0, SMALLEST.1);
        fill(buffer.area, theme::BACKDROP, buffer);
        Paragraph::new(message).wrap(Wrap { trim: true }).render(buffer.area, buffer);
    }
    is(buffer.area)
}
