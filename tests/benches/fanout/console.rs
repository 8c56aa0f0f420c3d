//! `termplace host` in a pseudo-terminal, whose keys are timed until they show.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, PtySize};

use crate::Result;
use crate::server::{Server, Stage};
use crate::workload::Figures;

const COLUMNS: u16 = 160;
const ROWS: u16 = 45;
const KEY_INTERVAL: Duration = Duration::from_millis(100);
const PATIENCE: Duration = Duration::from_secs(10);
/// Keys that are pressed in turn, each with the text that it brings or takes away.
const KEYS: [(&str, &str, bool); 4] = [
    ("?", "What to do", true),
    ("\x1b[27u", "What to do", false),
    ("/zzz", "zzz", true),
    ("\x1b[27u", "zzz", false),
];

pub struct Console {
    process: Box<dyn Child + Send + Sync>,
    /// Dropping it ends the typing.
    stop: Sender<()>,
    typist: JoinHandle<Option<Vec<f64>>>,
}

impl Console {
    /// It shares the server's core, as it would on a host's small machine.
    pub fn attach(server: &Server, stage: &Stage) -> Result<Self> {
        let size = PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() };
        let pty = portable_pty::native_pty_system().openpty(size)?;
        let mut command = CommandBuilder::new(&stage.binary);
        command.args(["host", "--server", &server.address.to_string(), "--graphics", "off"]);
        command.env("TERMPLACE_HOME", server.folder.path());
        command.env("TERM", "xterm-256color");
        command.env("COLORTERM", "truecolor");
        let process = stage.cores.on_server_core(|| pty.slave.spawn_command(command))??;
        let (screens, keyboard) =
            (read_screens(pty.master.try_clone_reader()?)?, pty.master.take_writer()?);
        wait_for("People", true, &screens).ok_or("the console has not started")?;
        let (stop, stopped) = mpsc::channel();
        let typist = thread::spawn(move || type_keys(keyboard, &screens, &stopped));
        Ok(Self { process, stop, typist })
    }

    pub fn finish(mut self) -> Result<Figures> {
        drop(self.stop);
        let times = self.typist.join().ok().flatten();
        self.process.kill().and_then(|()| self.process.wait())?;
        let times = times.ok_or("a key has not shown")?;
        let longest = times.iter().copied().fold(0.0, f64::max);
        Ok([("key_p50_ms", crate::report::median(times)), ("key_max_ms", longest)].into())
    }
}

/// The screen's text, after each read.
fn read_screens(mut output: Box<dyn Read + Send>) -> Result<Receiver<String>> {
    let mut emulator = vt100::Parser::new(ROWS.try_into()?, COLUMNS.try_into()?, 0);
    let (sender, screens) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = output.read(&mut buffer) {
            emulator.process(&buffer[..count]);
            sender.send(emulator.screen().contents()).ok();
        }
    });
    Ok(screens)
}

fn wait_for(text: &str, is_shown: bool, screens: &Receiver<String>) -> Option<()> {
    while screens.recv_timeout(PATIENCE).ok()?.contains(text) != is_shown {}
    Some(())
}

/// Returns each key's time in milliseconds.
fn type_keys(
    mut keyboard: Box<dyn Write + Send>,
    screens: &Receiver<String>,
    stopped: &Receiver<()>,
) -> Option<Vec<f64>> {
    let mut times = Vec::new();
    for (key, text, is_shown) in KEYS.into_iter().cycle() {
        if stopped.recv_timeout(KEY_INTERVAL) == Err(mpsc::RecvTimeoutError::Disconnected) {
            break;
        }
        let start = Instant::now();
        keyboard.write_all(key.as_bytes()).ok()?;
        wait_for(text, is_shown, screens)?;
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    Some(times)
}
