//! The player's screen. This file holds its state and routes; each feature has a file beside it.

mod aim;
mod chrome;
mod copying;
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

use aim::Aim;
use dialogs::Dialog;
use finale::Finale;
use layout::Layout;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::bustle::Bustle;
use super::face::{Face, Scene};
use super::input::{Command, Input};
use super::lens::Lens;
use super::overview::Overview;
use super::quiz::Studio;
use super::theme::{ColorDepth, Paints};
use super::viewport::{Viewport, Zoom};
use super::widgets::bulletin::{self, Bulletin};
use super::widgets::lock;
use super::widgets::swatches::{Grid, Swatches};
use crate::client::{PlayerState, Request, Session, SessionEvent, Wanted};
use crate::model::{
    AdminCommand, Area, Board, ColorIndex, Moment, Phase, Position, QuizState, Template, earliest,
};

/// How long a remark stays on the hint line.
const REMARK_TIME: Duration = Duration::from_secs(3);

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
enum Remark {
    Good(String),
    Bad(String),
    /// Says how long is left, for as long as there is any.
    Locked,
}

pub struct Interface {
    hosting: Vec<String>,
    modes: Modes,
    area: Rect,
    layout: Option<Layout>,
    paints: Paints,
    lens: Lens,
    minimap: Overview,
    bustle: Bustle,
    aim: Aim,
    color: ColorIndex,
    turn: placing::Turn,
    copy: copying::Copy,
    /// While the host's tools are out.
    tools: Option<tools::Selection>,
    orders: Vec<AdminCommand>,
    contest: quizzing::Contest,
    finale: Finale,
    dialog: Option<Dialog>,
    remark: Option<(Remark, Moment)>,
    commands: Vec<Command>,
}

impl Interface {
    pub fn new(options: Options, depth: ColorDepth, area: Rect, scene: Scene) -> Self {
        let (Board { size, palette, .. }, Options { hosting, template, bell }) =
            (scene.board, options);
        let start = template.as_ref().map_or(size.center(), |template| template.area().center());
        let mut interface = Self {
            hosting,
            modes: Modes { panel: false, heat: false, minimap: true, template: true, bell },
            area,
            layout: None,
            paints: Paints::new(palette, depth),
            lens: Lens::new(Viewport::new(*size, Rect::ZERO, Zoom::NORMAL)),
            minimap: Overview::default(),
            bustle: Bustle::default(),
            aim: Aim::new(start),
            color: palette.first_choice(),
            turn: placing::Turn::default(),
            copy: copying::Copy::new(template),
            tools: None,
            orders: Vec::new(),
            contest: quizzing::Contest::default(),
            finale: Finale::default(),
            dialog: None,
            remark: None,
            commands: Vec::new(),
        };
        interface.lens.view.center_on(start);
        interface.fit_to(scene);
        interface
    }

    /// Follows the terminal's size, and the canvas's size and palette.
    fn fit_to(&mut self, scene: Scene) {
        let Board { size, palette, conditions, .. } = scene.board;
        if self.paints.follow(palette) {
            self.choose(palette.first_choice());
            self.copy = copying::Copy::new(None);
        }
        if !size.contains(self.aim.cursor()) {
            self.aim.move_to(size.center());
        }
        let bulletin_rows = Bulletin::new(conditions, self.area, scene.now).rows();
        self.contest.follow(scene);
        let quiz_rows =
            self.contest.show(scene).map_or(0, |show| Studio::rows(show, self.area.width));
        self.layout =
            Layout::new(self.area, self.grid(), self.modes.panel, bulletin_rows, quiz_rows);
        self.lens.view.reshape(*size, self.layout.unwrap_or_default().stage);
        self.copy.follow(scene);
        self.finale.follow(scene);
        self.tools.take_if(|_| !scene.session.is_host());
    }

    fn choose(&mut self, color: ColorIndex) {
        self.color = color;
        self.aim.disarm();
    }

    /// Takes the cursor to a pixel and holds it there, close enough to see it.
    fn jump(&mut self, position: Position, scene: Scene) {
        let view = &mut self.lens.view;
        if !view.zoom().is_exact() {
            view.set_zoom(Zoom::NORMAL, position);
        }
        if view.cells_of(position).is_none() {
            view.center_on(position);
        }
        self.aim.jump(position, scene.now);
        self.remark = None;
    }

    /// Quitting or suspending a host takes the canvas from everyone, so that asks first.
    fn command(&mut self, command: Command, scene: Scene) {
        if command != Command::Repaint && !self.hosting.is_empty() && dialogs::others(scene) > 0 {
            self.open(Dialog::Leave(command));
        } else {
            self.commands.push(command);
        }
    }

    fn remark(&mut self, remark: Remark, scene: Scene) {
        self.remark = Some((remark, scene.now + REMARK_TIME));
    }

    fn grid(&self) -> Grid {
        Grid::new(self.paints.palette().len())
    }

    fn swatches(&self, layout: Layout) -> Swatches {
        Swatches { grid: self.grid(), area: layout.swatches, chosen: self.color }
    }
}

impl Face for Interface {
    fn handle_resize(&mut self, area: Rect, scene: Scene) {
        self.area = area;
        self.fit_to(scene);
        self.lens.view.reveal(self.aim.cursor());
    }

    fn handle_input(&mut self, input: Input, scene: Scene) {
        self.fit_to(scene);
        match input {
            _ if self.handle_quiz_input(input, scene) => {}
            Input::Key(key) => self.handle_key(key, scene),
            Input::Mouse(action, cell) => self.handle_mouse(action, cell, scene),
        }
    }

    fn handle_event(&mut self, notice: &SessionEvent, scene: Scene) {
        self.lens.overview.handle_event(notice);
        self.minimap.handle_event(notice);
        self.copy.handle_event(notice, scene);
        match notice {
            SessionEvent::Pixel(pixel) => {
                self.bustle.handle_pixel(pixel.position, self.turn.is_own(*pixel), scene.now);
            }
            SessionEvent::Heat(heat) => self.bustle.handle_heat(heat, scene.now),
            SessionEvent::AdminAnswered(outcome) => self.handle_obeyed(outcome, scene),
            SessionEvent::Answered(request, outcome) => {
                self.handle_answer(*request, outcome, scene)
            }
            _ => {}
        }
    }

    fn carry_out(&mut self, session: &mut Session, now: Moment) -> Vec<Command> {
        if let Some(request) = self.turn.take_request() {
            session.request(request);
        }
        self.orders.drain(..).for_each(|order| session.admin(order));
        self.contest.carry_out(session);
        let is_lobby = session.quiz().is_some_and(|show| show.phase == Phase::Lobby);
        let lock = session.lock(now);
        if self.turn.has_unlocked(lock) && self.modes.bell {
            self.commands.push(Command::Bell);
        }
        let (first, last) = self.lens.view.corners();
        let placing = session.player().and_then(PlayerState::pending).and_then(Request::pixel);
        session.set_wanted(Wanted {
            areas: [Area::spanning(first, last)].into_iter().chain(self.copy.area()).collect(),
            intent: self.aim.intent(lock.is_some(), now).or(placing.map(|pixel| pixel.position)),
            author_of: Some(self.aim.cursor()),
            activity: self.modes.panel || self.finale == Finale::Showing || is_lobby,
            heat: self.modes.heat,
        });
        std::mem::take(&mut self.commands)
    }

    fn draw(&mut self, scene: Scene, buffer: &mut Buffer) {
        self.fit_to(scene);
        if !scene.session.quiz().is_some_and(QuizState::is_standalone) {
            self.draw_screen(scene, buffer);
        }
        self.draw_quiz(scene, buffer);
        self.draw_dialog(scene, buffer);
    }

    fn deadline(&self, scene: Scene) -> Option<Moment> {
        let Scene { session, board, now, .. } = scene;
        earliest([
            self.aim.deadline(now),
            Studio::deadline(scene),
            self.turn.undo_ends(now),
            bulletin::next_second(board.conditions.time_left(now), now),
            self.bustle.deadline(self.modes.heat, now),
            self.remark.as_ref().map(|(_, until)| *until).filter(|&until| until > now),
            session
                .player()
                .and_then(|seat| lock::next_change(seat.turns(), board.settings.pace, now)),
        ])
    }
}
