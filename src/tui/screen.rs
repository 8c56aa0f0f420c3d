//! Turns each frame into the bytes that change the last one into it.
//!
//! ratatui's own `Terminal` asks the process's terminal for its size and cursor, and prints if that
//! has gone. This one only ever writes to a buffer.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

use super::pen::Pen;

const RESET_AND_CLEAR: &[u8] = b"\x1b[0m\x1b[2J";
/// Larger than any real terminal, and small enough to allocate.
const LARGEST: Size = Size::new(1000, 500);

pub struct Screen {
    shown: Buffer,
    /// `None` before the first frame.
    pen: Option<Pen>,
}

impl Screen {
    /// Its first frame repaints everything.
    pub fn new(size: Size) -> Self {
        let area = Rect::new(0, 0, size.width.min(LARGEST.width), size.height.min(LARGEST.height));
        Self { shown: Buffer::empty(area), pen: None }
    }

    pub fn area(&self) -> Rect {
        self.shown.area
    }

    /// No bytes if nothing has changed.
    pub fn frame(&mut self, draw: impl FnOnce(&mut Buffer)) -> Vec<u8> {
        // Made afresh, so that a hundred idle screens hold one buffer each.
        let mut next = Buffer::empty(self.area());
        draw(&mut next);
        let mut bytes = Vec::new();
        let pen = self.pen.get_or_insert_with(|| {
            bytes.extend(RESET_AND_CLEAR);
            Pen::default()
        });
        for (x, y, cell) in self.shown.diff_iter(&next) {
            pen.write(x, y, cell, &mut bytes);
        }
        self.shown = next;
        bytes
    }
}
