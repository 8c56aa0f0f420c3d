//! Takes over the terminal, and gives it back on every way out.

use std::io;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::ResetColor;
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute};

/// Mouse reports that are already on their way arrive within this time, and are thrown away.
const LATE_INPUT_WAIT: Duration = Duration::from_millis(30);

static IS_ACTIVE: AtomicBool = AtomicBool::new(false);

/// Keeps the terminal in raw mode on the alternate screen, until it is dropped.
pub struct TerminalGuard;

impl TerminalGuard {
    pub fn new() -> io::Result<Self> {
        static PANIC_HOOK: Once = Once::new();
        PANIC_HOOK.call_once(|| {
            let previous_hook = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                restore();
                previous_hook(panic);
            }));
        });
        let guard = Self;
        guard.activate().map(|()| guard)
    }

    /// False after `restore`, which a panic on any thread calls.
    pub fn is_active(&self) -> bool {
        IS_ACTIVE.load(Ordering::SeqCst)
    }

    /// Sets every mode, also if it was set before: a shell may have changed them meanwhile.
    pub fn activate(&self) -> io::Result<()> {
        IS_ACTIVE.store(true, Ordering::SeqCst);
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, cursor::Hide)?;
        // An old console may lack either, and the keyboard is enough.
        execute!(io::stdout(), EnableBracketedPaste).ok();
        execute!(io::stdout(), EnableMouseCapture).ok();
        Ok(())
    }
}

impl Drop for TerminalGuard {
    fn drop(&mut self) {
        restore();
    }
}

/// Puts the terminal back as it was. Each step is tried even if an earlier one fails.
pub fn restore() {
    if !IS_ACTIVE.swap(false, Ordering::SeqCst) {
        return;
    }
    execute!(io::stdout(), DisableMouseCapture).ok();
    execute!(io::stdout(), DisableBracketedPaste).ok();
    execute!(io::stdout(), ResetColor, cursor::Show, EnableLineWrap, LeaveAlternateScreen).ok();
    std::thread::sleep(LATE_INPUT_WAIT);
    #[cfg(unix)]
    rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush).ok();
    terminal::disable_raw_mode().ok();
}
