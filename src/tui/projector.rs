//! The whole canvas as large as it goes, for a wall. It creates no player.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::activity_overlay::{self, ActivityOverlay};
use super::canvas_view::CanvasView;
use super::input::{Command, Input, Key};
use super::quiz::{self, QuizView};
use super::screen::{Screen, ViewContext};
use super::theme::{self, ColorDepth, TerminalPalette};
use super::viewport::{Viewport, Zoom};
use super::widgets::announcements::Announcements;
use super::widgets::panel::{self, Panel};
use super::widgets::qr::QrWidget;
use super::widgets::{border, chip, fill, spread, standings, status_overlay, teams, title};
use crate::client::{Session, SessionEvent, Wanted};
use crate::model::{Area, Moment, Phase, Privacy, QuizState, Size, earliest, text};

const SHORTEST_PANEL: u16 = 9;

pub struct Projector {
    /// The command by which this client joined, if other machines can use it too.
    join_command: Option<String>,
    shows_code: bool,
    colors: TerminalPalette,
    canvas_view: CanvasView,
    activity_overlay: ActivityOverlay,
    commands: Vec<Command>,
}

impl Projector {
    pub fn new(join_command: Option<String>, depth: ColorDepth, view: ViewContext) -> Self {
        let canvas_view = CanvasView::new(Viewport::new(view.board.size, Rect::ZERO, Zoom::NORMAL));
        let colors = TerminalPalette::new(&view.board.palette, depth);
        Self {
            join_command,
            shows_code: true,
            colors,
            canvas_view,
            activity_overlay: ActivityOverlay::default(),
            commands: Vec::new(),
        }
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
fn divide(body: Rect, size: Size) -> (Rect, Option<Rect>) {
    let [beside, panel] = with_column(body, panel::WIDTH);
    let costs_nothing = Zoom::fitting(size, beside) == Zoom::fitting(size, body);
    if costs_nothing { (beside, Some(panel)) } else { (body, None) }
}

impl Screen for Projector {
    fn handle_resize(&mut self, _: Rect, _: ViewContext) {}

    fn handle_input(&mut self, input: Input, _: ViewContext) {
        if let Input::Key(key) = input {
            self.shows_code ^= key == Key::Char('c');
            self.commands.extend(Command::for_key(key));
        }
    }

    fn handle_event(&mut self, event: &SessionEvent, view: ViewContext) {
        self.canvas_view.downscaled.handle_event(event);
        if let SessionEvent::Pixel(pixel) = event {
            self.activity_overlay.handle_pixel(pixel.position, false, view.now);
        }
    }

    fn send_queued(&mut self, session: &mut Session, _: Moment) -> Vec<Command> {
        let everything = Area::from(self.canvas_view.viewport.size());
        session.subscriptions.set_wanted(Wanted {
            areas: vec![everything],
            activity: true,
            ..Wanted::default()
        });
        std::mem::take(&mut self.commands)
    }

    fn draw(&mut self, view: ViewContext, buffer: &mut Buffer) {
        let (one, size) = (Constraint::Length(1), view.board.size);
        if let Some(quiz) = view.session.quiz.state().filter(|quiz| quiz.is_standalone()) {
            return self.draw_game(quiz, view, buffer);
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
                let [canvas_area, standings] = standings::split(body, size);
                (canvas_area, Some(standings))
            }
            None => divide(body, size),
        };
        self.colors.update(&view.board.palette);
        self.canvas_view.viewport =
            Viewport::framed(size, canvas_area, Zoom::fitting(size, canvas_area));
        fill(buffer.area, theme::BACKDROP, buffer);
        if let Some(canvas) = view.canvas {
            self.canvas_view.draw(canvas, &self.colors, buffer, |_, _, color| color);
            border::draw(&self.canvas_view.viewport, buffer);
            self.activity_overlay.draw_flashes(&self.canvas_view.viewport, view.now, buffer);
            activity_overlay::draw_intents(
                view.session.subscriptions.intents(),
                &self.canvas_view.viewport,
                buffer,
            );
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
    }

    fn deadline(&mut self, view: ViewContext) -> Option<Moment> {
        earliest([
            QuizView::deadline(view),
            self.activity_overlay.deadline(false, view.now),
            Announcements::deadline(view),
        ])
    }
}
