//! A Windows console's requests to stop, which take the place of signals.

use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

static CALLBACKS: Mutex<Vec<Box<dyn Fn() + Send>>> = Mutex::new(Vec::new());

/// Calls `callback` on another thread at Ctrl-C or Ctrl-Break, or when the window is closed. After
/// a closing, the process has about five seconds to end by itself.
pub fn on_stop_request(callback: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut callbacks = CALLBACKS.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: the handler may run on any thread, at any time.
    if callbacks.is_empty() && unsafe { SetConsoleCtrlHandler(Some(handle_event), 1) } == 0 {
        return Err(io::Error::last_os_error());
    }
    callbacks.push(Box::new(callback));
    Ok(())
}

/// Returns whether the event has been dealt with.
extern "system" fn handle_event(event: u32) -> BOOL {
    for callback in CALLBACKS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        callback();
    }
    if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        return true.into();
    }
    // Windows ends the process as soon as this returns, so it waits for the main thread to do that.
    loop {
        thread::park();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use windows_sys::Win32::System::Console::CTRL_CLOSE_EVENT;

    use super::*;

    #[test]
    fn every_request_is_passed_on_and_a_closing_is_held_up() {
        let (sender, calls) = mpsc::channel();
        on_stop_request(move || _ = sender.send(())).unwrap();
        assert_eq!((handle_event(CTRL_C_EVENT), calls.try_iter().count()), (1, 1));
        assert_eq!((handle_event(CTRL_BREAK_EVENT), calls.try_iter().count()), (1, 1));
        let handler = thread::spawn(|| handle_event(CTRL_CLOSE_EVENT));
        calls.recv().unwrap();
        assert!(!handler.is_finished());
    }
}
