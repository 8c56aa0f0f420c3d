//! The player's screen. This file holds its state and routes; each feature has a file beside it.

mod chrome;
mod copying;
mod cursor;
mod dialogs;
mod finale;
mod hint;
mod keys;
mod layout;
mod mouse;
mod picture;
mod placing;
mod quizzing;
#[cfg(test)]
mod tests;
mod tools;

use std::time::Duration;

use cursor::Cursor;
use dialogs::Dialog;
use finale::Finale;
use layout::Layout;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::activity_overlay::ActivityOverlay;
use super::canvas_view::CanvasView;
use super::downscale::DownscaleCache;
use super::input::{Command, Input};
use super::quiz::QuizView;
use super::screen::{Screen, ViewContext};
use super::theme::{ColorDepth, TerminalPalette};
use super::viewport::{Viewport, Zoom};
use super::widgets::announcements::{self, Announcements};
use super::widgets::lock;
use super::widgets::swatches::{Grid, Swatches};
use crate::client::{PlayerState, Session, SessionEvent, Wanted};
use crate::model::{
    AdminCommand, Area, Board, ColorIndex, Moment, Phase, Position, QuizState, Request, Template,
    earliest,
};

/// How long a remark stays on the hint line.
const TOAST_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// If this terminal also hosts: the ways in for others.
    pub hosting: Vec<String>,
    pub template: Option<Template>,
    pub bell: bool,
}

/// What can be switched on and off.
struct Modes {
    panel: bool,
    heat: bool,
    minimap: bool,
    template: bool,
    bell: bool,
}

/// A passing message for the hint line.
enum Toast {
    Good(String),
    Bad(String),
    /// Says how long is left, for as long as there is any.
    Locked,
}

pub struct PlayScreen {
    hosting: Vec<String>,
    modes: Modes,
    area: Rect,
    layout: Option<Layout>,
    colors: TerminalPalette,
    canvas_view: CanvasView,
    minimap: DownscaleCache,
    activity_overlay: ActivityOverlay,
    cursor: Cursor,
    color: ColorIndex,
    turn: placing::Turn,
    copy: copying::TemplateOverlay,
    /// While the host's tools are out.
    tools: Option<tools::Selection>,
    admin_commands: Vec<AdminCommand>,
    contest: quizzing::Contest,
    finale: Finale,
    dialog: Option<Dialog>,
    toast: Option<(Toast, Moment)>,
    commands: Vec<Command>,
}

impl PlayScreen {
    pub fn new(options: Options, depth: ColorDepth, area: Rect, view: ViewContext) -> Self {
        let (Board { size, palette, .. }, Options { hosting, template, bell }) =
            (view.board, options);
        let start = template.as_ref().map_or(size.center(), |template| template.area().center());
        let mut play_screen = Self {
            hosting,
            modes: Modes { panel: false, heat: false, minimap: true, template: true, bell },
            area,
            layout: None,
            colors: TerminalPalette::new(palette, depth),
            canvas_view: CanvasView::new(Viewport::new(*size, Rect::ZERO, Zoom::NORMAL)),
            minimap: DownscaleCache::default(),
            activity_overlay: ActivityOverlay::default(),
            cursor: Cursor::new(start),
            color: palette.first_choice(),
            turn: placing::Turn::default(),
            copy: copying::TemplateOverlay::new(template),
            tools: None,
            admin_commands: Vec::new(),
            contest: quizzing::Contest::default(),
            finale: Finale::default(),
            dialog: None,
            toast: None,
            commands: Vec::new(),
        };
        play_screen.canvas_view.viewport.center_on(start);
        play_screen.fit_to(view);
        play_screen
    }

    /// Follows the terminal's size, and the canvas's size and palette.
    fn fit_to(&mut self, view: ViewContext) {
        let Board { size, palette, conditions, .. } = view.board;
        if self.colors.follow(palette) {
            self.choose(palette.first_choice());
            self.copy = copying::TemplateOverlay::new(None);
        }
        if !size.contains(self.cursor.position()) {
            self.cursor.move_to(size.center());
        }
        let announcement_rows = Announcements::new(conditions, self.area, view.now).rows();
        self.contest.follow(view);
        let quiz_rows =
            self.contest.quiz(view).map_or(0, |quiz| QuizView::rows(quiz, self.area.width));
        self.layout =
            Layout::new(self.area, self.grid(), self.modes.panel, announcement_rows, quiz_rows);
        self.canvas_view.viewport.reshape(*size, self.layout.unwrap_or_default().canvas_area);
        self.copy.follow(view);
        self.finale.follow(view);
        self.tools.take_if(|_| !view.session.is_host());
    }

    fn choose(&mut self, color: ColorIndex) {
        self.color = color;
        self.cursor.disarm();
    }

    /// Takes the cursor to a pixel and holds it there, close enough to see it.
    fn jump(&mut self, position: Position, view: ViewContext) {
        let viewport = &mut self.canvas_view.viewport;
        if !viewport.zoom().is_exact() {
            viewport.set_zoom(Zoom::NORMAL, position);
        }
        if viewport.cells_of(position).is_none() {
            viewport.center_on(position);
        }
        self.cursor.jump(position, view.now);
        self.toast = None;
    }

    /// Quitting or suspending a host takes the canvas from everyone, so that asks first.
    fn command(&mut self, command: Command, view: ViewContext) {
        if command != Command::Repaint && !self.hosting.is_empty() && dialogs::others(view) > 0 {
            self.open(Dialog::Leave(command));
        } else {
            self.commands.push(command);
        }
    }

    fn toast(&mut self, toast: Toast, view: ViewContext) {
        self.toast = Some((toast, view.now + TOAST_TIME));
    }

    fn grid(&self) -> Grid {
        Grid::new(self.colors.palette().len())
    }

    fn swatches(&self, layout: Layout) -> Swatches {
        Swatches { grid: self.grid(), area: layout.swatches, chosen: self.color }
    }
}

impl Screen for PlayScreen {
    fn handle_resize(&mut self, area: Rect, view: ViewContext) {
        self.area = area;
        self.fit_to(view);
        self.canvas_view.viewport.reveal(self.cursor.position());
    }

    fn handle_input(&mut self, input: Input, view: ViewContext) {
        self.fit_to(view);
        match input {
            _ if self.handle_quiz_input(input, view) => {}
            Input::Key(key) => self.handle_key(key, view),
            Input::Mouse(action, cell) => self.handle_mouse(action, cell, view),
        }
    }

    fn handle_event(&mut self, event: &SessionEvent, view: ViewContext) {
        self.canvas_view.downscaled.handle_event(event);
        self.minimap.handle_event(event);
        self.copy.handle_event(event, view);
        match event {
            SessionEvent::Pixel(pixel) => {
                self.activity_overlay.handle_pixel(
                    pixel.position,
                    self.turn.is_own(*pixel),
                    view.now,
                );
            }
            SessionEvent::Heat(heat) => self.activity_overlay.handle_heat(heat, view.now),
            SessionEvent::AdminAnswered(outcome) => self.handle_obeyed(outcome, view),
            SessionEvent::Answered(request, outcome) => self.handle_answer(*request, outcome, view),
            _ => {}
        }
    }

    fn apply(&mut self, session: &mut Session, now: Moment) -> Vec<Command> {
        if let Some(request) = self.turn.take_request() {
            session.request(request);
        }
        self.admin_commands.drain(..).for_each(|command| session.admin(command));
        self.contest.apply(session);
        let is_lobby = session.quiz().is_some_and(|quiz| quiz.phase == Phase::Lobby);
        let lock = session.lock(now);
        if self.turn.has_unlocked(lock) && self.modes.bell {
            self.commands.push(Command::Bell);
        }
        let (first, last) = self.canvas_view.viewport.corners();
        let placing = session.player().and_then(PlayerState::pending).and_then(Request::pixel);
        session.set_wanted(Wanted {
            areas: [Area::spanning(first, last)].into_iter().chain(self.copy.area()).collect(),
            intent: self.cursor.intent(lock.is_some(), now).or(placing.map(|pixel| pixel.position)),
            author_of: Some(self.cursor.position()),
            activity: self.modes.panel || self.finale == Finale::Showing || is_lobby,
            heat: self.modes.heat,
        });
        std::mem::take(&mut self.commands)
    }

    fn draw(&mut self, view: ViewContext, buffer: &mut Buffer) {
        self.fit_to(view);
        if !view.session.quiz().is_some_and(QuizState::is_standalone) {
            self.draw_screen(view, buffer);
        }
        self.draw_quiz(view, buffer);
        self.draw_dialog(view, buffer);
    }

    fn deadline(&self, view: ViewContext) -> Option<Moment> {
        let ViewContext { session, board, now, .. } = view;
        earliest([
            self.cursor.deadline(now),
            QuizView::deadline(view),
            self.turn.undo_ends(now),
            announcements::next_second(board.conditions.time_left(now), now),
            self.activity_overlay.deadline(self.modes.heat, now),
            self.toast.as_ref().map(|(_, until)| *until).filter(|&until| until > now),
            session
                .player()
                .and_then(|player| lock::next_change(player.turns(), board.settings.pace, now)),
        ])
    }
}
