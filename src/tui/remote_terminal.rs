//! The playing screen for an SSH guest's terminal, which is reached only through bytes.

use std::collections::VecDeque;

use ratatui::layout::Size;

use super::charset;
use super::decoder::Decoder;
use super::frame_diff::{FrameDiff, RESTORE_TITLE, SAVE_TITLE};
use super::input::{Command, Input};
use super::play::{Options, PlayScreen};
use super::screen::{Screen, ViewContext};
use super::theme::ColorDepth;
use crate::client::{Session, SessionEvent};
use crate::model::{BuzzRound, Moment, earliest, limits};

/// The alternate screen, no wrapping, no cursor, bracketed paste, and all mouse reports in SGR form.
const SET_UP: &[u8] =
    b"\x1b[?1049h\x1b[?7l\x1b[?25l\x1b[?2004h\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h";
/// A terminal answers this question at once, which times the whole way to the player and back.
const STATUS_QUERY: &[u8] = b"\x1b[5n";
const STATUS_REPLY: &[u8] = b"\x1b[0n";

pub struct RemoteTerminal {
    play_screen: PlayScreen,
    diff: FrameDiff,
    /// If set, the next frame is a full repaint at this size.
    repaint: Option<Size>,
    decoder: Decoder,
    inputs: VecDeque<Input>,
    echo: Option<BuzzRound>,
    /// Control sequences that go out ahead of the next frame.
    signals: Vec<u8>,
    has_quit: bool,
}

impl RemoteTerminal {
    /// Undoes the set-up. It clears the picture too, for terminals with no alternate screen.
    pub fn restore() -> String {
        format!(
            "\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?2004l{RESTORE_TITLE}\
             \x1b[0m\x1b[2J\x1b[H\x1b[?25h\x1b[?7h\x1b[?1049l"
        )
    }

    pub fn new(size: (u32, u32), depth: ColorDepth, view: ViewContext) -> Self {
        let diff = FrameDiff::new(bounded(size));
        let options = Options { is_remote: true, ..Options::default() };
        Self {
            play_screen: PlayScreen::new(options, depth, diff.area(), view),
            diff,
            repaint: None,
            decoder: Decoder::default(),
            inputs: VecDeque::new(),
            echo: None,
            signals: [SET_UP, SAVE_TITLE.as_bytes(), charset::PROBE].concat(),
            has_quit: false,
        }
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Whether [`RemoteTerminal::step`] has input to work off. No more should be given until it has none.
    pub fn is_busy(&self) -> bool {
        !self.inputs.is_empty() && !self.has_quit
    }

    pub fn handle_bytes(&mut self, bytes: &[u8], session: &mut Session, now: Moment) {
        if let Some(round) =
            self.echo.take_if(|_| memchr::memmem::find(bytes, STATUS_REPLY).is_some())
        {
            session.echo(round);
        }
        let mut inputs = Vec::new();
        self.decoder.handle_bytes(bytes, now, &mut inputs);
        self.inputs.extend(inputs);
    }

    pub fn handle_resize(&mut self, size: (u32, u32)) {
        self.repaint = Some(bounded(size));
    }

    pub fn handle_event(&mut self, event: &SessionEvent, view: ViewContext) {
        if let SessionEvent::EchoWanted(round) = event {
            self.echo = Some(*round);
            self.signal(STATUS_QUERY);
        }
        self.play_screen.handle_event(event, view);
    }

    /// Handles one input, if there is one.
    pub fn step(&mut self, view: ViewContext) {
        let mut timed_out = Vec::new();
        self.decoder.handle_time(view.now, &mut timed_out);
        self.inputs.extend(timed_out);
        if let Some(input) = self.inputs.pop_front() {
            self.play_screen.handle_input(input, view);
        }
    }

    /// Sends the screen's requests and executes its commands. Call it after each step and frame.
    pub fn send_queued(&mut self, session: &mut Session, now: Moment) {
        for command in self.play_screen.send_queued(session, now) {
            match command {
                Command::Bell => self.signal(b"\x07"),
                Command::Repaint => _ = self.repaint.get_or_insert(self.diff.area().as_size()),
                Command::Quit => self.has_quit = true,
                Command::Suspend | Command::Rematch => {}
            }
        }
    }

    pub fn frame(&mut self, view: ViewContext) -> Vec<u8> {
        if let Some(size) = self.repaint.take() {
            self.diff = FrameDiff::new(size);
            self.play_screen.handle_resize(self.diff.area(), view);
        }
        self.diff.set_charset(self.decoder.charset());
        [
            std::mem::take(&mut self.signals),
            self.diff.frame(|buffer| self.play_screen.draw(view, buffer)),
            self.diff.title(self.play_screen.window_title(view)),
        ]
        .concat()
    }

    pub fn deadline(&mut self, view: ViewContext) -> Option<Moment> {
        earliest([self.decoder.deadline(), self.play_screen.deadline(view)])
    }

    /// Queues a signal unless it is queued already, so that a stalled terminal cannot grow the queue.
    fn signal(&mut self, signal: &[u8]) {
        if memchr::memmem::find(&self.signals, signal).is_none() {
            self.signals.extend(signal);
        }
    }
}

/// Limits the size that a guest reports. A terminal that does not know its size reports 0.
fn bounded((columns, rows): (u32, u32)) -> Size {
    let side = |given: u32, usual: u16, most: u16| {
        if given == 0 { usual } else { given.min(most.into()) as u16 }
    };
    Size::new(side(columns, 80, limits::SSH_WINDOW.0), side(rows, 24, limits::SSH_WINDOW.1))
}
