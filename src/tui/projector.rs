//! The whole canvas as large as it goes, for a wall. It creates no player.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::canvas_view::CanvasView;
use super::input::{Command, Input, Key};
use super::quiz::{self, QuizView};
use super::scene::{Picture, Scene};
use super::screen::{Screen, Surface, ViewContext};
use super::theme::{self, ColorDepth, TerminalPalette};
use super::viewport::Viewport;
use super::widgets::announcements::Announcements;
use super::widgets::panel::{self, Panel};
use super::widgets::qr::QrWidget;
use super::widgets::{chip, fill, spread, standings, status_overlay, teams, title};
use super::zoom::Resolution;
use crate::client::{Session, SessionEvent, Wanted};
use crate::model::{Moment, Phase, Privacy, QuizState, Size, earliest, text};

const SHORTEST_PANEL: u16 = 9;

pub struct Projector {
    /// The command by which this client joined, if other machines can use it too.
    join_command: Option<String>,
    shows_code: bool,
    colors: TerminalPalette,
    canvas_view: CanvasView,
    surface: Surface,
    commands: Vec<Command>,
}

impl Projector {
    pub fn new(
        join_command: Option<String>,
        depth: ColorDepth,
        surface: Surface,
        view: ViewContext,
    ) -> Self {
        let canvas_view =
            CanvasView::new(Viewport::whole(view.board.size, Rect::ZERO, surface.resolution));
        let colors = TerminalPalette::new(&view.board.palette, depth);
        Self { join_command, shows_code: true, colors, canvas_view, surface, commands: Vec::new() }
    }

    /// The ways to join, on as few rows as they fit.
    fn join_lines(&self, width: u16, view: ViewContext) -> Vec<Line<'static>> {
        let mut ways = view.join_lines();
        // The server's first line is its join command. This client's own is known to work from here.
        let is_private =
            view.session.feed.invitation().is_some_and(|it| it.privacy == Privacy::Private);
        if let Some(own) = self.join_command.as_ref().filter(|_| !is_private) {
            ways.splice(..ways.len().min(1), [own.clone()]);
        }
        let mut rows: Vec<Line> = Vec::new();
        for way in ways {
            let (way, is_first) = (Span::styled(way, theme::STRONG), rows.is_empty());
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

    /// The page's QR code, and `body` split to give it a column at the right, if there is room.
    fn code(&self, body: Rect, view: ViewContext) -> Option<(QrWidget, [Rect; 2])> {
        let link = view.session.feed.invitation().filter(|_| self.shows_code)?.page_link()?;
        let code = QrWidget::new(&link)?;
        let [beside, column] = with_column(body, code.width().max(panel::WIDTH));
        (beside.width > column.width && code.fits(column)).then_some((code, [beside, column]))
    }

    fn draw_game(&self, quiz: &QuizState, view: ViewContext, buffer: &mut Buffer) {
        let mut area = buffer.area;
        if quiz.phase == Phase::Lobby
            && let Some((code, [beside, column])) = self.code(area, view)
        {
            fill(column, theme::SIDE, buffer);
            code.draw(column.centered_vertically(Constraint::Length(code.height())), buffer);
            area = beside;
        }
        QuizView::new(quiz, area, view).draw(None, &[("q", "quit")], buffer);
    }

    fn draw_footer(&self, area: Rect, has_panel: bool, view: ViewContext, buffer: &mut Buffer) {
        let activity = view.session.subscriptions.activity().map(|(activity, _)| activity);
        let latest = activity.and_then(|it| it.recent.first()).filter(|_| !has_panel);
        let right = Line::from_iter(latest.into_iter().flat_map(|latest| {
            let chip = chip(self.colors.fill(latest.pixel.color));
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
        for (left, row) in self.join_lines(area.width, view).into_iter().zip(area.rows()) {
            let right = right.take_if(|right| left.width() + right.width() < area.width.into());
            spread(left, right.unwrap_or_default(), row, buffer);
        }
    }
}

fn with_column(body: Rect, width: u16) -> [Rect; 2] {
    body.layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]))
}

/// The canvas's area, and the panel's if the picture is no smaller for it.
fn divide(body: Rect, size: Size, resolution: Resolution) -> (Rect, Option<Rect>) {
    let [beside, panel] = with_column(body, panel::WIDTH);
    let costs_nothing = resolution.fitting(size, beside) == resolution.fitting(size, body);
    if costs_nothing { (beside, Some(panel)) } else { (body, None) }
}

impl Screen for Projector {
    fn handle_resize(&mut self, surface: Surface, _: ViewContext) {
        self.surface = surface;
    }

    fn handle_input(&mut self, input: Input, _: ViewContext) {
        if let Input::Key(key) = input {
            let key = key.by_place();
            self.shows_code ^= key == Key::Char('c');
            self.commands.extend(Command::for_key(key));
        }
    }

    fn handle_event(&mut self, event: &SessionEvent, _: ViewContext) {
        self.canvas_view.handle_event(event);
    }

    fn send_queued(&mut self, session: &mut Session, _: Moment) -> Vec<Command> {
        session.subscriptions.set_wanted(Wanted { activity: true, ..Wanted::default() });
        std::mem::take(&mut self.commands)
    }

    fn draw<'a>(&'a mut self, view: ViewContext<'a>, buffer: &mut Buffer) -> Option<Picture<'a>> {
        let resolution = self.surface.resolution;
        let (one, size) = (Constraint::Length(1), view.board.size);
        if let Some(quiz) = view.session.quiz.state().filter(|quiz| quiz.is_standalone()) {
            self.draw_game(quiz, view, buffer);
            return None;
        }
        let is_over = view.board.conditions.is_over(view.now);
        let announcements = Announcements::new(view, buffer.area);
        let teams = if is_over { Vec::new() } else { teams::strip(buffer.area.width, view) };
        let [header, announcement_area, teams_area, body, footer] =
            buffer.area.layout(&Layout::vertical([
                one,
                Constraint::Length(announcements.rows()),
                Constraint::Length((teams.len() as u16).min(buffer.area.height / 4)),
                Constraint::Fill(1),
                Constraint::Length(
                    self.join_lines(buffer.area.width, view).len().clamp(1, 3) as u16
                ),
            ]));
        let quiz = view.session.quiz.state();
        let (body, strip) =
            quiz::make_room(body, quiz.map_or(0, |quiz| QuizView::rows_for_a_room(quiz, body)));
        let code = if is_over { None } else { self.code(body, view) };
        let (canvas_area, mut panel) = match &code {
            Some((_, [beside, column])) => (*beside, Some(*column)),
            None if is_over => {
                let [canvas_area, standings] = standings::split(body, size, resolution);
                (canvas_area, Some(standings))
            }
            None => divide(body, size, resolution),
        };
        self.colors.update(&view.board.palette);
        self.canvas_view.viewport =
            Viewport::whole(size, self.surface.room_for_picture(canvas_area), resolution);
        fill(buffer.area, theme::BACKDROP, buffer);
        if let Some(canvas) = view.canvas {
            self.canvas_view.draw(Scene::default(), canvas, &self.colors, buffer);
        }
        if let Some((code, [_, column])) = &code {
            fill(*column, theme::SIDE, buffer);
            panel = Some(code.draw(*column, buffer)).filter(|rest| rest.height >= SHORTEST_PANEL);
        }
        match panel {
            Some(area) if is_over => standings::draw(area, view, buffer),
            Some(area) => Panel::new(area, false, &self.colors, view).draw(buffer),
            None => {}
        }
        if let Some(quiz) = quiz {
            QuizView::new(quiz, strip, view).draw(None, &[], buffer);
        }
        announcements.draw(announcement_area, buffer);
        for (line, row) in teams.into_iter().zip(teams_area.rows()) {
            line.centered().render(row, buffer);
        }
        status_overlay::draw(canvas_area, view, buffer);
        let (online, pixels) = (
            view.session.feed.online().players,
            text::count(view.session.feed.position(), "pixel"),
        );
        let hide = if code.is_some() { "c hides the code · " } else { "" };
        let round = if view.board.round > 1 {
            format!("round {} · ", view.board.round)
        } else {
            String::new()
        };
        let counts = Line::styled(
            format!("{round}{pixels} · {online} online · {hide}q quits "),
            theme::QUIET,
        );
        fill(header, theme::PANEL, buffer);
        spread(title(&view.board.settings.title).into(), counts, header, buffer);
        self.draw_footer(footer, panel.is_some(), view, buffer);
        self.canvas_view.picture(view.canvas?)
    }

    fn deadline(&mut self, view: ViewContext) -> Option<Moment> {
        earliest([QuizView::deadline(view), Announcements::deadline(view)])
    }
}
