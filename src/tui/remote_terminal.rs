//! The playing screen for an SSH guest's terminal, which is reached only through bytes.

use std::collections::VecDeque;

use ratatui::layout::Size;

use super::display::{self, Display, DisplayEvent, DisplayOptions, InputKind, WindowSize};
use super::frame_diff::{RESTORE_TITLE, SAVE_TITLE};
use super::input::Command;
use super::play::{Memory, Options, PlayScreen};
use super::screen::{Screen, ViewContext};
use crate::client::{Session, SessionEvent};
use crate::model::{BuzzRound, Moment, earliest, limits};

/// The alternate screen, no wrapping, no cursor, bracketed paste, and all mouse reports in SGR form.
const SET_UP: &str =
    "\x1b[?1049h\x1b[?7l\x1b[?25l\x1b[?2004h\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h";

pub struct RemoteTerminal {
    play_screen: PlayScreen,
    display: Display,
    window: WindowSize,
    /// Whether the next frame is a whole one. It waits, so that a flood of resizes costs one.
    must_repaint: bool,
    events: VecDeque<DisplayEvent>,
    echo: Option<BuzzRound>,
    is_set_up: bool,
    has_quit: bool,
}

impl RemoteTerminal {
    pub fn new(
        window: WindowSize,
        options: DisplayOptions,
        memory: Memory,
        view: ViewContext,
    ) -> Self {
        let display = Display::new(window, options.graphics, InputKind::Bytes);
        let play_options = Options { is_remote: true, memory, ..Options::default() };
        Self {
            play_screen: PlayScreen::new(play_options, options.depth, display.surface(), view),
            display,
            window,
            must_repaint: false,
            events: VecDeque::new(),
            echo: None,
            is_set_up: false,
            has_quit: false,
        }
    }

    /// Limits the size that a guest reports. A terminal that does not know its size reports 0.
    pub fn window((columns, rows): (u32, u32), (width, height): (u32, u32)) -> WindowSize {
        let side = |given: u32, usual: u16, most: u16| {
            if given == 0 { usual } else { given.min(most.into()) as u16 }
        };
        let cells = Size::new(
            side(columns, 80, limits::SSH_WINDOW.0),
            side(rows, 24, limits::SSH_WINDOW.1),
        );
        let dots = |dots: u32, given: u32, kept: u16| {
            dots.checked_div(given)
                .map_or(0, |cell| kept.saturating_mul(cell.try_into().unwrap_or(0)))
        };
        WindowSize {
            cells,
            dots: Size::new(dots(width, columns, cells.width), dots(height, rows, cells.height)),
        }
    }

    /// What undoes the set-up. It clears the picture too, for terminals with no alternate screen.
    pub fn restore(&self) -> String {
        if !self.is_set_up {
            return String::new();
        }
        let pictures = if self.display.uses_kitty() { display::DELETE_PICTURES } else { "" };
        format!(
            "{pictures}{}\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?2004l{RESTORE_TITLE}\
             \x1b[0m\x1b[2J\x1b[H\x1b[?25h\x1b[?7h\x1b[?1049l",
            display::GRAPHICS_MODES_OFF
        )
    }

    /// Whether the terminal has yet to answer a query for its device attributes.
    pub fn awaits_attributes(&self) -> bool {
        self.is_set_up && self.display.awaits_attributes()
    }

    pub fn memory(&self) -> Memory {
        self.play_screen.memory()
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Whether [`RemoteTerminal::step`] has input to work off. No more should be given until it has none.
    pub fn is_busy(&self) -> bool {
        !self.events.is_empty() && !self.has_quit
    }

    pub fn handle_bytes(&mut self, bytes: &[u8], session: &mut Session, now: Moment) {
        self.display.handle_bytes(bytes, now);
        for event in self.display.poll_events() {
            match event {
                DisplayEvent::Pong => {
                    self.echo.take().into_iter().for_each(|round| session.echo(round))
                }
                _ => self.events.push_back(event),
            }
        }
    }

    pub fn handle_resize(&mut self, window: WindowSize) {
        (self.window, self.must_repaint) = (window, true);
    }

    pub fn handle_event(&mut self, event: &SessionEvent, view: ViewContext) {
        if let SessionEvent::EchoWanted(round) = event {
            self.echo = Some(*round);
            self.display.ping();
        }
        self.play_screen.handle_event(event, view);
    }

    /// Handles one input, if there is one.
    pub fn step(&mut self, view: ViewContext) {
        self.display.handle_time(view.now);
        self.events.extend(self.display.poll_events());
        if let Some(DisplayEvent::Input(input)) = self.events.pop_front() {
            self.follow_display(view);
            self.play_screen.handle_input(input, view);
        }
    }

    /// Sends the screen's requests and executes its commands. Call it after each step and frame.
    pub fn send_queued(&mut self, session: &mut Session, now: Moment) {
        for command in self.play_screen.send_queued(session, now) {
            match command {
                Command::Bell => self.display.signal("\x07"),
                Command::Repaint => self.must_repaint = true,
                Command::Quit => self.has_quit = true,
                Command::Suspend | Command::Rematch => {}
            }
        }
    }

    pub fn frame(&mut self, view: ViewContext) -> Vec<u8> {
        if std::mem::take(&mut self.must_repaint) {
            self.display.repaint(self.window);
        }
        self.follow_display(view);
        let (screen, was_set_up) =
            (&mut self.play_screen, std::mem::replace(&mut self.is_set_up, true));
        let frame = self
            .display
            .frame(view.now, screen.window_title(view), |buffer| screen.draw(view, buffer));
        if was_set_up { frame } else { [SET_UP.as_bytes(), SAVE_TITLE.as_bytes(), &frame].concat() }
    }

    pub fn deadline(&mut self, view: ViewContext) -> Option<Moment> {
        let display = &self.display;
        earliest([
            display.input_deadline(),
            display.frame_deadline(view.now),
            self.play_screen.deadline(view),
        ])
    }

    fn follow_display(&mut self, view: ViewContext) {
        if self.play_screen.surface() != self.display.surface() {
            self.play_screen.handle_resize(self.display.surface(), view);
        }
    }
}
