//! Keeps input that is still on its way out of the shell, when the terminal is given back.
//!
//! The input thread is always inside a read, so it is the one that sees the terminal's answer. Any
//! other thread may be the one that waits for it, since any may panic.

use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::termios::{QueueSelector, tcflush};

use crate::tui::device_attributes::{ANSWER_TIMEOUT, AnswerScanner, QUERY};

struct Queries {
    scanner: AnswerScanner,
    /// Set while [`discard`] waits.
    answered: Option<Sender<()>>,
}

fn queries() -> MutexGuard<'static, Queries> {
    static QUERIES: Mutex<Queries> =
        Mutex::new(Queries { scanner: AnswerScanner::expecting(0), answered: None });
    QUERIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Call it before the terminal is asked for its attributes for another reason.
pub fn expect_answer() {
    queries().scanner.expect_another();
}

/// Throws away all that the terminal has sent so far. Call it in raw mode, with the mouse off.
pub fn discard() {
    let (answered, answer) = mpsc::channel();
    expect_answer();
    queries().answered = Some(answered);
    let mut out = io::stdout();
    if out.write_all(QUERY.as_bytes()).and_then(|()| out.flush()).is_ok() {
        answer.recv_timeout(ANSWER_TIMEOUT).ok();
    }
    tcflush(io::stdin(), QueueSelector::IFlush).ok();
    *queries() = Queries { scanner: AnswerScanner::expecting(0), answered: None };
}

/// Sees all of the input thread's bytes, and takes them while [`discard`] waits. Returns whether it took them.
pub fn intercept(bytes: &[u8]) -> bool {
    let Queries { scanner, answered } = &mut *queries();
    if scanner.scan(bytes)
        && let Some(answered) = answered
    {
        answered.send(()).ok();
    }
    answered.is_some()
}
