//! The whole canvas as large as it goes, for a wall. It creates no player, and nothing covers the picture.

mod finale;
mod footer;
mod headline;

use finale::Finale;
use headline::{Headline, Lettering};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Text};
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
use super::widgets::{fill, gauge, spread, standings, status_overlay, teams, title};
use super::zoom::Zoom;
use crate::client::{Playback, Session, SessionEvent, Wanted};
use crate::model::{Moment, Phase, QuizState, earliest, text};

const SHORTEST_PANEL: u16 = 9;
/// The side column grows to this where that costs the picture nothing, so that any name fits.
const WIDEST_COLUMN: u16 = 44;

pub struct Projector {
    /// The command by which this client joined, if other machines can use it too.
    join_command: Option<String>,
    shows_code: bool,
    /// The banner that was up at the finish. It was meant for the time before.
    old_banner: Option<String>,
    finale: Finale,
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
        Self {
            join_command,
            shows_code: true,
            old_banner: None,
            finale: Finale::default(),
            colors: TerminalPalette::new(&view.board.palette, depth),
            canvas_view: CanvasView::new(Viewport::whole(
                view.board.size,
                Rect::ZERO,
                surface.resolution,
            )),
            surface,
            commands: Vec::new(),
        }
    }

    fn zoom_in(&self, area: Rect, view: ViewContext) -> Zoom {
        self.surface.resolution.fitting(view.board.size, self.surface.room_for_picture(area))
    }

    fn announcements(&mut self, view: ViewContext) -> Announcements {
        let conditions = &view.board.conditions;
        let at_finish = self.old_banner.take().unwrap_or_else(|| conditions.banner.clone());
        self.old_banner = conditions.is_over(view.now).then_some(at_finish);
        let is_old = self.old_banner.as_ref() == Some(&conditions.banner);
        Announcements::with_banner(
            if is_old { "" } else { &conditions.banner },
            view,
            self.surface.area,
        )
    }

    /// The page's QR code, while newcomers are welcome and `body` has room for a column with it.
    fn code(&self, body: Rect, view: ViewContext) -> Option<QrWidget> {
        let conditions = &view.board.conditions;
        let is_wanted =
            self.shows_code && !conditions.doors_closed && !conditions.is_over(view.now);
        let code =
            QrWidget::new(&view.session.feed.invitation().filter(|_| is_wanted)?.page_link()?)?;
        (body.width > 2 * code.width().max(panel::WIDTH) && code.fits(body)).then_some(code)
    }

    /// The canvas's area and the side column. Only the code and the final standings may cost the picture room.
    fn divide(&self, body: Rect, code: Option<&QrWidget>, view: ViewContext) -> [Rect; 2] {
        let needed = match code {
            Some(code) => code.width().max(panel::WIDTH),
            None if view.board.conditions.is_over(view.now) => {
                standings::split(body, view.board.size, self.surface.resolution)[1].width
            }
            None => 0,
        };
        let zoom_beside = |width| self.zoom_in(with_column(body, width)[0], view);
        let is_free =
            |&width: &u16| width < body.width / 2 && zoom_beside(width) == zoom_beside(needed);
        with_column(
            body,
            (needed.max(panel::WIDTH)..=WIDEST_COLUMN).rfind(is_free).unwrap_or(needed),
        )
    }

    /// Puts the headline over the picture or at the top of the column, and returns what is left of both. The
    /// picture may lose a third of its size to it, but never its sharpness.
    fn draw_headline(
        &self,
        [canvas, column]: [Rect; 2],
        spared_rows: u16,
        view: ViewContext,
        buffer: &mut Buffer,
    ) -> [Rect; 2] {
        let Some(headline) = Headline::of(view) else { return [canvas, column] };
        // During the finale it only keeps its room, so that the picture does not move at the end.
        let mut draw = |lettering: Lettering, area| match self.finale.playback() {
            Some(_) => lettering.rest_of(area),
            None => lettering.draw(area, buffer),
        };
        let zoom = self.zoom_in(canvas, view);
        let over_picture =
            headline.letterings(Rect { height: canvas.height / 4, ..canvas }).find(|it| {
                let left = self.zoom_in(it.rest_of(canvas), view);
                left.pixels == zoom.pixels && 3 * left.height >= 2 * zoom.height
            });
        let in_column = || {
            headline
                .letterings(Rect {
                    height: (column.height / 3).min(column.height.saturating_sub(spared_rows)),
                    ..column
                })
                .next()
        };
        if let Some(lettering) = over_picture {
            [draw(lettering, canvas), column]
        } else {
            [canvas, in_column().map_or(column, |it| draw(it, column))]
        }
    }

    fn draw_game(&self, quiz: &QuizState, view: ViewContext, buffer: &mut Buffer) {
        let mut area = buffer.area;
        if quiz.phase == Phase::Lobby
            && let Some(code) = self.code(area, view)
        {
            let [beside, column] = with_column(area, code.width().max(panel::WIDTH));
            fill(column, theme::SIDE, buffer);
            code.draw(column.centered_vertically(Constraint::Length(code.height())), buffer);
            area = beside;
        }
        QuizView::new(quiz, area, view).draw(None, &[("q", "quit")], buffer);
    }

    /// Draws the picture and what stands beside it. Returns whether the latest pixels are among that.
    fn draw_body(&mut self, body: Rect, view: ViewContext, buffer: &mut Buffer) -> bool {
        let code = self.code(body, view);
        let areas = self.divide(body, code.as_ref(), view);
        fill(areas[1], theme::SIDE, buffer);
        let [canvas_area, column] =
            self.draw_headline(areas, code.as_ref().map_or(0, QrWidget::height), view, buffer);
        let room = self.surface.room_for_picture(canvas_area);
        if let Some(canvas) = self.finale.playback().map(Playback::canvas).or(view.canvas) {
            self.canvas_view.viewport =
                Viewport::whole(canvas.size(), room, self.surface.resolution);
            self.canvas_view.draw(Scene::default(), canvas, &self.colors, buffer);
        }
        status_overlay::draw(canvas_area, view, buffer);
        let rest = code.map_or(column, |code| code.draw(column, buffer));
        let has_panel = !rest.is_empty() && rest.height >= SHORTEST_PANEL;
        if let Some(playback) = self.finale.playback() {
            draw_progress(playback, rest, buffer);
            return true;
        } else if view.board.conditions.is_over(view.now) {
            standings::draw(rest, &self.colors, view, buffer);
            return true;
        } else if has_panel {
            Panel::new(rest, false, &self.colors, view).draw(buffer);
        }
        has_panel
    }
}

fn with_column(body: Rect, width: u16) -> [Rect; 2] {
    body.layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]))
}

fn draw_progress(playback: &Playback, area: Rect, buffer: &mut Buffer) {
    let area = area.inner(Margin::new(1, 1));
    let step = text::count(playback.frame().map_or(0, |frame| frame.mark.step), "pixel");
    let gauge = Line::from_iter(gauge(playback.fraction(), area.width, theme::WARNING));
    let lines = [Line::styled("The replay", theme::KEY), gauge, Line::styled(step, theme::STRONG)];
    Text::from_iter(lines).render(area, buffer);
}

/// `key` is what a key does now, if one does.
fn draw_header(area: Rect, key: Option<&str>, view: ViewContext, buffer: &mut Buffer) {
    let (feed, round) = (&view.session.feed, view.board.round);
    let round = if round > 1 || view.board.conditions.is_over(view.now) {
        format!("round {round}")
    } else {
        text::count(feed.position(), "pixel")
    };
    let online = feed.online().players;
    let key = key.map(|it| format!("{it} · ")).unwrap_or_default();
    let counts = Line::styled(format!("{round} · {online} online · {key}q quits "), theme::QUIET);
    fill(area, theme::PANEL, buffer);
    spread(title(&view.board.settings.title).into(), counts, area, buffer);
}

impl Screen for Projector {
    fn handle_resize(&mut self, surface: Surface, _: ViewContext) {
        self.surface = surface;
    }

    fn handle_input(&mut self, input: Input, view: ViewContext) {
        if let Input::Key(key) = input {
            if matches!(key, Key::Char(' ') | Key::Enter)
                || (key == Key::Escape && self.finale.playback().is_some())
            {
                self.finale.toggle(view);
                self.canvas_view.handle_new_canvas();
            }
            self.shows_code ^= key.by_place() == Key::Char('c');
            self.commands.extend(Command::for_key(key.by_place()));
        }
    }

    fn handle_event(&mut self, event: &SessionEvent, _: ViewContext) {
        self.canvas_view.handle_event(event);
        self.finale
            .handle_event(event)
            .into_iter()
            .for_each(|it| self.canvas_view.handle_repainted(it));
    }

    fn send_queued(&mut self, session: &mut Session, now: Moment) -> Vec<Command> {
        self.finale.send_queued(session, now);
        session.subscriptions.set_wanted(Wanted { activity: true, ..Wanted::default() });
        std::mem::take(&mut self.commands)
    }

    fn draw<'a>(&'a mut self, view: ViewContext<'a>, buffer: &mut Buffer) -> Option<Picture<'a>> {
        let (quiz, screen) = (view.session.quiz.state(), buffer.area);
        if let Some(quiz) = quiz.filter(|quiz| quiz.is_standalone()) {
            self.draw_game(quiz, view, buffer);
            return None;
        }
        self.colors.update(&view.board.palette);
        if self.finale.update(view) {
            self.canvas_view.handle_new_canvas();
        }
        let announcements = self.announcements(view);
        let is_over = view.board.conditions.is_over(view.now);
        let teams =
            if is_over { Vec::new() } else { teams::strip(screen.width, &self.colors, view) };
        let ways = footer::lines(self.join_command.as_ref(), screen.width, view);
        let [header, announcement_area, teams_area, body, footer_area] =
            screen.layout(&Layout::vertical([
                Constraint::Length(1),
                Constraint::Length(announcements.rows()),
                Constraint::Length((teams.len() as u16).min(screen.height / 4)),
                Constraint::Fill(1),
                Constraint::Length(ways.len() as u16),
            ]));
        let (body, strip) =
            quiz::make_room(body, quiz.map_or(0, |quiz| QuizView::rows_for_a_room(quiz, body)));
        fill(screen, theme::BACKDROP, buffer);
        let lists_pixels = self.draw_body(body, view, buffer);
        if let Some(quiz) = quiz {
            QuizView::new(quiz, strip, view).draw(None, &[], buffer);
        }
        announcements.draw(announcement_area, buffer);
        for (line, row) in teams.into_iter().zip(teams_area.rows()) {
            line.centered().render(row, buffer);
        }
        let key = match self.finale.playback() {
            Some(_) => Some("Space skips"),
            None if is_over => Some("Space plays it back"),
            None => self.code(body, view).map(|_| "c hides the code"),
        };
        draw_header(header, key, view, buffer);
        let activity = view.session.subscriptions.activity().filter(|_| !lists_pixels);
        footer::draw(
            ways,
            activity.and_then(|(it, _)| it.recent.first()),
            &self.colors,
            footer_area,
            buffer,
        );
        self.canvas_view.picture(self.finale.playback().map(Playback::canvas).or(view.canvas)?)
    }

    fn deadline(&mut self, view: ViewContext) -> Option<Moment> {
        earliest([
            QuizView::deadline(view),
            Announcements::deadline(view),
            self.finale.playback().and_then(Playback::deadline),
        ])
    }
}
