//! The player's screen. This file holds its state and routes; keys, mouse and drawing have their own.

mod aim;
mod dialogs;
mod draw;
mod hint;
mod keys;
mod layout;
mod mouse;
#[cfg(test)]
mod tests;

use std::time::Duration;

use aim::Aim;
use dialogs::Dialog;
use layout::Layout;
use ratatui::layout::Rect;

use super::input::{Command, Input};
use super::lens::Lens;
use super::theme::{ColorDepth, Paints};
use super::viewport::{Viewport, Zoom};
use super::widgets::lock;
use super::widgets::swatches::{Grid, Swatches};
use crate::client::{Notice, Session};
use crate::model::{Board, Canvas, ColorIndex, Moment, Pixel, earliest};

/// How long a remark stays on the hint line.
const REMARK_TIME: Duration = Duration::from_secs(3);

/// What the interface shows, borrowed for one call.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub session: &'a Session,
    pub board: &'a Board,
    pub canvas: Option<&'a Canvas>,
    pub now: Moment,
}

impl<'a> Scene<'a> {
    /// `None` until the session has been welcomed.
    pub fn of(session: &'a Session, now: Moment) -> Option<Self> {
        Some(Self { session, board: session.board()?, canvas: session.canvas(), now })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// If this terminal also hosts: how others join.
    pub hosting: Option<String>,
}

/// A passing message for the hint line.
enum Remark {
    Good(String),
    Bad(String),
    /// Says how long is left, for as long as there is any.
    Locked,
}

pub struct Interface {
    options: Options,
    area: Rect,
    layout: Option<Layout>,
    paints: Paints,
    lens: Lens,
    aim: Aim,
    color: ColorIndex,
    dialog: Option<Dialog>,
    remark: Option<(Remark, Moment)>,
    to_place: Option<Pixel>,
    commands: Vec<Command>,
}

impl Interface {
    pub fn new(options: Options, depth: ColorDepth, area: Rect, scene: Scene) -> Self {
        let Board { size, palette, .. } = scene.board;
        let mut interface = Self {
            options,
            area,
            layout: None,
            paints: Paints::new(palette, depth),
            lens: Lens::new(Viewport::new(*size, Rect::ZERO, Zoom::NORMAL)),
            aim: Aim::new(size.center()),
            color: palette.first_choice(),
            dialog: None,
            remark: None,
            to_place: None,
            commands: Vec::new(),
        };
        interface.fit_to(scene);
        interface
    }

    pub fn handle_resize(&mut self, area: Rect, scene: Scene) {
        self.area = area;
        self.fit_to(scene);
        self.lens.view.reveal(self.aim.cursor());
    }

    pub fn handle_input(&mut self, input: Input, scene: Scene) {
        self.fit_to(scene);
        match input {
            Input::Key(key) => self.handle_key(key, scene),
            Input::Mouse(action, cell) => self.handle_mouse(action, cell, scene),
        }
    }

    pub fn handle_notice(&mut self, notice: &Notice, scene: Scene) {
        match notice {
            Notice::Pixel(pixel) => self.lens.overview.forget(pixel.position),
            Notice::Reloaded => self.lens.overview.forget_all(),
            Notice::Answered(pixel, outcome) => {
                self.remark(hint::on_answer(*pixel, outcome, scene), scene)
            }
            Notice::Inspected(_) | Notice::Lost(_) => {}
        }
    }

    /// Passes on what is for the server, and returns what is for the terminal. Call it after each
    /// input, since the next one may depend on it.
    pub fn carry_out(&mut self, session: &mut Session) -> Vec<Command> {
        if let Some(pixel) = self.to_place.take() {
            session.place(pixel);
        }
        std::mem::take(&mut self.commands)
    }

    /// When the screen changes next if nothing happens.
    pub fn deadline(&self, scene: Scene) -> Option<Moment> {
        let Scene { session, board, now, .. } = scene;
        earliest([
            self.aim.deadline(now),
            self.remark.as_ref().map(|(_, until)| *until).filter(|&until| until > now),
            session
                .seat()
                .and_then(|seat| lock::next_change(seat.turns(), board.settings.pace, now)),
        ])
    }

    /// Follows the terminal's size, and the canvas's size and palette.
    fn fit_to(&mut self, scene: Scene) {
        let Board { size, palette, .. } = scene.board;
        if self.paints.palette() != palette {
            self.paints = Paints::new(palette, self.paints.depth());
            self.choose(palette.first_choice());
        }
        if !size.contains(self.aim.cursor()) {
            self.aim.move_to(size.center());
        }
        self.layout = Layout::new(self.area, self.grid());
        self.lens.view.reshape(*size, self.layout.unwrap_or_default().stage);
    }

    fn choose(&mut self, color: ColorIndex) {
        self.color = color;
        self.aim.disarm();
    }

    /// Sends the pixel at the cursor, or says why not. Returns whether it was sent.
    fn place(&mut self, scene: Scene) -> bool {
        let obstacle = hint::obstacle(scene);
        let is_clear = obstacle.is_none();
        match obstacle {
            Some(remark) => self.remark(remark, scene),
            None => self.to_place = Some(Pixel { position: self.aim.cursor(), color: self.color }),
        }
        is_clear
    }

    /// Quitting or suspending a host takes the canvas from everyone, so that asks first.
    fn command(&mut self, command: Command, scene: Scene) {
        if command != Command::Repaint
            && self.options.hosting.is_some()
            && dialogs::others(scene) > 0
        {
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
