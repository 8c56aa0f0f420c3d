//! From a terminal's bytes to [`Input`], and to its answers.
//!
//! termina parses, because crossterm's reader stalls on long bursts and spins on a closed terminal.
//! This adds the time-outs: a lone Escape is a key, and a sequence that never ends is dropped.

use std::time::Duration;

use ratatui::layout::Size;
use termina::event::{KeyCode, KeyEventKind, Modifiers, MouseButton, MouseEventKind};
use termina::{Event, Parser};

use super::charset::Charset;
use super::display::Reply;
use super::input::{Input, Key, Pointer, define_translate};
use crate::model::Moment;

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// No key, mouse report or answer to a query is longer.
const LONGEST_SEQUENCE: usize = 256;
/// From this number up, a mouse report is of a further button, or of the mouse leaving kitty's window.
const UNKNOWN_BUTTONS: i32 = 128;

/// The rest of a paste is dropped. Only a field for a path takes any of it.
const LONGEST_PASTE: usize = 1024;

const ESCAPE_WAIT: Duration = Duration::from_millis(50);
const SEQUENCE_WAIT: Duration = Duration::from_millis(500);
const PASTE_WAIT: Duration = Duration::from_secs(5);

define_translate!(Modifiers, Escape);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decoded {
    Input(Input),
    Reply(Reply),
}

#[derive(Default)]
pub struct Decoder {
    /// While this is set, a lone Escape may be the start of an answer that a slow link has split.
    pub expects_answer: bool,
    parser: Parser,
    /// The bytes of the sequence under way; in a paste, the last few.
    partial: Vec<u8>,
    /// The start of the paste under way.
    paste: Option<Vec<u8>>,
    last_byte_at: Moment,
    charset: Charset,
    /// Set while the mouse reports dots: the size of a cell, and the number of the first dot.
    dots: Option<(Size, i32)>,
    decoded: Vec<Decoded>,
}

impl Decoder {
    pub fn read_dots(&mut self, cell: Size, first_dot: i32) {
        self.dots = Some((cell, first_dot));
    }

    pub fn read_cells(&mut self) {
        self.dots = None;
    }

    pub fn handle_bytes(&mut self, bytes: &[u8], now: Moment) -> Vec<Decoded> {
        self.last_byte_at = now;
        for &byte in bytes {
            match self.partial[..] {
                _ if self.paste.is_some() => self.collect_pasted(byte),
                [ESCAPE, b'P' | b'_' | b']', ..] => self.collect_string(byte),
                _ => self.parse(byte),
            }
        }
        std::mem::take(&mut self.decoded)
    }

    /// UTF-8, unless the terminal's answer to the probe has shown otherwise.
    pub fn charset(&self) -> Charset {
        self.charset
    }

    pub fn deadline(&self) -> Option<Moment> {
        let wait = match self.partial[..] {
            _ if self.paste.is_some() => PASTE_WAIT,
            [] => return None,
            [ESCAPE] if !self.expects_answer => ESCAPE_WAIT,
            _ => SEQUENCE_WAIT,
        };
        Some(self.last_byte_at + wait)
    }

    pub fn handle_time(&mut self, now: Moment) -> Vec<Decoded> {
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            self.paste = None;
            self.end_sequence();
        }
        std::mem::take(&mut self.decoded)
    }

    fn parse(&mut self, byte: u8) {
        // Nothing here uses Alt, so an Escape that starts no sequence was the key itself.
        let follows_escape_key = self.partial == [ESCAPE] && !b"[OP_]".contains(&byte);
        if byte.is_ascii_control() || follows_escape_key || self.partial.len() > LONGEST_SEQUENCE {
            self.end_sequence();
        }
        self.partial.push(byte);
        if self.partial == PASTE_START {
            (self.paste, self.parser) = (Some(Vec::new()), Parser::default());
            return;
        }
        match self.partial[..] {
            [ESCAPE] | [ESCAPE, b'P' | b'_' | b']' | b'['] | [ESCAPE, b'[', b'['] => {}
            // An old mouse report ends by its length, and not at a letter.
            [ESCAPE, b'[', b'M', ref rest @ ..] if rest.len() < 3 => {}
            [ESCAPE, b'[', b'M', ..] | [ESCAPE, b'[', .., b'@'..=b'~'] => {
                let sequence = std::mem::take(&mut self.partial);
                self.read_sequence(&sequence);
            }
            [ESCAPE, b'[', ..] => {}
            _ => {
                let start: &[u8] = if self.partial == b"\x1bO" { b"\x1b" } else { b"" };
                self.parser.parse(&[start, &[byte]].concat(), true);
                if let Some(event) = self.parser.pop() {
                    self.partial.clear();
                    self.decoded.extend(translate(event).map(Decoded::Input));
                }
            }
        }
    }

    /// Reads a whole control sequence.
    fn read_sequence(&mut self, sequence: &[u8]) {
        let event_of = |sequence: &[u8]| {
            let mut parser = Parser::default();
            parser.parse(sequence, true);
            parser.pop()
        };
        if let Some(reply) = Reply::parse(&sequence[1..]) {
            self.decoded.push(Decoded::Reply(reply));
        } else if let (Some(dots), [_, _, b'<', numbers @ .., last]) = (self.dots, sequence) {
            // termina drops a report from left of the window, so it reads only the button.
            let Some((button, at)) = read_dot_report(numbers, dots) else { return };
            let report = format!("\x1b[<{button};1;1{}", char::from(*last));
            if let Some(Input::Mouse(action, _)) = event_of(report.as_bytes()).and_then(translate) {
                self.decoded.push(Decoded::Input(Input::Mouse(action, at)));
            }
        } else if let Some(event) = event_of(sequence) {
            self.charset = Charset::from_answer(&event).unwrap_or(self.charset);
            self.decoded.extend(translate(event).map(Decoded::Input));
        }
    }

    /// A control string ends at a bell, or at an Escape and a backslash. Any other control cuts it short.
    fn collect_string(&mut self, byte: u8) {
        match (&self.partial[..], byte) {
            ([_, string @ .., ESCAPE], b'\\') | ([_, string @ ..], BELL) => {
                self.decoded.extend(Reply::parse(string).map(Decoded::Reply));
                self.partial.clear();
            }
            ([.., ESCAPE], _) => {
                self.partial = vec![ESCAPE];
                self.parse(byte);
            }
            (_, ESCAPE) => self.partial.push(byte),
            _ if byte.is_ascii_control() => self.parse(byte),
            (string, _) if string.len() < LONGEST_SEQUENCE => self.partial.push(byte),
            _ => {}
        }
    }

    fn end_sequence(&mut self) {
        if self.partial == [ESCAPE] {
            self.decoded.push(Decoded::Input(Input::Key(Key::Escape)));
        }
        if !self.partial.is_empty() {
            self.partial.clear();
            self.parser = Parser::default();
        }
    }

    fn collect_pasted(&mut self, byte: u8) {
        self.partial.remove(0);
        self.partial.push(byte);
        if let Some(paste) = self.paste.as_mut().filter(|it| it.len() < LONGEST_PASTE) {
            paste.push(byte);
        }
        if let Some(paste) = self.paste.take_if(|_| self.partial == PASTE_END) {
            let text = String::from_utf8_lossy(paste.strip_suffix(PASTE_END).unwrap_or(&paste));
            let characters = text.chars().filter(|c| !c.is_control());
            self.decoded.extend(characters.map(|c| Decoded::Input(Input::Pasted(c))));
            self.partial.clear();
        }
    }
}

/// The button's number and the place, from a mouse report in dots.
fn read_dot_report(numbers: &[u8], (cell, first_dot): (Size, i32)) -> Option<(i32, Pointer)> {
    let numbers = str::from_utf8(numbers).ok()?.split(';').map(str::parse::<i32>);
    let [button, x, y] = numbers.collect::<Result<Vec<_>, _>>().ok()?.try_into().ok()?;
    let dot = (x.saturating_sub(first_dot), y.saturating_sub(first_dot));
    (button < UNKNOWN_BUTTONS).then(|| (button, Pointer::at_dot(dot, cell)))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::model::Now;
    use crate::testing::seeded;
    use crate::tui::input::{Direction, Mouse};

    /// Decodes each piece a millisecond after the last, and then lets a long time pass.
    fn decode(pieces: &[&[u8]]) -> Vec<Input> {
        decode_with(Decoder::default(), pieces)
    }

    fn decode_with(mut decoder: Decoder, pieces: &[&[u8]]) -> Vec<Input> {
        let mut decoded = Vec::new();
        for (ms, piece) in (0..).zip(pieces) {
            decoded.extend(decoder.handle_time(Now::at_ms(ms).moment));
            decoded.extend(decoder.handle_bytes(piece, Now::at_ms(ms).moment));
        }
        decoded.extend(decoder.handle_time(Now::at_ms(60_000).moment));
        let input = |item| if let Decoded::Input(input) = item { Some(input) } else { None };
        decoded.into_iter().filter_map(input).collect()
    }

    #[test]
    fn a_mouse_that_reports_dots_is_read_also_outside_the_window() {
        let mut decoder = Decoder::default();
        decoder.read_dots(Size::new(9, 19), 1);
        let reports: &[u8] =
            b"\x1b[<0;10;39M\x1b[<32;-7;40M\x1b[<288;5;5M\x1b[<0;-7;-2147483648m\x1b[<0;1M";
        let at = |cell: (u16, u16), dot| Pointer { cell: cell.into(), dot };
        assert_eq!(
            decode_with(decoder, &[reports]),
            [
                Input::Mouse(Mouse::Press, at((1, 2), (0, 0))),
                Input::Mouse(Mouse::Drag, at((0, 2), (0, 1))),
                Input::Mouse(Mouse::Release, at((0, 0), (0, 0))),
            ]
        );
    }

    #[test]
    fn keys_and_mouse_reports_are_read_however_they_are_split() {
        let (enter, escape) = (Input::Key(Key::Enter), Input::Key(Key::Escape));
        let hover = Input::Mouse(Mouse::Move, (4, 2).into());
        assert_eq!(decode(&[b"\r\r"]), [enter, enter]);
        assert_eq!(decode(&[b"\x1b"]), [escape]);
        assert_eq!(
            decode(&[b"\x1b", b"[1;2", b"C"]),
            [Input::Key(Key::ShiftArrow(Direction::Right))]
        );
        assert_eq!(decode(&[b"\x1b\x1b[<35;5;3M"]), [escape, hover]);
        assert_eq!(decode(&[b"\x1b\r"]), [escape, enter]);
        assert_eq!(decode(&[b"\x1b[<0;0;0M"]), [Input::Mouse(Mouse::Press, (0, 0).into())]);
        assert_eq!(decode(&[&b"\x1b[<35;5;3M".repeat(500)]), [hover; 500]);
    }

    #[test]
    fn a_paste_is_not_typing() {
        assert_eq!(
            decode(&[b"\x1b[200~\r\r", b"q\xc3", b"\xa9\x1b[201", b"~w"]),
            [Input::Pasted('q'), Input::Pasted('é'), Input::Key(Key::Char('w'))]
        );
        assert_eq!(decode(&[PASTE_START, &[b'x'; 5000], PASTE_END]).len(), LONGEST_PASTE);
    }

    #[test]
    fn a_late_answer_to_a_query_is_not_typing() {
        assert_eq!(decode(&[b"\x1b[2;3R\x1b[?64;1;2;6;9;15;16;17;18;21;22;28c"]), []);
        let long_error = format!("\x1b_Gi=31;ENOTSUPPORTED:{}\x1b\\", "q".repeat(999));
        for answer in [
            "\x1b_Gi=31;OK\x1b\\",
            "\x1bP>|kitty(0.26.5)\x1b\\",
            "\x1bP>|cut short\x1b[?1016;2$y",
            "\x1b]11;rgb:0/0/0\x07",
            "\x1b[6;99999999;-1t\x1b[?1;3;0S\x1b[O",
            &long_error,
        ] {
            let bytes = [answer.as_bytes(), b"\x1bOA"].concat();
            let one_by_one = Vec::from_iter(bytes.chunks(1));
            assert_eq!(decode(&one_by_one), [Input::Key(Key::Arrow(Direction::Up))], "{answer:?}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn ctrl_c_gets_through_after_any_noise(
            noise in vec(prop_oneof![prop::sample::select(&b"\x1b\x1b[[<;?>0129MmRu~PO]_\\ct$y"[..]), any::<u8>()], 0..60),
        ) {
            prop_assert_eq!(decode(&[&noise, b"\x03"]).pop(), Some(Input::Key(Key::Ctrl('c'))));
        }
    }
}
