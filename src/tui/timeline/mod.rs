//! The screen that plays the history back: by itself, over the game, or over the console.
//!
//! It only asks questions. A server answers them, or for a canvas file the terminal's loop does.

mod bar;
mod overlay;
mod rows;
mod story;

use bar::Bar;
pub use overlay::Overlay;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use rows::Rows;
use story::Story;

use super::canvas_view::CanvasView;
use super::input::{Command, Direction, Input, Key, Mouse, Pointer};
use super::own_pixels::{Lit, OwnPart};
use super::scene::{Picture, Scene, Sign};
use super::screen::{Screen, Surface, ViewContext};
use super::theme::{self, ColorDepth, TerminalPalette};
use super::viewport::Viewport;
use super::widgets::announcements::Announcements;
use super::widgets::{fill, hint_at, too_small};
use crate::client::{Playback, Session, SessionEvent};
use crate::model::{
    Area, Board, Moment, PastQuery, Query, Report, TimelineId, WallTime, earliest, limits,
};

/// An arrow key seeks by this fraction of the round.
const SEEK: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Replay,
    Game {
        is_player: bool,
    },
    /// The host's, with the area that was selected in it.
    Console {
        selection: Option<Area>,
    },
}

/// How a timeline that was opened over another screen has ended.
#[derive(Clone, Copy)]
pub enum Ending {
    Closed,
    Restore(Area, WallTime),
}

pub struct Timeline {
    purpose: Purpose,
    title: String,
    playback: Playback,
    /// The number of the round that is on.
    rounds: u32,
    /// Whether it goes on into the next round, until a key says otherwise.
    pub plays_on: bool,
    /// Whether it starts with the round before, if nothing has been placed in its own.
    skips_empty_round: bool,
    colors: TerminalPalette,
    canvas_view: CanvasView,
    surface: Surface,
    story: Story,
    /// While some pixels are lit.
    own: Option<OwnPart>,
    is_on_bar: bool,
    shows_help: bool,
    commands: Vec<Command>,
    pub ending: Option<Ending>,
}

impl Timeline {
    pub fn new(
        purpose: Purpose,
        id: TimelineId,
        board: &Board,
        depth: ColorDepth,
        surface: Surface,
        now: Moment,
    ) -> Self {
        let mut viewport =
            Viewport::framed(board.size, Rows::of(surface.area).body, surface.resolution);
        viewport.set_zoom(viewport.fitting(), viewport.center());
        let mut playback = Playback::new(board, id, limits::PLAYBACK, now);
        if matches!(purpose, Purpose::Console { .. }) {
            playback.pause();
            playback.seek(f64::MAX);
        }
        Self {
            purpose,
            title: board.settings.title.clone(),
            playback,
            rounds: board.round,
            plays_on: false,
            skips_empty_round: purpose != Purpose::Replay,
            colors: TerminalPalette::new(&board.palette, depth),
            canvas_view: CanvasView::new(viewport),
            surface,
            story: Story::new(),
            own: None,
            is_on_bar: false,
            shows_help: false,
            commands: Vec::new(),
            ending: None,
        }
    }

    pub fn poll_query(&mut self, now: Moment) -> Option<PastQuery> {
        if self.plays_on && self.playback.has_ended() && self.go_to_round(self.round() + 1, 0.0) {
            self.playback.play(now);
        }
        self.playback.poll_query(now).or_else(|| self.story.poll_query(&self.playback, now))
    }

    pub fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }

    pub fn next_question_at(&self) -> Option<Moment> {
        earliest([self.playback.deadline(), self.story.deadline(&self.playback)])
    }

    pub fn handle_report(&mut self, query: PastQuery, report: &Report, now: Moment) {
        self.story.handle_report(query, report);
        let Some(repainted) = self.playback.handle_report(query, report) else { return };
        self.canvas_view.handle_repainted(repainted);
        self.resize(self.surface);
        self.rounds = self.playback.frame().map_or(self.rounds, |frame| frame.rounds);
        let is_empty = std::mem::take(&mut self.skips_empty_round) && self.playback.steps() == 0;
        if is_empty
            && self.go_to_round(self.round() - 1, f64::MAX)
            && !matches!(self.purpose, Purpose::Console { .. })
        {
            self.playback.play(now);
        }
    }

    pub fn resize(&mut self, surface: Surface) {
        let (viewport, Surface { area, resolution }) = (&mut self.canvas_view.viewport, surface);
        let (was_fitted, old) = (
            viewport.zoom() == viewport.fitting() || viewport.resolution() != resolution,
            *viewport,
        );
        viewport.reshape(self.playback.canvas().size(), Rows::of(area).body, resolution);
        if was_fitted && !viewport.has_shape_of(&old) {
            viewport.set_zoom(viewport.fitting(), viewport.center());
        }
        self.story.position.take_if(|it| !viewport.size().contains(*it));
        self.surface = surface;
    }

    pub fn press(&mut self, input: Input, now: Moment) {
        match input {
            Input::Key(key) => self.handle_key(key.by_place(), now),
            Input::Mouse(action, _) if self.shows_help => self.shows_help = action != Mouse::Press,
            Input::Mouse(action, at) => self.handle_mouse(action, at, now),
            Input::Pasted(_) => {}
        }
        // What is lit is of the round's end.
        if self.playback.is_playing() || self.playback.target() < self.playback.steps() {
            self.own = None;
        }
    }

    /// With a `view`, what the host announces lies over the top of the picture.
    pub fn show(&mut self, view: Option<ViewContext>, buffer: &mut Buffer) -> Option<Picture<'_>> {
        fill(buffer.area, theme::BACKDROP, buffer);
        if too_small::draw(buffer) {
            return None;
        }
        let (canvas, side) = (self.playback.canvas(), self.canvas_view.viewport.zoom().pixels);
        let version = self.playback.frame().map_or(0, |frame| frame.mark.checksum.into());
        let tint =
            self.own.as_mut().map(|own| own.tint(side, (canvas, version), self.colors.palette()));
        let selection =
            if let Purpose::Console { selection } = self.purpose { selection } else { None };
        // An outline leaves the area's own pixels in sight.
        let mut scene = Scene {
            tint: tint.unwrap_or_default(),
            protected: Vec::from_iter(selection),
            ..Scene::default()
        };
        self.story
            .position
            .into_iter()
            .for_each(|position| scene.mark(position, Sign::Cursor, None));
        self.canvas_view.draw(scene, canvas, &self.colors, buffer);
        self.story.draw(
            &self.canvas_view.viewport,
            Rows::of(self.surface.area).body,
            &self.colors,
            buffer,
        );
        if let Some(announcements) = view.map(|view| Announcements::new(view, self.surface.area)) {
            let body = Rows::of(self.surface.area).body;
            let rows = Rect { height: announcements.rows().min(body.height), ..body };
            announcements.draw(rows, buffer);
        }
        self.draw_rows(buffer);
        self.canvas_view.picture(self.playback.canvas())
    }

    fn round(&self) -> u32 {
        self.playback.timeline().round
    }

    fn bar(&self) -> Bar {
        Bar::new(self.round(), self.rounds, Rows::of(self.surface.area).bar)
    }

    /// Returns whether there is such a round.
    fn go_to_round(&mut self, round: u32, step: f64) -> bool {
        let exists = (1..=self.rounds).contains(&round);
        if exists {
            self.playback.switch(TimelineId { round, ..self.playback.timeline() }, step);
            self.own = None;
        }
        exists
    }

    /// From either end of a round it goes over to the next.
    fn seek_by(&mut self, steps: f64) {
        let (target, last) = (self.playback.target(), self.playback.steps());
        let has_left = self.playback.frame().is_none()
            || (steps < 0.0 && target == 0 && self.go_to_round(self.round() - 1, f64::MAX))
            || (steps > 0.0 && target == last && self.go_to_round(self.round() + 1, 0.0));
        if !has_left {
            self.playback.seek(target as f64 + steps);
        }
    }

    fn handle_mouse(&mut self, action: Mouse, at @ Pointer { cell, .. }: Pointer, now: Moment) {
        let rows = Rows::of(self.surface.area);
        let is_on_bar = if action == Mouse::Press { rows.bar.y == cell.y } else { self.is_on_bar };
        self.is_on_bar = is_on_bar && action != Mouse::Release;
        match (action, self.bar().round_at(cell.x)) {
            (Mouse::Press, Some(round)) if is_on_bar => {
                self.is_on_bar = false;
                self.go_to_round(round, 0.0);
                self.playback.play(now);
            }
            (Mouse::Press | Mouse::Drag, _) if is_on_bar => {
                self.plays_on = false;
                self.playback.pause();
                self.playback
                    .seek((self.bar().along(cell.x) * self.playback.steps() as f64).round());
            }
            (Mouse::Press, _) if rows.hints.contains(cell) => {
                let key = hint_at(&self.hints(), cell.x).and_then(|name| Key::named(&name));
                key.into_iter().for_each(|key| self.handle_key(key, now));
            }
            _ => match self.canvas_view.handle_mouse(action, at) {
                Some(clicked) if self.canvas_view.viewport.is_exact() => {
                    self.story.position = Some(clicked)
                }
                Some(clicked) => self.canvas_view.viewport.zoom_towards(clicked),
                None => {}
            },
        }
    }

    fn handle_key(&mut self, key: Key, now: Moment) {
        let showed_help = std::mem::take(&mut self.shows_help);
        if self.handle_time_key(key, now) || self.handle_view_key(key) {
            return;
        }
        match (key, self.purpose) {
            (Key::Escape, _) if showed_help || self.story.position.take().is_some() => {}
            (
                Key::Escape | Key::Char('z' | 'Z' | 'q' | 'Q'),
                Purpose::Game { .. } | Purpose::Console { .. },
            ) => self.ending = Some(Ending::Closed),
            (Key::Char('m' | 'M'), Purpose::Game { is_player: true }) => self.light_next(),
            (Key::Char('c'), Purpose::Console { .. }) => {
                let id = self.playback.timeline();
                self.playback.switch(TimelineId { is_clean: !id.is_clean, ..id }, f64::MAX);
            }
            (Key::Char('r'), Purpose::Console { selection })
                if !self.playback.timeline().is_clean =>
            {
                let (first, last) = self.canvas_view.viewport.corners();
                let to = self
                    .playback
                    .frame()
                    .filter(|it| it.steps > 0)
                    .map(|it| it.latest.as_ref().map_or(it.began, |it| it.at));
                self.ending = to.map(|to| {
                    Ending::Restore(selection.unwrap_or(Area::spanning(first, last)), to)
                });
            }
            _ => match Command::for_key(key) {
                Some(command) => self.commands.push(command),
                // Like `?`, any key that does nothing else brings up the list of those that do.
                None => self.shows_help = !showed_help,
            },
        }
    }

    /// Returns whether the key moves through time.
    fn handle_time_key(&mut self, key: Key, now: Moment) -> bool {
        let (round, playback) = (self.round(), &mut self.playback);
        let stride = (playback.steps() as f64 * SEEK).ceil().max(1.0);
        match key {
            Key::Arrow(Direction::Up) => {
                playback.speed_exponent = (playback.speed_exponent + 1).min(6)
            }
            Key::Arrow(Direction::Down) => {
                playback.speed_exponent = (playback.speed_exponent - 1).max(-20)
            }
            Key::Char(' ') | Key::Enter if playback.is_playing() => playback.pause(),
            Key::Char(' ') | Key::Enter => playback.play(now),
            Key::Arrow(Direction::Left) => self.seek_by(-stride),
            Key::Arrow(Direction::Right) => self.seek_by(stride),
            Key::Home => playback.seek(0.0),
            Key::End => playback.seek(f64::MAX),
            Key::Char(step @ (',' | '.')) => {
                playback.pause();
                self.seek_by(if step == '.' { 1.0 } else { -1.0 });
            }
            Key::Char(way @ ('[' | ']')) => {
                if self.go_to_round(if way == ']' { round + 1 } else { round - 1 }, 0.0) {
                    self.playback.play(now);
                }
            }
            _ => return false,
        }
        self.plays_on &=
            self.playback.is_playing() && self.playback.target() < self.playback.steps().max(1);
        true
    }

    /// Returns whether the key moves about the picture.
    fn handle_view_key(&mut self, key: Key) -> bool {
        let (viewport, chosen) = (&mut self.canvas_view.viewport, &mut self.story.position);
        let around = chosen.unwrap_or(viewport.center());
        match (key, key.step()) {
            (Key::Char('+' | '='), _) => viewport.zoom_in(around),
            (Key::Char('-' | '_'), _) => viewport.zoom_out(around),
            (Key::Char('f'), _) => viewport.set_zoom(viewport.fitting(), viewport.center()),
            (Key::Char('i'), _) => *chosen = chosen.xor(Some(around)),
            (_, Some((right, down))) if chosen.is_some() => viewport.reveal(*chosen.insert(
                viewport.size().clamp(i32::from(around.x) + right, i32::from(around.y) + down),
            )),
            (_, Some((right, down))) => {
                viewport.pan((4 * viewport.stride() * right, 4 * viewport.stride() * down))
            }
            _ => return false,
        }
        true
    }

    fn light_next(&mut self) {
        self.playback.pause();
        self.playback.seek(f64::MAX);
        let round = self.round();
        let own = self.own.get_or_insert_with(|| OwnPart::new(round, Lit::All));
        own.lit = own.next();
        self.own.take_if(|own| own.lit == Lit::All);
    }
}

impl Screen for Timeline {
    fn handle_resize(&mut self, surface: Surface, _: ViewContext) {
        self.resize(surface);
    }

    fn handle_input(&mut self, input: Input, view: ViewContext) {
        self.press(input, view.now);
    }

    fn handle_event(&mut self, event: &SessionEvent, view: ViewContext) {
        self.own.iter_mut().for_each(|own| own.handle_event(event));
        match event {
            SessionEvent::Replied(Query::Past(query), report) => {
                self.handle_report(*query, report, view.now)
            }
            SessionEvent::Lost(_) => {
                self.playback.handle_lost();
                self.story.handle_lost();
            }
            _ => {}
        }
    }

    fn send_queued(&mut self, session: &mut Session, now: Moment) -> Vec<Command> {
        self.playback.version = session.feed.boards_received();
        while session.link.is_up()
            && let Some(query) = self.poll_query(now)
        {
            session.ask(Query::Past(query));
        }
        self.own.iter_mut().for_each(|own| own.send_queued(session, now));
        self.take_commands()
    }

    fn draw<'a>(&'a mut self, view: ViewContext<'a>, buffer: &mut Buffer) -> Option<Picture<'a>> {
        self.show(Some(view), buffer)
    }

    fn deadline(&mut self, view: ViewContext) -> Option<Moment> {
        let own = self.own.as_ref().and_then(|own| own.deadline(view.session));
        earliest([
            self.next_question_at().filter(|_| view.session.link.is_up()),
            own,
            Announcements::deadline(view),
        ])
    }
}
