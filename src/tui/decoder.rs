//! From a terminal's bytes to [`Input`].
//!
//! termina parses, because crossterm's reader stalls on long bursts and spins on a closed terminal.
//! This adds the time-outs: a lone Escape is a key, and a sequence that never ends is dropped.

use std::time::Duration;

use termina::event::{KeyCode, KeyEventKind, Modifiers, MouseButton, MouseEventKind};
use termina::{Event, Parser};

use super::charset::Charset;
use super::input::{Input, define_translate};
use crate::model::Moment;

const ESCAPE: u8 = 0x1b;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// No key, mouse report or answer to a query is longer.
const LONGEST_SEQUENCE: usize = 64;

/// The rest of a paste is dropped. Only a field for a path takes any of it.
const LONGEST_PASTE: usize = 1024;

const ESCAPE_WAIT: Duration = Duration::from_millis(50);
const SEQUENCE_WAIT: Duration = Duration::from_millis(500);
const PASTE_WAIT: Duration = Duration::from_secs(5);

define_translate!(Modifiers, Escape);

#[derive(Default)]
pub struct Decoder {
    parser: Parser,
    /// The bytes of the sequence under way; in a paste, the last few.
    partial: Vec<u8>,
    /// The start of the paste under way.
    paste: Option<Vec<u8>>,
    last_byte_at: Moment,
    charset: Charset,
}

impl Decoder {
    pub fn handle_bytes(&mut self, bytes: &[u8], now: Moment, out: &mut Vec<Input>) {
        self.last_byte_at = now;
        for &byte in bytes {
            if self.paste.is_some() {
                self.collect_pasted(byte, out);
            } else {
                self.parse(byte, out);
            }
        }
    }

    /// UTF-8, unless the terminal's answer to the probe has shown otherwise.
    pub fn charset(&self) -> Charset {
        self.charset
    }

    pub fn deadline(&self) -> Option<Moment> {
        let wait = match self.partial[..] {
            _ if self.paste.is_some() => PASTE_WAIT,
            [] => return None,
            [ESCAPE] => ESCAPE_WAIT,
            _ => SEQUENCE_WAIT,
        };
        Some(self.last_byte_at + wait)
    }

    pub fn handle_time(&mut self, now: Moment, out: &mut Vec<Input>) {
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            self.paste = None;
            self.end_sequence(out);
        }
    }

    fn parse(&mut self, byte: u8, out: &mut Vec<Input>) {
        // Nothing here uses Alt, so an Escape that starts no sequence was the key itself.
        let follows_escape_key = self.partial == [ESCAPE] && !matches!(byte, b'[' | b'O');
        if byte.is_ascii_control() || follows_escape_key || self.partial.len() > LONGEST_SEQUENCE {
            self.end_sequence(out);
        }
        self.partial.push(byte);
        if self.partial == PASTE_START {
            (self.paste, self.parser) = (Some(Vec::new()), Parser::default());
            return;
        }
        self.parser.parse(&[byte], true);
        if let Some(event) = self.parser.pop() {
            self.partial.clear();
            self.charset = Charset::from_answer(&event).unwrap_or(self.charset);
            out.extend(translate(event));
        }
    }

    fn end_sequence(&mut self, out: &mut Vec<Input>) {
        if self.partial == [ESCAPE] {
            out.push(Input::Key(super::input::Key::Escape));
        }
        if !self.partial.is_empty() {
            self.partial.clear();
            self.parser = Parser::default();
        }
    }

    fn collect_pasted(&mut self, byte: u8, out: &mut Vec<Input>) {
        self.partial.remove(0);
        self.partial.push(byte);
        if let Some(paste) = self.paste.as_mut().filter(|it| it.len() < LONGEST_PASTE) {
            paste.push(byte);
        }
        if let Some(paste) = self.paste.take_if(|_| self.partial == PASTE_END) {
            let text = String::from_utf8_lossy(paste.strip_suffix(PASTE_END).unwrap_or(&paste));
            out.extend(text.chars().filter(|c| !c.is_control()).map(Input::Pasted));
            self.partial.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::model::Now;
    use crate::testing::seeded;
    use crate::tui::input::{Direction, Key, Mouse};

    /// Decodes each piece a millisecond after the last, and then lets a long time pass.
    fn decode(pieces: &[&[u8]]) -> Vec<Input> {
        let (mut decoder, mut inputs) = (Decoder::default(), Vec::new());
        for (ms, piece) in (0..).zip(pieces) {
            decoder.handle_time(Now::at_ms(ms).moment, &mut inputs);
            decoder.handle_bytes(piece, Now::at_ms(ms).moment, &mut inputs);
        }
        decoder.handle_time(Now::at_ms(60_000).moment, &mut inputs);
        inputs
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
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn ctrl_c_gets_through_after_any_noise(
            noise in vec(prop_oneof![prop::sample::select(&b"\x1b\x1b[[<;?>0129MmRu~PO]"[..]), any::<u8>()], 0..60),
        ) {
            prop_assert_eq!(decode(&[&noise, b"\x03"]).pop(), Some(Input::Key(Key::Ctrl('c'))));
        }
    }
}
