//! This process's terminal, as a source of happenings and a place to draw.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

use super::guard::Guard;
use crate::error::{Context, Error, Result};
use crate::model::Moment;
#[cfg(unix)]
use crate::tui::decoder::Decoder;
use crate::tui::input::{Command, Input};
use crate::tui::screen::Screen;
use crate::tui::theme::ColorDepth;

const QUEUE: usize = 256;

pub enum Happening {
    Input(Input),
    Resized,
    /// The terminal has gone, or a signal asks the program to end.
    Ended,
}

/// What the threads that wait on the terminal send.
pub(super) enum Report {
    #[cfg(unix)]
    Bytes(Vec<u8>),
    #[cfg(unix)]
    Stop,
    #[cfg(unix)]
    Continued,
    Happened(Happening),
}

#[derive(Clone)]
pub(super) struct Reporter {
    reports: SyncSender<Report>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Reporter {
    /// False once nobody is listening.
    pub fn send(&self, report: Report) -> bool {
        self.reports.send(report).map(|()| (self.wake)()).is_ok()
    }
}

pub fn require_terminal() -> Result<()> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        return Ok(());
    }
    Err(Error::bad_input(
        "this needs a terminal; in a script use serve, put, get, status, watch or export",
    ))
}

pub struct Terminal {
    guard: Guard,
    screen: Screen,
    reports: Receiver<Report>,
    /// Happenings of its own making, for the next poll.
    own: Vec<Happening>,
    #[cfg(unix)]
    decoder: Decoder,
}

impl Terminal {
    /// `wake` is called from another thread whenever there is something to poll.
    pub fn open(wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let (sender, reports) = mpsc::sync_channel(QUEUE);
        let reporter = Reporter { reports: sender, wake: Arc::new(wake) };
        let open = || -> io::Result<Guard> {
            #[cfg(unix)]
            super::unix::watch_signals(reporter.clone())?;
            let guard = Guard::take()?;
            #[cfg(unix)]
            super::unix::watch_input(reporter)?;
            #[cfg(not(unix))]
            super::console::watch(reporter)?;
            Ok(guard)
        };
        Ok(Self {
            guard: open().or_failed("cannot set up the terminal")?,
            screen: Screen::new(size()),
            reports,
            own: Vec::new(),
            #[cfg(unix)]
            decoder: Decoder::default(),
        })
    }

    pub fn area(&self) -> Rect {
        self.screen.area()
    }

    pub fn depth(&self) -> ColorDepth {
        let names = ["COLORTERM", "TERM"].map(|name| env::var(name).unwrap_or_default());
        match env::var_os("WT_SESSION") {
            Some(_) => ColorDepth::True,
            None => ColorDepth::of_terminal(&names.join(" ")),
        }
    }

    /// When to poll again if nothing wakes the caller.
    pub fn deadline(&self) -> Option<Moment> {
        let has_own = (!self.own.is_empty()).then_some(Moment::START);
        #[cfg(unix)]
        let has_own = has_own.or(self.decoder.deadline());
        has_own
    }

    /// All that has happened since the last poll, so that one frame can answer it all.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn poll(&mut self, now: Moment) -> Vec<Happening> {
        let reports: Vec<Report> = self.reports.try_iter().take(QUEUE).collect();
        for report in reports {
            match report {
                #[cfg(unix)]
                Report::Bytes(bytes) => self.decode(|it, out| it.handle_bytes(&bytes, now, out)),
                #[cfg(unix)]
                Report::Stop => self.suspend(),
                #[cfg(unix)]
                Report::Continued => self.resume(),
                Report::Happened(Happening::Resized) => self.repaint(),
                Report::Happened(happening) => self.own.push(happening),
            }
        }
        #[cfg(unix)]
        self.decode(|decoder, out| decoder.handle_time(now, out));
        if !self.guard.is_held() {
            self.own.push(Happening::Ended);
        }
        std::mem::take(&mut self.own)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) {
        let bytes = self.screen.frame(draw);
        self.write(&bytes);
    }

    fn write(&mut self, bytes: &[u8]) {
        let mut out = io::stdout().lock();
        if self.guard.is_held() && out.write_all(bytes).and_then(|()| out.flush()).is_err() {
            self.own.push(Happening::Ended);
        }
    }

    pub fn obey(&mut self, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            match command {
                Command::Bell => self.write(b"\x07"),
                Command::Repaint => self.repaint(),
                Command::Suspend => self.suspend(),
                Command::Quit => self.own.push(Happening::Ended),
            }
        }
    }

    /// Whether the next poll will say that it has ended.
    pub fn is_ending(&self) -> bool {
        self.own.iter().any(|happening| matches!(happening, Happening::Ended))
    }

    /// Makes the next frame a whole one, at the terminal's present size.
    fn repaint(&mut self) {
        self.screen = Screen::new(size());
        self.own.insert(0, Happening::Resized);
    }

    /// Gives the terminal back to the shell, and returns when the job is continued.
    fn suspend(&mut self) {
        #[cfg(unix)]
        {
            super::guard::give_back();
            super::unix::stop_job(|| self.resume());
        }
    }

    #[cfg(unix)]
    fn resume(&mut self) {
        match self.guard.retake() {
            Ok(()) => self.repaint(),
            Err(_) => self.own.push(Happening::Ended),
        }
    }

    #[cfg(unix)]
    fn decode(&mut self, step: impl FnOnce(&mut Decoder, &mut Vec<Input>)) {
        let mut inputs = Vec::new();
        step(&mut self.decoder, &mut inputs);
        self.own.extend(inputs.into_iter().map(Happening::Input));
    }
}

fn size() -> Size {
    crossterm::terminal::size().map_or(Size::new(80, 24), Size::from)
}
