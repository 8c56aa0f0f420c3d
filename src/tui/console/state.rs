//! What the console's parts share, and what they borrow.

use std::time::Duration;

use ratatui::style::Color;

use super::layout::{Layout, Pane};
use super::panes::{CanvasPane, LogPane, PeoplePane, TeamsPane};
use super::prompt::Prompt;
use super::requests::Requests;
use super::steps::Steps;
use crate::model::{AdminCommand, Board, Moment, SetUp, limits, text};
use crate::tui::input::Command;
use crate::tui::screen::{Surface, ViewContext};
use crate::tui::theme::{self, ColorDepth, TerminalPalette};
use crate::tui::timeline::Overlay;

const TOAST_TIME: Duration = Duration::from_secs(10);

/// Where a console is, which decides what closing it means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// In the process of the server that it has started.
    OwnServer,
    Attached,
    /// Over the playing screen.
    InGame,
}

impl Place {
    pub fn is_in_game(self) -> bool {
        self == Self::InGame
    }
}

/// A passing message. The next key ends it.
pub struct Toast {
    pub text: String,
    pub color: Color,
    pub until: Moment,
}

pub struct State {
    pub place: Place,
    pub surface: Surface,
    pub layout: Layout,
    pub focus: Pane,
    pub colors: TerminalPalette,
    pub teams: TeamsPane,
    pub people: PeoplePane,
    pub canvas: CanvasPane,
    pub log: LogPane,
    /// It stays empty for a moderator.
    pub set_up: SetUp,
    pub steps: Steps,
    /// While there is one, it takes all input.
    pub prompt: Option<Prompt>,
    /// While it is open, it has the screen and the input.
    pub timeline: Overlay,
    pub toast: Option<Toast>,
    pub requests: Requests,
    pub terminal_commands: Vec<Command>,
    pub is_closed: bool,
}

impl State {
    pub fn new(place: Place, depth: ColorDepth, surface: Surface, board: &Board) -> Self {
        Self {
            place,
            surface,
            layout: Layout::default(),
            focus: Pane::People,
            colors: TerminalPalette::new(&board.palette, depth),
            teams: TeamsPane::default(),
            people: PeoplePane::default(),
            canvas: CanvasPane::new(board.size),
            log: LogPane::default(),
            set_up: SetUp::default(),
            steps: Steps::default(),
            prompt: None,
            timeline: Overlay::default(),
            toast: None,
            requests: Requests::default(),
            terminal_commands: Vec::new(),
            is_closed: false,
        }
    }

    /// Catches up with the session, before each input and each frame.
    pub fn update(&mut self, view: ViewContext) {
        self.colors.update(&view.board.palette);
        self.layout = Layout::new(self.surface.area, view.board.teams.len(), self.focus);
        self.canvas.fit(view.board.size, self.layout.of(Pane::Canvas), self.surface.resolution);
        self.steps.update(view);
        if self.prompt.is_none() {
            self.canvas.end_preview();
        }
    }
}

pub struct Context<'a> {
    pub state: &'a mut State,
    pub view: ViewContext<'a>,
}

impl Context<'_> {
    pub fn is_host(&self) -> bool {
        self.view.session.host.is_unlocked()
    }

    pub fn send(&mut self, command: AdminCommand) {
        self.state.requests.commands.push(command);
    }

    pub fn open(&mut self, prompt: Prompt) {
        self.state.prompt = Some(prompt);
    }

    pub fn hint(&mut self, text: &str) {
        self.toast(text, theme::MUTED);
    }

    pub fn complain(&mut self, problem: &str) {
        self.toast(problem, theme::DANGER);
    }

    pub fn toast(&mut self, text: &str, color: Color) {
        let text = text::capitalized(&text::clean(text, limits::MESSAGE_COLUMNS));
        self.state.toast = Some(Toast { text, color, until: self.view.now + TOAST_TIME });
    }
}
