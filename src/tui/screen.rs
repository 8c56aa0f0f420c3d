//! Turns each frame into the bytes that change the last one into it.
//!
//! ratatui's own `Terminal` asks the process's terminal for its size and cursor, and prints if that
//! has gone. This one only ever writes to a buffer.

use crossterm::style::ResetColor;
use crossterm::terminal::{Clear, ClearType};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

/// Larger than any real terminal, and small enough to allocate.
const LARGEST: Size = Size::new(1000, 500);

pub struct Screen {
    shown: Buffer,
    next: Buffer,
    cleared: bool,
}

impl Screen {
    /// Its first frame repaints everything.
    pub fn new(size: Size) -> Self {
        // The canvas is content, not decoration, so NO_COLOR does not apply to it.
        crossterm::style::force_color_output(true);
        let area = Rect::new(0, 0, size.width.min(LARGEST.width), size.height.min(LARGEST.height));
        Self { shown: Buffer::empty(area), next: Buffer::empty(area), cleared: false }
    }

    pub fn area(&self) -> Rect {
        self.shown.area
    }

    /// No bytes if nothing has changed.
    pub fn frame(&mut self, draw: impl FnOnce(&mut Buffer)) -> Vec<u8> {
        self.next.reset();
        draw(&mut self.next);
        let mut bytes = Vec::new();
        if !std::mem::replace(&mut self.cleared, true) {
            crossterm::queue!(bytes, ResetColor, Clear(ClearType::All)).ok();
        }
        let changes = self.shown.diff(&self.next);
        if !changes.is_empty() {
            CrosstermBackend::new(&mut bytes).draw(changes.into_iter()).ok();
        }
        std::mem::swap(&mut self.shown, &mut self.next);
        bytes
    }
}
