//! Input and signals on Unix.

use std::io::{self, ErrorKind, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;

use rustix::process::{Signal, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;

use super::events::{EventSender, RawEvent, TerminalEvent};
use super::late_input;

static SUSPENDED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn watch_input(sender: EventSender) -> io::Result<()> {
    let read = move || {
        let mut buffer = [0; 8192];
        loop {
            match io::stdin().read(&mut buffer) {
                Ok(count @ 1..) if late_input::intercept(&buffer[..count]) => {}
                Ok(count @ 1..) if sender.send(RawEvent::Bytes(buffer[..count].to_vec())) => {}
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => return sender.send(RawEvent::Ready(TerminalEvent::Ended)),
            }
        }
    };
    thread::Builder::new().name("input".to_owned()).spawn(read).map(drop)
}

pub fn watch_signals(sender: EventSender) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&SUSPENDED))?;
    }
    let mut signals = Signals::new([SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM, SIGQUIT])?;
    if !crate::system::ignores_hang_up() {
        signals.add_signal(SIGHUP)?;
    }
    let forward = move || {
        for signal in &mut signals {
            sender.send(match signal {
                SIGWINCH => RawEvent::Ready(TerminalEvent::Resized),
                SIGTSTP => RawEvent::Stop,
                SIGCONT => RawEvent::Continued,
                _ => RawEvent::Ready(TerminalEvent::Ended),
            });
        }
    };
    thread::Builder::new().name("signals".to_owned()).spawn(forward).map(drop)
}

/// Stops the whole job, as Ctrl-Z does outside raw mode, so that a wrapping script stops too.
///
/// A job that is continued in the background stops again inside `resume`. So until that is done,
/// `kill` ends the process on the spot, which is safe with the terminal given back. A hang-up does
/// not: with the terminal gone nothing stops the job again, and a server in it can close its file.
pub fn stop_job(resume: impl FnOnce()) {
    SUSPENDED.store(true, Ordering::SeqCst);
    kill_current_process_group(Signal::STOP).ok();
    resume();
    SUSPENDED.store(false, Ordering::SeqCst);
}
