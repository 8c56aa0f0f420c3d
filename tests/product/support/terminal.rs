//! The binary in a pseudo-terminal, with an emulator to read the screen.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};
use rustix::process::{Pid, Signal, kill_process};
use vt100::{Color, Screen};

use super::{BINARY, Home, eventually};

pub const RIGHT: &str = "\x1b[C";
pub const WHITE: Color = Color::Rgb(255, 255, 255);
pub const RED: Color = Color::Rgb(0xE5, 0, 0);
pub const ORANGE: Color = Color::Rgb(0xE5, 0x95, 0);

/// A press and a release on a cell, counted from 0.
pub fn click((column, row): (u16, u16)) -> String {
    format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1)
}

pub fn spawn(
    home: &Home,
    line: &str,
    variables: &[(&str, &str)],
) -> (Box<dyn MasterPty + Send>, Running) {
    let size = PtySize { rows: 24, cols: 80, ..PtySize::default() };
    let pty = portable_pty::native_pty_system().openpty(size).unwrap();
    let mut command = CommandBuilder::new(BINARY);
    command.args(line.split_whitespace());
    command.cwd(home.path(""));
    command.env_clear();
    command.env("TERMPLACE_HOME", home.path(""));
    for (name, value) in [("USER", "ana"), ("TERM", "xterm-256color")].iter().chain(variables) {
        command.env(name, value);
    }
    (pty.master, Running(pty.slave.spawn_command(command).unwrap()))
}

fn side(cells: u16) -> std::num::NonZeroU16 {
    cells.try_into().unwrap()
}

pub struct Running(Box<dyn Child + Send + Sync>);

impl Running {
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.0.process_id().unwrap() as i32).unwrap(), signal).unwrap();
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

pub struct Terminal {
    pub process: Running,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    emulator: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    /// 80x24, in truecolor.
    pub fn open(home: &Home, line: &str) -> Self {
        Self::with(home, line, &[("COLORTERM", "truecolor")])
    }

    pub fn with(home: &Home, line: &str, variables: &[(&str, &str)]) -> Self {
        let (master, process) = spawn(home, line, variables);
        let emulator = Arc::new(Mutex::new(vt100::Parser::new(side(24), side(80), 0)));
        let (mut output, fed) = (master.try_clone_reader().unwrap(), Arc::clone(&emulator));
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                fed.lock().unwrap().process(&buffer[..count]);
            }
        });
        Self { process, keyboard: master.take_writer().unwrap(), master, emulator }
    }

    pub fn send(&mut self, input: &str) {
        self.keyboard.write_all(input.as_bytes()).unwrap();
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        self.emulator.lock().unwrap().screen_mut().set_size(side(rows), side(cols));
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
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

    /// The terminal is as a shell expects it.
    #[track_caller]
    pub fn expect_restored(&self) {
        self.expect_that("restored terminal", |screen| {
            let modes = format!("{:?}", self.master.get_termios().unwrap().local_flags);
            let taken =
                screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste();
            !taken
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
                && modes.contains("ICANON")
        });
    }
}
