//! Finds the end of a terminal's mouse reports.
//!
//! A distant terminal goes on reporting until the order to stop reaches it, and what nobody reads
//! lands in the shell. Terminals work in order, so the answer to a query that follows that order
//! comes after the last report. Nearly all of them answer a query for their device attributes.

use std::time::Duration;

pub const QUERY: &str = "\x1b[c";
/// How long to wait for a terminal that may never answer.
pub const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

/// An answer is this, then numbers with semicolons between them, then `c`.
const ANSWER_START: &[u8] = b"\x1b[?";

/// Looks for the answers to [`QUERY`] in input that arrives in pieces.
pub struct AnswerScanner {
    unanswered: usize,
    /// How many bytes of [`ANSWER_START`] have been seen.
    matched: usize,
}

impl AnswerScanner {
    pub const fn expecting(answers: usize) -> Self {
        Self { unanswered: answers, matched: 0 }
    }

    #[cfg(unix)]
    pub fn expect_another(&mut self) {
        self.unanswered += 1;
    }

    /// Returns whether every query has had its answer by the end of `bytes`.
    pub fn scan(&mut self, bytes: &[u8]) -> bool {
        for &byte in bytes {
            match (ANSWER_START.get(self.matched), byte) {
                (None, b'c') => *self = Self::expecting(self.unanswered.saturating_sub(1)),
                (None, b'0'..=b'9' | b';') => {}
                (Some(&expected), _) if byte == expected => self.matched += 1,
                _ => self.matched = usize::from(byte == ANSWER_START[0]),
            }
        }
        self.unanswered == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_answer_is_found_at_its_last_byte_and_nothing_else_is_one() {
        let others = "c\x1b[<35;20;8M\x1b[c\x1b[?1uc\x1b[2;2R\x1b";
        let of_xterm_kitty_and_screen =
            ["\x1b[?64;1;2;6;9;15;16;17;18;21;22;28c", "\x1b[?62;c", "\x1b[?1;2c"];
        for answer in of_xterm_kitty_and_screen {
            let (input, mut scanner) =
                (format!("{answer}{others}{answer}"), AnswerScanner::expecting(2));
            let end = input.bytes().position(|byte| scanner.scan(&[byte]));
            assert_eq!(end, Some(input.len() - 1));
        }
    }
}
