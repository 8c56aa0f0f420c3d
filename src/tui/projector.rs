//! The whole canvas as large as it goes, for a wall. It creates no player.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span};

use super::bustle::{self, Bustle};
use super::face::{Face, Scene};
use super::input::{Command, Input, Key};
use super::lens::Lens;
use super::quiz::{self, Studio};
use super::theme::{self, ColorDepth, Paints};
use super::viewport::{Viewport, Zoom};
use super::widgets::bulletin::{self, Bulletin};
use super::widgets::panel::{self, Panel};
use super::widgets::qr::Qr;
use super::widgets::{fill, frame, podium, spread, title, trouble};
use crate::client::{Session, SessionEvent, Wanted};
use crate::model::{Area, Moment, Phase, QuizState, Size, earliest, text};

const SHORTEST_PANEL: u16 = 9;

pub struct Projector {
    /// How this client came in, if others can come the same way.
    invitation: Option<String>,
    shows_code: bool,
    paints: Paints,
    lens: Lens,
    bustle: Bustle,
    commands: Vec<Command>,
}

impl Projector {
    pub fn new(invitation: Option<String>, depth: ColorDepth, scene: Scene) -> Self {
        let lens = Lens::new(Viewport::new(scene.board.size, Rect::ZERO, Zoom::NORMAL));
        let paints = Paints::new(&scene.board.palette, depth);
        Self {
            invitation,
            shows_code: true,
            paints,
            lens,
            bustle: Bustle::default(),
            commands: Vec::new(),
        }
    }

    /// Every way in, on as few rows as they fit.
    fn ways_in(&self, width: u16, scene: Scene) -> Vec<Line<'static>> {
        let offered = invitations(scene).iter().skip(self.invitation.is_some().into());
        let mut rows: Vec<Line> = Vec::new();
        for way in self.invitation.iter().chain(offered) {
            let (way, is_first) = (Span::styled(way.clone(), theme::STRONG), rows.is_empty());
            match rows.last_mut().filter(|row| row.width() + way.width() + 6 <= width.into()) {
                Some(row) => row.extend([Span::styled("  or  ", theme::QUIET), way]),
                None => rows.push(
                    vec![
                        Span::styled(
                            if is_first { " To play: " } else { "      or  " },
                            theme::QUIET,
                        ),
                        way,
                    ]
                    .into(),
                ),
            }
        }
        rows
    }

    /// The page's code, and a column for it at the right, if there is room.
    fn code(&self, body: Rect, scene: Scene) -> Option<(Qr, [Rect; 2])> {
        let [beside, column] = with_column(body);
        if !self.shows_code || beside.width <= column.width {
            return None;
        }
        Qr::of_page(invitations(scene))
            .filter(|code| code.fits(column))
            .map(|code| (code, [beside, column]))
    }

    fn draw_game(&self, show: &QuizState, scene: Scene, buffer: &mut Buffer) {
        let mut area = buffer.area;
        if show.phase == Phase::Lobby
            && let Some((code, [beside, column])) = self.code(area, scene)
        {
            fill(column, theme::SIDE, buffer);
            code.draw(
                column.centered_vertically(Constraint::Length(code.rows.len() as u16)),
                buffer,
            );
            area = beside;
        }
        Studio::new(show, area, scene).draw(None, &[("q", "quit")], buffer);
    }

    fn draw_footer(&self, area: Rect, has_panel: bool, scene: Scene, buffer: &mut Buffer) {
        let activity = scene.session.subscriptions().activity().map(|(activity, _)| activity);
        let latest = activity.and_then(|it| it.recent.first()).filter(|_| !has_panel);
        let right = Line::from_iter(latest.into_iter().flat_map(|latest| {
            let chip = Span::styled("  ", self.paints.style(latest.pixel.color));
            [
                chip,
                Span::styled(
                    format!(" {} at {} ", latest.name, latest.pixel.position),
                    theme::QUIET,
                ),
            ]
        }));
        fill(area, theme::PANEL, buffer);
        let mut right = Some(right);
        for (left, row) in self.ways_in(area.width, scene).into_iter().zip(area.rows()) {
            let right = right.take_if(|right| left.width() + right.width() < area.width.into());
            spread(left, right.unwrap_or_default(), row, buffer);
        }
    }
}

fn invitations(scene: Scene<'_>) -> &[String] {
    scene.session.subscriptions().invitations()
}

fn with_column(body: Rect) -> [Rect; 2] {
    body.layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(panel::WIDTH)]))
}

/// The stage, and the panel if the picture is no smaller for it. Likewise the picture's frame.
fn divide(body: Rect, size: Size, wants_panel: bool) -> (Rect, Option<Rect>) {
    let [beside, panel] = with_column(body);
    let margin = Margin::new(1, 1);
    let choices = [(beside.inner(margin), Some(panel)), (body.inner(margin), None)];
    let costs_nothing =
        |(stage, _): &(Rect, _)| Zoom::fitting(size, *stage) == Zoom::fitting(size, body);
    choices.into_iter().skip(usize::from(!wants_panel)).find(costs_nothing).unwrap_or((body, None))
}

/// The stage, and the place for the podium.
pub fn divide_for_finale(body: Rect) -> (Rect, Option<Rect>) {
    let width = podium::WIDTH.min(body.width / 2);
    let [stage, podium] =
        body.layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]));
    (stage, Some(podium))
}

impl Face for Projector {
    fn handle_resize(&mut self, _: Rect, _: Scene) {}

    fn handle_input(&mut self, input: Input, _: Scene) {
        if let Input::Key(key) = input {
            self.shows_code ^= key == Key::Char('c');
            self.commands.extend(Command::for_key(key));
        }
    }

    fn handle_event(&mut self, notice: &SessionEvent, scene: Scene) {
        self.lens.overview.handle_event(notice);
        if let SessionEvent::Pixel(pixel) = notice {
            self.bustle.handle_pixel(pixel.position, false, scene.now);
        }
    }

    fn carry_out(&mut self, session: &mut Session, _: Moment) -> Vec<Command> {
        let everything = Area::from(self.lens.view.size());
        session.set_wanted(Wanted { areas: vec![everything], activity: true, ..Wanted::default() });
        std::mem::take(&mut self.commands)
    }

    fn draw(&mut self, scene: Scene, buffer: &mut Buffer) {
        let (one, size) = (Constraint::Length(1), scene.board.size);
        if let Some(show) = scene.session.quiz().filter(|show| show.is_standalone()) {
            return self.draw_game(show, scene, buffer);
        }
        let is_over = scene.board.conditions.is_over(scene.now);
        let bulletin = Bulletin::new(&scene.board.conditions, buffer.area, scene.now);
        let [header, news, body, footer] = buffer.area.layout(&Layout::vertical([
            one,
            Constraint::Length(bulletin.rows()),
            Constraint::Fill(1),
            Constraint::Length(self.ways_in(buffer.area.width, scene).len().clamp(1, 3) as u16),
        ]));
        let show = scene.session.quiz();
        let (body, strip) =
            quiz::make_room(body, show.map_or(0, |show| Studio::rows(show, body.width)));
        let code = if is_over { None } else { self.code(body, scene) };
        let (stage, mut panel) = match &code {
            Some((_, [beside, column])) => (divide(*beside, size, false).0, Some(*column)),
            None if is_over => divide_for_finale(body),
            None => divide(body, size, true),
        };
        self.paints.follow(&scene.board.palette);
        self.lens.view = Viewport::new(size, stage, Zoom::fitting(size, stage));
        fill(buffer.area, theme::BACKDROP, buffer);
        if let Some(canvas) = scene.canvas {
            self.lens.draw(canvas, &self.paints, buffer, |_, _, color| color);
            if stage.x > body.x {
                frame::draw(&self.lens.view, buffer);
            }
            self.bustle.draw_flashes(&self.lens.view, scene.now, buffer);
            bustle::draw_intents(scene.session.subscriptions().intents(), &self.lens.view, buffer);
        }
        if let Some((code, [_, column])) = &code {
            fill(*column, theme::SIDE, buffer);
            panel = Some(code.draw(*column, buffer)).filter(|rest| rest.height >= SHORTEST_PANEL);
        }
        match panel {
            Some(area) if is_over => podium::draw(area, scene, buffer),
            Some(area) => Panel::new(area, false, &self.paints, scene).draw(buffer),
            None => {}
        }
        show.inspect(|show| Studio::new(show, strip, scene).draw(None, &[], buffer));
        bulletin.draw(news, buffer);
        trouble::draw(stage, scene, buffer);
        let (online, pixels) =
            (scene.session.online().players, text::count(scene.session.position(), "pixel"));
        let hide = if code.is_some() { "c hides the code · " } else { "" };
        let counts =
            Line::styled(format!("{pixels} · {online} online · {hide}q quits "), theme::QUIET);
        fill(header, theme::PANEL, buffer);
        spread(title(&scene.board.settings.title).into(), counts, header, buffer);
        self.draw_footer(footer, panel.is_some(), scene, buffer);
    }

    fn deadline(&self, scene: Scene) -> Option<Moment> {
        let left = scene.board.conditions.time_left(scene.now);
        earliest([
            Studio::deadline(scene),
            self.bustle.deadline(false, scene.now),
            bulletin::next_second(left, scene.now),
        ])
    }
}
