//! The whole canvas as large as it goes, for a wall. It creates no player.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span};

use super::bustle::{self, Bustle};
use super::face::{Face, Scene};
use super::input::{Command, Input};
use super::lens::Lens;
use super::quiz::{self, Studio};
use super::theme::{self, ColorDepth, Paints};
use super::viewport::{Viewport, Zoom};
use super::widgets::bulletin::{self, Bulletin};
use super::widgets::panel::{self, Panel};
use super::widgets::{fill, frame, podium, spread, title, trouble};
use crate::client::{Notice, Session, Wishes};
use crate::model::{Area, Moment, Size, earliest, text};

pub struct Projector {
    /// How this client came in, if others can come the same way.
    invitation: Option<String>,
    paints: Paints,
    lens: Lens,
    bustle: Bustle,
    commands: Vec<Command>,
}

impl Projector {
    pub fn new(invitation: Option<String>, depth: ColorDepth, scene: Scene) -> Self {
        let lens = Lens::new(Viewport::new(scene.board.size, Rect::ZERO, Zoom::NORMAL));
        let paints = Paints::new(&scene.board.palette, depth);
        Self { invitation, paints, lens, bustle: Bustle::default(), commands: Vec::new() }
    }

    fn draw_footer(&self, area: Rect, has_panel: bool, scene: Scene, buffer: &mut Buffer) {
        let activity = scene.session.attention().activity().map(|(activity, _)| activity);
        let invitation =
            self.invitation.as_ref().or(activity.and_then(|it| it.invitations.first()));
        let left = Line::from_iter(invitation.into_iter().flat_map(|command| {
            [Span::styled(" To play: ", theme::QUIET), Span::styled(command, theme::STRONG)]
        }));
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
        let has_room = left.width() + right.width() < area.width.into();
        fill(area, theme::PANEL, buffer);
        spread(left, if has_room { right } else { Line::default() }, area, buffer);
    }
}

/// The stage, and the panel if the picture is no smaller for it. Likewise the picture's frame.
fn divide(body: Rect, size: Size) -> (Rect, Option<Rect>) {
    let [beside, panel] =
        body.layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(panel::WIDTH)]));
    let margin = Margin::new(1, 1);
    let choices = [(beside.inner(margin), Some(panel)), (body.inner(margin), None)];
    let costs_nothing =
        |(stage, _): &(Rect, _)| Zoom::fitting(size, *stage) == Zoom::fitting(size, body);
    choices.into_iter().find(costs_nothing).unwrap_or((body, None))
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
            self.commands.extend(Command::for_key(key));
        }
    }

    fn handle_notice(&mut self, notice: &Notice, scene: Scene) {
        self.lens.overview.handle_notice(notice);
        if let Notice::Pixel(pixel) = notice {
            self.bustle.handle_pixel(pixel.position, false, scene.now);
        }
    }

    fn carry_out(&mut self, session: &mut Session, _: Moment) -> Vec<Command> {
        let everything = Area::from(self.lens.view.size());
        session.wish(Wishes { areas: vec![everything], activity: true, ..Wishes::default() });
        std::mem::take(&mut self.commands)
    }

    fn draw(&mut self, scene: Scene, buffer: &mut Buffer) {
        let (one, size) = (Constraint::Length(1), scene.board.size);
        if let Some(show) = scene.session.show().filter(|show| show.is_whole_game()) {
            return Studio::new(show, buffer.area, scene).draw(None, &[("q", "quit")], buffer);
        }
        let is_over = scene.board.conditions.is_over(scene.now);
        let bulletin = Bulletin::new(&scene.board.conditions, buffer.area, scene.now);
        let [header, news, body, footer] = buffer.area.layout(&Layout::vertical([
            one,
            Constraint::Length(bulletin.rows()),
            Constraint::Fill(1),
            one,
        ]));
        let show = scene.session.show();
        let (body, strip) =
            quiz::make_room(body, show.map_or(0, |show| Studio::rows(show, body.width)));
        let (stage, panel) = if is_over { divide_for_finale(body) } else { divide(body, size) };
        self.paints.follow(&scene.board.palette);
        self.lens.view = Viewport::new(size, stage, Zoom::fitting(size, stage));
        fill(buffer.area, theme::BACKDROP, buffer);
        if let Some(canvas) = scene.canvas {
            self.lens.draw(canvas, &self.paints, buffer, |_, _, color| color);
            if stage.x > body.x {
                frame::draw(&self.lens.view, buffer);
            }
            self.bustle.draw_flashes(&self.lens.view, scene.now, buffer);
            bustle::draw_intents(scene.session.attention().intents(), &self.lens.view, buffer);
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
        let counts = Line::styled(format!("{pixels} · {online} online · q quits "), theme::QUIET);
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
