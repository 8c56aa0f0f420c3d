//! This process's terminal, as a source of events and a place to draw.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::Receiver;
use std::thread;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

use super::events::{EventSender, QUEUE_LENGTH, RawEvent, TerminalEvent};
use super::guard::TerminalGuard;
use crate::error::{Context, Error, Result};
use crate::model::Moment;
#[cfg(unix)]
use crate::tui::decoder::Decoder;
use crate::tui::frame_diff::FrameDiff;
use crate::tui::input::Command;
#[cfg(unix)]
use crate::tui::input::Input;

pub fn require_terminal() -> Result<()> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        return Ok(());
    }
    Err(Error::bad_input(
        "this needs a terminal; in a script use serve, put, get, status, watch or export",
    ))
}

pub struct Terminal {
    guard: TerminalGuard,
    diff: FrameDiff,
    sender: EventSender,
    raw_events: Receiver<RawEvent>,
    /// Events that the next poll returns.
    pending: Vec<TerminalEvent>,
    #[cfg(unix)]
    decoder: Decoder,
}

impl Terminal {
    /// `wake` is called from another thread whenever there is something to poll.
    pub fn open(wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let (sender, raw_events) = EventSender::channel(wake);
        let open = || -> io::Result<TerminalGuard> {
            #[cfg(unix)]
            super::unix::watch_signals(sender.clone())?;
            let guard = TerminalGuard::new()?;
            #[cfg(unix)]
            super::unix::watch_input(sender.clone())?;
            #[cfg(unix)]
            io::stdout().write_all(crate::tui::charset::PROBE)?;
            #[cfg(not(unix))]
            super::console::watch(sender.clone())?;
            Ok(guard)
        };
        Ok(Self {
            guard: open().or_failed("cannot set up the terminal")?,
            diff: FrameDiff::new(size()),
            sender,
            raw_events,
            pending: Vec::new(),
            #[cfg(unix)]
            decoder: Decoder::default(),
        })
    }

    /// Delivers each line of `warnings` as an event, from a thread that ends with the channel.
    pub fn forward_warnings(&self, warnings: Receiver<String>) -> Result<()> {
        let sender = self.sender.clone();
        let forward = move || {
            for warning in warnings {
                sender.send(RawEvent::Ready(TerminalEvent::Warning(warning)));
            }
        };
        let thread = thread::Builder::new().name("warnings".to_owned()).spawn(forward);
        thread.map(drop).or_failed("cannot watch the server's log")
    }

    pub fn area(&self) -> Rect {
        self.diff.area()
    }

    /// When to poll again if nothing wakes the caller.
    pub fn deadline(&self) -> Option<Moment> {
        let next_poll = (!self.pending.is_empty()).then_some(Moment::START);
        #[cfg(unix)]
        let next_poll = next_poll.or(self.decoder.deadline());
        next_poll
    }

    /// All that has happened since the last poll, so that one frame can answer it all.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn poll(&mut self, now: Moment) -> Vec<TerminalEvent> {
        let raw_events: Vec<RawEvent> = self.raw_events.try_iter().take(QUEUE_LENGTH).collect();
        for raw_event in raw_events {
            match raw_event {
                #[cfg(unix)]
                RawEvent::Bytes(bytes) => self.decode(|it, out| it.handle_bytes(&bytes, now, out)),
                #[cfg(unix)]
                RawEvent::Stop => self.suspend(),
                #[cfg(unix)]
                RawEvent::Continued => self.resume(),
                RawEvent::Ready(TerminalEvent::Resized) => self.repaint(),
                RawEvent::Ready(event) => self.pending.push(event),
            }
        }
        #[cfg(unix)]
        self.decode(|decoder, out| decoder.handle_time(now, out));
        if !self.guard.is_active() {
            self.pending.push(TerminalEvent::Ended);
        }
        std::mem::take(&mut self.pending)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) {
        #[cfg(unix)]
        self.diff.set_charset(self.decoder.charset());
        let bytes = self.diff.frame(draw);
        self.write(&bytes);
    }

    pub fn set_title(&mut self, title: Option<String>) {
        let bytes = self.diff.title(title);
        self.write(&bytes);
    }

    fn write(&mut self, bytes: &[u8]) {
        let mut out = io::stdout().lock();
        if self.guard.is_active() && out.write_all(bytes).and_then(|()| out.flush()).is_err() {
            self.pending.push(TerminalEvent::Ended);
        }
    }

    pub fn execute(&mut self, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            match command {
                Command::Bell => self.write(b"\x07"),
                Command::Repaint => self.repaint(),
                Command::Suspend => self.suspend(),
                Command::Quit => self.pending.push(TerminalEvent::Ended),
                Command::Rematch => self.pending.push(TerminalEvent::Rematch),
            }
        }
    }

    /// Whether the next poll will say that it has ended.
    pub fn is_ending(&self) -> bool {
        self.pending.iter().any(|event| matches!(event, TerminalEvent::Ended))
    }

    /// Makes the next frame a whole one, at the terminal's present size.
    fn repaint(&mut self) {
        self.diff = FrameDiff::new(size());
        self.pending.insert(0, TerminalEvent::Resized);
    }

    /// Gives the terminal back to the shell, and returns when the job is continued.
    fn suspend(&mut self) {
        #[cfg(unix)]
        {
            super::guard::restore();
            super::unix::stop_job(|| self.resume());
        }
    }

    #[cfg(unix)]
    fn resume(&mut self) {
        match self.guard.activate() {
            Ok(()) => self.repaint(),
            Err(_) => self.pending.push(TerminalEvent::Ended),
        }
    }

    #[cfg(unix)]
    fn decode(&mut self, step: impl FnOnce(&mut Decoder, &mut Vec<Input>)) {
        let mut inputs = Vec::new();
        step(&mut self.decoder, &mut inputs);
        self.pending.extend(inputs.into_iter().map(TerminalEvent::Input));
    }
}

fn size() -> Size {
    crossterm::terminal::size().map_or(Size::new(80, 24), Size::from)
}
