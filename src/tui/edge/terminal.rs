//! This process's terminal, as a source of events and a place to draw.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::Receiver;
use std::thread;

use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use super::events::{EventSender, QUEUE_LENGTH, RawEvent, TerminalEvent};
use super::guard::TerminalGuard;
use crate::error::{Context, Error, Result};
use crate::model::Moment;
#[cfg(any(not(unix), test))]
use crate::tui::decoder::Decoded;
use crate::tui::display::{Display, DisplayEvent, GraphicsChoice, InputKind, WindowSize};
use crate::tui::input::Command;
use crate::tui::scene::Picture;
use crate::tui::screen::Surface;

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
    display: Display,
    sender: EventSender,
    raw_events: Receiver<RawEvent>,
    /// Events that the next poll returns.
    pending: Vec<TerminalEvent>,
}

impl Terminal {
    /// `wake` is called from another thread whenever there is something to poll.
    pub fn open(graphics: GraphicsChoice, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let (sender, raw_events) = EventSender::channel(wake);
        let input_kind = if cfg!(unix) { InputKind::Bytes } else { InputKind::Console };
        let display = Display::new(size(), graphics, input_kind);
        let open = || -> io::Result<TerminalGuard> {
            #[cfg(unix)]
            super::unix::watch_signals(sender.clone())?;
            let guard = TerminalGuard::new()?;
            #[cfg(unix)]
            super::unix::watch_input(sender.clone())?;
            #[cfg(unix)]
            if display.awaits_attributes() {
                super::late_input::expect_answer();
            }
            #[cfg(not(unix))]
            super::console::watch(sender.clone())?;
            Ok(guard)
        };
        Ok(Self {
            guard: open().or_failed("cannot set up the terminal")?,
            display,
            sender,
            raw_events,
            pending: Vec::new(),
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

    pub fn surface(&self) -> Surface {
        self.display.surface()
    }

    /// When to poll again if nothing wakes the caller.
    pub fn deadline(&self) -> Option<Moment> {
        (!self.pending.is_empty()).then_some(Moment::START).or(self.display.input_deadline())
    }

    /// When to draw again, though the screen has not changed.
    pub fn frame_deadline(&self, now: Moment) -> Option<Moment> {
        self.display.frame_deadline(now)
    }

    /// All that has happened since the last poll, so that one frame can answer it all.
    pub fn poll(&mut self, now: Moment) -> Vec<TerminalEvent> {
        let raw_events: Vec<RawEvent> = self.raw_events.try_iter().take(QUEUE_LENGTH).collect();
        for raw_event in raw_events {
            match raw_event {
                #[cfg(unix)]
                RawEvent::Bytes(bytes) => self.display.handle_bytes(&bytes, now),
                #[cfg(unix)]
                RawEvent::Stop => self.suspend(),
                #[cfg(unix)]
                RawEvent::Continued => self.resume(),
                #[cfg(any(not(unix), test))]
                RawEvent::Answers(answers) => {
                    self.display
                        .handle_decoded(answers.into_iter().map(Decoded::Reply).collect(), now);
                }
                RawEvent::Ready(TerminalEvent::Resized) => self.repaint(),
                RawEvent::Ready(event) => self.pending.push(event),
            }
            self.take_display_events();
        }
        self.display.handle_time(now);
        self.take_display_events();
        if !self.guard.is_active() {
            self.pending.push(TerminalEvent::Ended);
        }
        std::mem::take(&mut self.pending)
    }

    /// A `title` of `None` leaves the window's alone.
    pub fn draw<'a>(
        &mut self,
        now: Moment,
        title: Option<String>,
        draw: impl FnOnce(&mut Buffer) -> Option<Picture<'a>>,
    ) {
        // The screen has yet to hear of the new size.
        if self.pending.iter().any(|event| matches!(event, TerminalEvent::Resized)) {
            return;
        }
        if self.display.uses_kitty() {
            self.guard.handle_pictures();
        }
        let bytes = self.display.frame(now, title, draw);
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
        self.display.repaint(size());
        self.take_display_events();
    }

    /// Gives the terminal back to the shell, and returns when the job is continued.
    fn suspend(&mut self) {
        #[cfg(unix)]
        {
            super::guard::restore();
            self.display.forget_queries();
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

    fn take_display_events(&mut self) {
        self.pending.extend(self.display.poll_events().into_iter().filter_map(
            |event| match event {
                DisplayEvent::Input(input) => Some(TerminalEvent::Input(input)),
                DisplayEvent::Resized => Some(TerminalEvent::Resized),
                DisplayEvent::Pong => None,
            },
        ));
    }
}

fn size() -> WindowSize {
    let dots = crossterm::terminal::window_size().map(|it| Size::new(it.width, it.height));
    let cells = crossterm::terminal::size().map_or(Size::new(80, 24), Size::from);
    WindowSize { cells, dots: dots.unwrap_or_default() }
}
