//! Turns each frame into the bytes that change the last one into it.
//!
//! ratatui's own `Terminal` asks the process's terminal for its size and cursor, and prints if that
//! has gone. [`FrameDiff`] only returns bytes.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Rect, Size};

use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::ansi_writer::AnsiWriter;
use super::charset::{self, Charset};

/// Read one by one, some bytes of UTF-8 start a control string, which hides all that follows it.
const END_CONTROL_STRING: &[u8] = b"\x1b\\";
const RESET_AND_CLEAR: &[u8] = b"\x1b[0m\x1b[2J";
/// Saves the window's title, for [`RESTORE_TITLE`].
pub const SAVE_TITLE: &str = "\x1b[22;2t";
/// A terminal that cannot save a title goes back to its usual one when it is given an empty one.
pub const RESTORE_TITLE: &str = "\x1b]2;\x07\x1b[23;2t";
/// Larger than any real terminal, and small enough to allocate.
const LARGEST: Size = Size::new(1000, 500);

/// What is kept of a cell between frames. It is a third of the size of a [`Cell`], which matters
/// because each SSH guest has a screen of them.
#[derive(Clone, Copy, Default, PartialEq)]
struct ShownCell {
    /// The symbol's bytes, or their checksum if over four. 0 marks the right half of a wide symbol.
    symbol: u32,
    fg: Color,
    bg: Color,
    modifier: Modifier,
}

impl ShownCell {
    fn of(cell: &Cell) -> Self {
        let symbol = match cell.symbol().as_bytes() {
            long @ [_, _, _, _, _, ..] => crc32fast::hash(long),
            short => short.iter().fold(0, |word, &byte| word << 8 | u32::from(byte)),
        };
        Self { symbol, fg: cell.fg, bg: cell.bg, modifier: cell.modifier }
    }
}

pub struct FrameDiff {
    area: Rect,
    shown: Vec<ShownCell>,
    /// `None` before the first frame.
    writer: Option<AnsiWriter>,
    charset: Charset,
    title: Option<String>,
}

impl FrameDiff {
    /// The first frame clears the terminal and repaints everything.
    pub fn new(size: Size) -> Self {
        Self::with_charset(size, Charset::Utf8)
    }

    pub fn with_charset(size: Size, charset: Charset) -> Self {
        let area = Rect::new(0, 0, size.width.min(LARGEST.width), size.height.min(LARGEST.height));
        let shown = vec![ShownCell::of(&Cell::EMPTY); area.area() as usize];
        Self { area, shown, writer: None, charset, title: None }
    }

    pub fn charset(&self) -> Charset {
        self.charset
    }

    pub fn has_drawn(&self) -> bool {
        self.writer.is_some()
    }

    /// Call it when something else has moved the terminal's cursor.
    pub fn forget_cursor(&mut self) {
        self.writer.iter_mut().for_each(AnsiWriter::forget_cursor);
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// The bytes that give the window this title. They are empty if it has it already.
    pub fn title(&mut self, title: Option<String>) -> Vec<u8> {
        let Some(title) = title.filter(|it| self.title.as_ref() != Some(it)) else {
            return Vec::new();
        };
        let is_safe = |c: &char| !c.is_control() && (c.is_ascii() || self.charset == Charset::Utf8);
        let text = String::from_iter(title.chars().filter(is_safe));
        self.title = Some(title);
        format!("\x1b]2;{text}\x07").into_bytes()
    }

    /// Draws a frame, and returns the bytes for the terminal. They are empty if nothing changed.
    pub fn frame(&mut self, draw: impl FnOnce(&mut Buffer)) -> Vec<u8> {
        let mut next = Buffer::empty(self.area());
        draw(&mut next);
        if self.charset == Charset::Ascii {
            charset::convert_to_ascii(&mut next);
        }
        let mut bytes = Vec::new();
        let writer = self.writer.get_or_insert_with(|| {
            if self.charset == Charset::Ascii {
                bytes.extend(END_CONTROL_STRING);
            }
            bytes.extend(RESET_AND_CLEAR);
            AnsiWriter::default()
        });
        let mut covered_until = 0;
        for ((shown, cell), place) in
            self.shown.iter_mut().zip(&next.content).zip(self.area.positions())
        {
            if (1..covered_until).contains(&place.x) {
                *shown = ShownCell::default();
                continue;
            }
            let is_narrow = cell.symbol().len() == 1 || cell.symbol() == "▀";
            covered_until = place.x + if is_narrow { 1 } else { cell.symbol().width() as u16 };
            if std::mem::replace(shown, ShownCell::of(cell)) != *shown {
                writer.write(place.x, place.y, cell, &mut bytes);
            }
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use ratatui::style::Style;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_terminal_shows_the_last_frame_whatever_came_before(
            rows in vec("(a|b| |長|字|x\u{301}\u{302}){0,6}", 1..6),
        ) {
            let mut terminal = vt100::Parser::new(2.try_into().unwrap(), 14.try_into().unwrap(), 0);
            let mut diff = FrameDiff::new(Size::new(14, 2));
            for row in rows {
                let draw = |buffer: &mut Buffer| buffer.set_string(0, 0, &row, Style::new());
                terminal.process(&diff.frame(draw));
                let contents = terminal.screen().contents();
                prop_assert_eq!(contents.trim_end(), row.trim_end());
                prop_assert_eq!(diff.frame(draw).len(), 0);
            }
        }
    }
}
