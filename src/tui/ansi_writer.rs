//! Writes changed cells as escape sequences.
//!
//! crossterm formats each colour through `fmt`, and ratatui restates and resets colours more than it
//! has to. With two new colours in every cell, as when panning a zoomed-out canvas, that would be
//! most of a frame's time.

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

/// Tracks the terminal's cursor and style, to write only what changes. Bold is the only modifier.
#[derive(Default)]
pub struct AnsiWriter {
    at: Option<(u16, u16)>,
    fg: Color,
    bg: Color,
    bold: bool,
}

impl AnsiWriter {
    /// Call it when something else has moved the cursor.
    pub fn forget_cursor(&mut self) {
        self.at = None;
    }

    pub fn write(&mut self, x: u16, y: u16, cell: &Cell, out: &mut Vec<u8>) {
        match self.at {
            Some(at) if at == (x, y) => {}
            Some((column, row)) if row == y && column < x => sequence(&[x - column], b'C', out),
            _ => move_cursor(x, y, out),
        }
        if std::mem::replace(&mut self.bg, cell.bg) != cell.bg {
            color(48, cell.bg, out);
        }
        let (symbol, bold) = (cell.symbol(), cell.modifier.contains(Modifier::BOLD));
        if symbol != " " {
            if std::mem::replace(&mut self.fg, cell.fg) != cell.fg {
                color(38, cell.fg, out);
            }
            if std::mem::replace(&mut self.bold, bold) != bold {
                sequence(&[if bold { 1 } else { 22 }], b'm', out);
            }
        }
        out.extend(symbol.as_bytes());
        // Terminals may disagree about a wide character, so the next cell is addressed afresh.
        let is_narrow = matches!(symbol, " " | "▀") || symbol.width() == 1;
        self.at = is_narrow.then_some((x + 1, y));
    }
}

fn color(code: u16, color: Color, out: &mut Vec<u8>) {
    match color {
        Color::Rgb(red, green, blue) => {
            sequence(&[code, 2, red.into(), green.into(), blue.into()], b'm', out)
        }
        Color::Indexed(index) => sequence(&[code, 5, index.into()], b'm', out),
        _ => sequence(&[code + 1], b'm', out),
    }
}

/// Writes a CSI sequence. `numbers` must be under 10,000, and there must be at least one.
fn sequence(numbers: &[u16], command: u8, out: &mut Vec<u8>) {
    out.extend(b"\x1b[");
    for &number in numbers {
        write_number(number, out);
        out.push(b';');
    }
    out.pop();
    out.push(command);
}

/// `number` must be under 10,000.
pub fn write_number(number: u16, out: &mut Vec<u8>) {
    for place in [1000, 100, 10] {
        if number >= place {
            out.push(b'0' + (number / place % 10) as u8);
        }
    }
    out.push(b'0' + (number % 10) as u8);
}

pub fn move_cursor(x: u16, y: u16, out: &mut Vec<u8>) {
    sequence(&[y + 1, x + 1], b'H', out);
}

#[cfg(test)]
mod tests {
    use ratatui::style::Style;

    use crate::tui::frame_diff::FrameDiff;
    use crate::tui::theme;

    #[test]
    fn a_terminal_ends_up_showing_each_frame() {
        let (mut diff, mut random) = (FrameDiff::new((12, 3).into()), fastrand::Rng::with_seed(1));
        let mut terminal = vt100::Parser::new(3.try_into().unwrap(), 12.try_into().unwrap(), 0);
        for _ in 0..200 {
            let (x, y, text) =
                (random.u16(..9), random.u16(..3), ["a b", "小", "▀▀"][random.usize(..3)]);
            let (level, bold) = (random.u8(..), random.bool());
            let style = if bold { theme::STRONG } else { Style::new().fg(theme::TEXT) };
            let style = style.bg(super::Color::Rgb(level, 0, 200));
            terminal.process(&diff.frame(|buffer| buffer.set_string(x, y, text, style)));
            let cell = terminal.screen().cell(y, x).unwrap();
            assert_eq!(terminal.screen().contents().trim(), text);
            assert_eq!((cell.bgcolor(), cell.bold()), (vt100::Color::Rgb(level, 0, 200), bold));
            assert_eq!(cell.fgcolor(), vt100::Color::Idx(254));
        }
    }
}
