//! The binary in a pseudo-terminal, with an emulator to read the screen.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtyPair, PtySize};
use rustix::process::{Pid, Signal, kill_process_group};
use vt100::{Color, MouseProtocolMode, Screen};

use super::{BINARY, Home, PATIENCE, eventually};

pub const RIGHT: &str = "\x1b[C";
pub const WHITE: Color = Color::Rgb(255, 255, 255);
pub const RED: Color = Color::Rgb(0xE5, 0, 0);
pub const ORANGE: Color = Color::Rgb(0xE5, 0x95, 0);

/// A press and a release on a cell, counted from 0.
pub fn click((column, row): (u16, u16)) -> String {
    format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1)
}

/// The program alone has its end of the pseudo-terminal, and nothing reads the other.
pub fn spawn(
    home: &Home,
    line: &str,
    variables: &[(&str, &str)],
) -> (Box<dyn MasterPty + Send>, Running) {
    let (pty, process) = spawn_in_pty(home, line, variables, false);
    (pty.master, process)
}

fn spawn_in_pty(
    home: &Home,
    line: &str,
    variables: &[(&str, &str)],
    has_shell: bool,
) -> (PtyPair, Running) {
    let size = PtySize { rows: 24, cols: 80, ..PtySize::default() };
    let pty = portable_pty::native_pty_system().openpty(size).unwrap();
    let mut command = CommandBuilder::new(if has_shell { "/bin/sh" } else { BINARY });
    if has_shell {
        command.args(["-c", r#"trap : TERM; "$@"; while read -r _; do :; done"#, "sh", BINARY]);
    }
    command.args(line.split_whitespace());
    command.cwd(home.path(""));
    command.env_clear();
    command.env("TERMPLACE_HOME", home.path(""));
    for (name, value) in [("USER", "ana"), ("TERM", "xterm-256color")].iter().chain(variables) {
        command.env(name, value);
    }
    let process = Running(pty.slave.spawn_command(command).unwrap());
    (pty, process)
}

fn side(cells: u16) -> std::num::NonZeroU16 {
    cells.try_into().unwrap()
}

pub struct Running(Box<dyn Child + Send + Sync>);

impl Running {
    pub fn signal(&self, signal: Signal) {
        kill_process_group(Pid::from_raw(self.0.process_id().unwrap() as i32).unwrap(), signal)
            .unwrap();
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        eventually(|| self.0.try_wait().unwrap().ok_or("still running".to_owned())).exit_code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            self.signal(Signal::KILL);
            self.0.wait().ok();
        }
    }
}

const SHELL_TITLE: &str = "the shell";

/// How an emulated terminal differs from an ordinary one on this machine.
#[derive(Clone, Copy, Default)]
pub struct Quirks {
    /// How long all input takes to arrive.
    pub lag: Duration,
    pub never_answers: bool,
    /// It takes each byte for a character.
    pub lacks_utf8: bool,
    /// A shell outlives the program. macOS revokes a terminal when its first process exits.
    pub has_shell: bool,
}

/// The way from the emulator to the program, which delivers input in order after the lag.
#[derive(Clone)]
struct Link {
    queue: mpsc::Sender<(Instant, String)>,
    quirks: Quirks,
    /// The titles that were saved, and then the present one.
    titles: Vec<String>,
}

impl Link {
    fn open(mut keyboard: Box<dyn Write + Send>, quirks: Quirks) -> Self {
        let (queue, queued) = mpsc::channel::<(Instant, String)>();
        thread::spawn(move || {
            for (due, input) in queued {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                keyboard.write_all(input.as_bytes()).ok();
            }
        });
        Self { queue, quirks, titles: vec![SHELL_TITLE.to_owned()] }
    }

    fn send(&self, input: &str) {
        self.queue.send((Instant::now() + self.quirks.lag, input.to_owned())).unwrap();
    }
}

impl vt100::Callbacks for Link {
    fn set_window_title(&mut self, _: &mut Screen, title: &[u8]) {
        *self.titles.last_mut().unwrap() = String::from_utf8_lossy(title).into_owned();
    }

    fn unhandled_csi(
        &mut self,
        screen: &mut Screen,
        _: Option<u8>,
        _: Option<u8>,
        parameters: &[&[u16]],
        command: char,
    ) {
        let (row, column) = screen.cursor_position();
        match (parameters, command) {
            ([[22], [2]], 't') => self.titles.extend(self.titles.last().cloned()),
            ([[23], [2]], 't') => _ = self.titles.pop(),
            _ if self.quirks.never_answers => {}
            (_, 'c') => self.send("\x1b[?1;2c"),
            ([[6]], 'n') => self.send(&format!("\x1b[{};{}R", row + 1, column + 1)),
            _ => {}
        }
    }
}

pub struct Terminal {
    pub process: Running,
    /// The program's end stays open, as a shell would keep it, so input that it leaves is echoed.
    pty: PtyPair,
    link: Link,
    emulator: Arc<Mutex<vt100::Parser<Link>>>,
}

impl Terminal {
    /// 80x24, in truecolor.
    pub fn open(home: &Home, line: &str) -> Self {
        Self::with(home, line, &[("COLORTERM", "truecolor")])
    }

    pub fn with(home: &Home, line: &str, variables: &[(&str, &str)]) -> Self {
        Self::attach(spawn_in_pty(home, line, variables, false), Quirks::default())
    }

    pub fn with_quirks(home: &Home, line: &str, quirks: Quirks) -> Self {
        Self::attach(
            spawn_in_pty(home, line, &[("COLORTERM", "truecolor")], quirks.has_shell),
            quirks,
        )
    }

    fn attach((pty, process): (PtyPair, Running), quirks: Quirks) -> Self {
        let link = Link::open(pty.master.take_writer().unwrap(), quirks);
        let parser = vt100::Parser::new_with_callbacks(side(24), side(80), 0, link.clone());
        let emulator = Arc::new(Mutex::new(parser));
        let (mut output, fed) = (pty.master.try_clone_reader().unwrap(), Arc::clone(&emulator));
        thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                let (bytes, mut emulator) = (&buffer[..count], fed.lock().unwrap());
                if quirks.lacks_utf8 {
                    let latin1: String = bytes.iter().copied().map(char::from).collect();
                    emulator.process(latin1.as_bytes());
                } else {
                    emulator.process(bytes);
                }
            }
        });
        Self { process, pty, link, emulator }
    }

    pub fn send(&mut self, input: &str) {
        self.link.send(input);
    }

    /// Reports a mouse move every few milliseconds, until the program turns the mouse off.
    pub fn keep_moving_mouse(&self) {
        let (emulator, link) = (Arc::clone(&self.emulator), self.link.clone());
        let report = move || {
            let emulator = emulator.lock().unwrap();
            let is_on = emulator.screen().mouse_protocol_mode() != MouseProtocolMode::None;
            if is_on {
                link.send("\x1b[<35;20;8M");
            }
            is_on
        };
        thread::spawn(move || {
            let deadline = Instant::now() + PATIENCE;
            while report() && Instant::now() < deadline {
                thread::sleep(Duration::from_millis(5));
            }
        });
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        self.emulator.lock().unwrap().screen_mut().set_size(side(rows), side(cols));
        self.pty.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    pub fn screen(&self) -> Screen {
        self.emulator.lock().unwrap().screen().clone()
    }

    #[track_caller]
    pub fn expect_that(&self, what: &str, check: impl Fn(&Screen) -> bool) {
        eventually(|| {
            let screen = self.screen();
            check(&screen)
                .then_some(())
                .ok_or_else(|| format!("no {what} in\n{}", screen.contents()))
        });
    }

    #[track_caller]
    pub fn expect(&self, text: &str) {
        self.expect_that(text, |screen| screen.contents().contains(text));
    }

    /// Both columns of a pixel, with no cursor or other sign on them.
    #[track_caller]
    pub fn expect_pixel(&self, (column, row): (u16, u16), color: Color) {
        self.expect_that(&format!("{color:?} at {column},{row}"), |screen| {
            let cells = [column, column + 1].map(|column| screen.cell(row, column).unwrap());
            cells.iter().all(|cell| cell.bgcolor() == color && cell.contents().trim().is_empty())
        });
    }

    #[track_caller]
    pub fn expect_title(&self, start: &str) {
        eventually(|| {
            let title = self.emulator.lock().unwrap().callbacks().titles.last().unwrap().clone();
            if title.starts_with(start) { Ok(()) } else { Err(format!("the title is {title:?}")) }
        });
    }

    /// The terminal is as a shell expects it.
    #[track_caller]
    pub fn expect_restored(&self) {
        self.expect_that("restored terminal", |screen| {
            let modes = format!("{:?}", self.pty.master.get_termios().unwrap().local_flags);
            let taken =
                screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste();
            !taken
                && screen.mouse_protocol_mode() == MouseProtocolMode::None
                && modes.contains("ICANON")
        });
        self.expect_title(SHELL_TITLE);
    }
}
