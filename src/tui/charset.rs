//! Finds out whether a terminal reads UTF-8, and redraws a frame in ASCII for one that does not.
//!
//! The locale cannot tell: `LANG=C` is common in terminals that do read UTF-8, and GNU screen goes
//! by the locale that it was started in. So the terminal is asked how wide a letter came out.

use ratatui::buffer::Buffer;
use termina::Event;
use termina::escape::csi::{Csi, Cursor};
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

/// Writes a letter of two bytes, and asks where the cursor is. It uses the second row, because an
/// answer about the first looks like F3 with a modifier. Send it ahead of a full repaint.
pub const PROBE: &str = "\x1b[2;1Hã\x1b[6n";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Charset {
    #[default]
    Utf8,
    Ascii,
}

impl Charset {
    /// `None` unless `event` is the answer to [`PROBE`].
    pub fn from_answer(event: &Event) -> Option<Self> {
        match event {
            Event::Csi(Csi::Cursor(Cursor::ActivePositionReport { line, col }))
                if line.get() == 2 =>
            {
                Some(if col.get() > 2 { Self::Ascii } else { Self::Utf8 })
            }
            _ => None,
        }
    }
}

/// Replaces each symbol outside ASCII with a character for each cell that it covers.
pub fn convert_to_ascii(buffer: &mut Buffer) {
    let mut cells = buffer.content.iter_mut();
    while let Some(cell) = cells.next() {
        if cell.symbol().is_ascii() {
            continue;
        }
        let (width, base) = (cell.symbol().width(), cell.symbol().nfkd().next());
        cell.set_char(base.map_or('?', nearest_ascii));
        for covered in cells.by_ref().take(width.saturating_sub(1)) {
            covered.clone_from(cell);
        }
    }
}

/// `?` if nothing in ASCII is like it.
pub fn nearest_ascii(symbol: char) -> char {
    match symbol {
        ' '..='~' => symbol,
        '─' | '━' | '╌' | '┄' | '╺' | '╸' | '−' | '–' | '—' => '-',
        '│' | '┃' | '╎' | '┆' | '╻' | '╹' | '▏' | '▕' => '|',
        // The rest of the box-drawing characters are corners and junctions.
        '\u{2500}'..='\u{257f}' | '✓' => '+',
        '◀' | '◂' | '←' | '‹' => '<',
        '▶' | '▸' | '→' | '›' => '>',
        '▲' | '↑' => '^',
        '▼' | '↓' => 'v',
        '▀' | '“' | '”' => '"',
        '‘' | '’' => '\'',
        '▄' => '_',
        '█' | '▒' => '#',
        '░' => ':',
        '·' => '.',
        '×' | '✗' => 'x',
        '★' | '◆' => '*',
        _ => '?',
    }
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Rect;
    use ratatui::style::{Color, Style};

    use super::*;

    #[test]
    fn a_row_keeps_its_width_and_colours_in_ascii() {
        let drawn = |text: &str| {
            let mut buffer = Buffer::empty(Rect::new(0, 0, 24, 1));
            buffer.set_string(0, 0, text, Style::new().bg(Color::Indexed(17)));
            buffer
        };
        let mut buffer = drawn("╭─ Zoë · 小明… ▶<>◀ │");
        convert_to_ascii(&mut buffer);
        assert_eq!(buffer, drawn("+- Zoe . ????. ><>< |"));
    }
}
