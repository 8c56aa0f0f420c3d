//! Takes over the terminal, and gives it back on every way out.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{cursor, execute};

use crate::tui::display::{DELETE_PICTURES, GRAPHICS_MODES_OFF};
use crate::tui::frame_diff::{RESTORE_TITLE, SAVE_TITLE};

static IS_ACTIVE: AtomicBool = AtomicBool::new(false);
static HAS_PICTURES: AtomicBool = AtomicBool::new(false);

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

    /// From now on, kitty's pictures are deleted when the terminal is given back.
    pub fn handle_pictures(&self) {
        HAS_PICTURES.store(true, Ordering::SeqCst);
    }

    /// Sets every mode, also if it was set before: a shell may have changed them meanwhile.
    pub fn activate(&self) -> io::Result<()> {
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        let was_active = IS_ACTIVE.swap(true, Ordering::SeqCst);
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, cursor::Hide)?;
        if !was_active {
            execute!(io::stdout(), Print(SAVE_TITLE))?;
        }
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
    // While a panicking thread restores the terminal, the main thread must not end the process.
    static RESTORING: Mutex<()> = Mutex::new(());
    let _restoring = RESTORING.lock();
    if !IS_ACTIVE.swap(false, Ordering::SeqCst) {
        return;
    }
    if HAS_PICTURES.load(Ordering::SeqCst) {
        execute!(io::stdout(), Print(DELETE_PICTURES)).ok();
    }
    execute!(io::stdout(), Print(GRAPHICS_MODES_OFF), DisableMouseCapture).ok();
    execute!(io::stdout(), DisableBracketedPaste).ok();
    execute!(io::stdout(), Print(RESTORE_TITLE)).ok();
    // GNU screen has no alternate screen by default, and would leave the prompt in the picture.
    execute!(io::stdout(), ResetColor, Clear(ClearType::All), cursor::MoveTo(0, 0)).ok();
    execute!(io::stdout(), cursor::Show, EnableLineWrap, LeaveAlternateScreen).ok();
    #[cfg(unix)]
    super::late_input::discard();
    terminal::disable_raw_mode().ok();
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::{env, thread};

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use crate::tui::device_attributes::QUERY;
    use crate::tui::display::{DELETE_PICTURES, GraphicsChoice};
    use crate::tui::edge::events::TerminalEvent;
    use crate::tui::edge::terminal::Terminal;

    const IS_CHILD: &str = "TERMPLACE_TEST_PANICS";

    /// Ends as the screens' loops do, as soon as the terminal says that it has ended.
    fn panic_on_another_thread() {
        let mut terminal = Terminal::open(GraphicsChoice::Kitty, || {}).unwrap();
        terminal.poll(Default::default());
        terminal.draw(Default::default(), None, |_| None);
        let panicking = thread::spawn(|| panic!("on purpose"));
        while !terminal.poll(Default::default()).iter().any(|it| matches!(it, TerminalEvent::Ended))
        {
            thread::yield_now();
        }
        drop(terminal);
        println!("raw mode: {}", crossterm::terminal::is_raw_mode_enabled().unwrap());
        panicking.join().unwrap_err();
    }

    /// Runs itself again in a pseudo-terminal, and panics there.
    #[test]
    fn a_panic_gives_the_terminal_back_after_its_last_mouse_report() {
        if env::var_os(IS_CHILD).is_some() {
            return panic_on_another_thread();
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_gives_the_terminal_back"]);
        command.env(IS_CHILD, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);

        let mut output = BufReader::new(pty.master.try_clone_reader().unwrap());
        let mut before = Vec::new();
        while !before.ends_with(QUERY.as_bytes())
            || !String::from_utf8_lossy(&before).contains(DELETE_PICTURES)
        {
            assert_ne!(output.read_until(b'c', &mut before).unwrap(), 0, "there was no query");
        }
        let mut keyboard = pty.master.take_writer().unwrap();
        keyboard.write_all(b"\x1b[?1;2c\x1b[<35;20;8M\x1b[?1;2c").unwrap();
        let mut after = String::new();
        output.read_to_string(&mut after).unwrap();
        assert!(after.contains("on purpose") && after.contains("raw mode: false"), "{after}");
        assert!(!after.contains("35;20;8M"), "{after}");
        assert!(child.wait().unwrap().success());
    }
}
