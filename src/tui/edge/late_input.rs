//! Keeps input that is still on its way out of the shell, when the terminal is given back.
//!
//! The input thread is always inside a read, so it is the one that sees the terminal's answer. Any
//! other thread may be the one that waits for it, since any may panic.

use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::termios::{QueueSelector, tcflush};

use crate::tui::device_attributes::{ANSWER_TIMEOUT, AnswerScanner, QUERY};

struct PendingQuery {
    scanner: AnswerScanner,
    answered: Sender<()>,
}

fn pending_query() -> MutexGuard<'static, Option<PendingQuery>> {
    static PENDING_QUERY: Mutex<Option<PendingQuery>> = Mutex::new(None);
    PENDING_QUERY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Throws away all that the terminal has sent so far. Call it in raw mode, with the mouse off.
pub fn discard() {
    let (answered, answer) = mpsc::channel();
    *pending_query() = Some(PendingQuery { scanner: AnswerScanner::default(), answered });
    let mut out = io::stdout();
    if out.write_all(QUERY.as_bytes()).and_then(|()| out.flush()).is_ok() {
        answer.recv_timeout(ANSWER_TIMEOUT).ok();
    }
    tcflush(io::stdin(), QueueSelector::IFlush).ok();
    *pending_query() = None;
}

/// Takes bytes from the input thread while [`discard`] waits. Returns whether it took them.
pub fn intercept(bytes: &[u8]) -> bool {
    let Some(query) = &mut *pending_query() else { return false };
    if query.scanner.scan(bytes) {
        query.answered.send(()).ok();
    }
    true
}
