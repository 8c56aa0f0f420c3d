//! The screen that plays a history back. It names a target position in the history, and its
//! caller hands it the pixels on the way there.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::canvas_view::CanvasView;
use super::input::{Command, Direction, Input, Key, Mouse, Pointer};
use super::scene::{Picture, Scene};
use super::screen::Surface;
use super::theme::{self, ColorDepth, TerminalPalette};
use super::viewport::Viewport;
use super::widgets::help::Help;
use super::widgets::{fill, gauge, key_hints, spread, title};
use crate::model::{Board, Canvas, Moment, Pixel, text};

/// At normal speed a whole history takes this long, unless it is too short to fill the time.
const NORMAL_SECONDS: f64 = 20.0;
const SLOWEST_NORMAL_RATE: f64 = 4.0;
const FRAME_INTERVAL: Duration = Duration::from_millis(40);
/// An arrow key seeks by this fraction of the history.
const SEEK: f64 = 0.05;

const HINTS: &[(&str, &str)] =
    &[("←→", "seek"), ("↑↓", "speed"), (", .", "step"), ("q", "quit"), ("?", "help")];
const KEYS: &[(&str, &str)] = &[
    ("Space", "play or pause"),
    ("← →", "seek"),
    ("click the bar", "seek to there"),
    ("Home, End", "the start, the end"),
    (", .", "one placement"),
    ("↑ ↓", "faster, slower"),
    ("+ -, click", "zoom in and out"),
    ("f", "fit the whole canvas"),
    ("WASD, drag", "pan"),
    ("q, Ctrl-C", "quit"),
];

pub struct Replay {
    title: String,
    canvas: Canvas,
    colors: TerminalPalette,
    canvas_view: CanvasView,
    area: Rect,
    len: u64,
    /// How many placements the picture holds. It trails `playhead` during a long seek.
    position: u64,
    playhead: f64,
    /// When the playhead last moved, unless it is paused.
    playing_since: Option<Moment>,
    /// The speed, as a power of two.
    speed_exponent: i32,
    shows_help: bool,
}

impl Replay {
    pub fn new(
        board: &Board,
        len: u64,
        depth: ColorDepth,
        Surface { area, resolution }: Surface,
        now: Moment,
    ) -> Self {
        let [_, canvas_area, ..] = rows(area);
        let mut viewport = Viewport::framed(board.size, canvas_area, resolution);
        viewport.set_zoom(viewport.fitting(), viewport.center());
        Self {
            title: board.settings.title.clone(),
            canvas: board.blank_canvas(),
            colors: TerminalPalette::new(&board.palette, depth),
            canvas_view: CanvasView::new(viewport),
            area,
            len,
            position: 0,
            playhead: 0.0,
            playing_since: Some(now),
            speed_exponent: 0,
            shows_help: false,
        }
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn target(&self) -> u64 {
        self.playhead as u64
    }

    pub fn handle_pixels(&mut self, pixels: &[Pixel]) {
        self.canvas.paint(pixels);
        for pixel in pixels {
            self.canvas_view.handle_pixel(pixel.position);
        }
    }

    pub fn handle_arrived(&mut self, position: u64) {
        self.position = position;
    }

    /// Jumps to the start, which is quicker than going back to it.
    pub fn rewind(&mut self) {
        self.canvas = Canvas::filled(self.canvas.size(), self.colors.palette().blank());
        self.canvas_view.handle_new_canvas();
        self.position = 0;
    }

    /// The playhead waits while the picture is catching up.
    pub fn handle_time(&mut self, now: Moment) {
        let Some(since) = self.playing_since.as_mut().map(|since| std::mem::replace(since, now))
        else {
            return;
        };
        if self.position == self.target() {
            let rate = (self.len as f64 / NORMAL_SECONDS).max(SLOWEST_NORMAL_RATE)
                * 2_f64.powi(self.speed_exponent);
            self.seek(
                self.playhead + now.since(since).min(4 * FRAME_INTERVAL).as_secs_f64() * rate,
            );
        }
        self.playing_since.take_if(|_| self.playhead >= self.len as f64);
    }

    pub fn deadline(&self, now: Moment) -> Option<Moment> {
        let is_seeking = self.position != self.target();
        if is_seeking { Some(now) } else { self.playing_since.map(|since| since + FRAME_INTERVAL) }
    }

    pub fn handle_resize(&mut self, Surface { area, resolution }: Surface) {
        let (viewport, [_, canvas_area, ..]) = (&mut self.canvas_view.viewport, rows(area));
        let was_fitted =
            viewport.zoom() == viewport.fitting() || viewport.resolution() != resolution;
        viewport.reshape(viewport.size(), canvas_area, resolution);
        if was_fitted {
            viewport.set_zoom(viewport.fitting(), viewport.center());
        }
        self.area = area;
    }

    pub fn handle_input(&mut self, input: Input, now: Moment) -> Option<Command> {
        let [_, _, _, timeline, _] = rows(self.area);
        match input {
            Input::Key(key) => return self.handle_key(key.by_place(), now),
            Input::Mouse(action, _) if self.shows_help => self.shows_help = action != Mouse::Press,
            Input::Pasted(_) => {}
            Input::Mouse(Mouse::Press | Mouse::Drag, Pointer { cell, .. })
                if timeline.contains(cell) =>
            {
                let along = f64::from(cell.x - timeline.x) / f64::from(timeline.width.max(2) - 1);
                self.seek(along * self.len as f64);
            }
            Input::Mouse(action, at) => {
                if let Some(clicked) = self.canvas_view.handle_mouse(action, at) {
                    self.canvas_view.viewport.zoom_towards(clicked);
                }
            }
        }
        None
    }

    fn handle_key(&mut self, key: Key, now: Moment) -> Option<Command> {
        let showed_help = std::mem::take(&mut self.shows_help);
        let (viewport, stride) =
            (&mut self.canvas_view.viewport, (self.len as f64 * SEEK).max(1.0));
        match key {
            Key::Char(' ') | Key::Enter => {
                if self.target() == self.len {
                    self.playhead = 0.0;
                }
                self.playing_since = self.playing_since.xor(Some(now));
            }
            Key::Arrow(Direction::Left) => self.seek(self.playhead - stride),
            Key::Arrow(Direction::Right) => self.seek(self.playhead + stride),
            Key::Arrow(Direction::Up) => self.speed_exponent = (self.speed_exponent + 1).min(6),
            Key::Arrow(Direction::Down) => self.speed_exponent = (self.speed_exponent - 1).max(-20),
            Key::Home => self.seek(0.0),
            Key::End => self.seek(f64::MAX),
            Key::Char(step @ (',' | '.')) => {
                self.playing_since = None;
                self.seek(self.playhead.floor() + if step == '.' { 1.0 } else { -1.0 });
            }
            Key::Char('+' | '=') => viewport.zoom_in(viewport.center()),
            Key::Char('-' | '_') => viewport.zoom_out(viewport.center()),
            Key::Char('f') => viewport.set_zoom(viewport.fitting(), viewport.center()),
            _ => match key.step() {
                Some((right, down)) => {
                    viewport.pan((4 * viewport.stride() * right, 4 * viewport.stride() * down))
                }
                // Like `?`, any key that does nothing else brings up the list of those that do.
                None => self.shows_help = !showed_help && Command::for_key(key).is_none(),
            },
        }
        Command::for_key(key)
    }

    fn seek(&mut self, playhead: f64) {
        self.playhead = playhead.clamp(0.0, self.len as f64);
    }

    /// `caption` describes the latest placement in the picture.
    pub fn draw(&mut self, caption: &str, buffer: &mut Buffer) -> Option<Picture<'_>> {
        let [header, _, status, timeline, hint] = rows(self.area);
        fill(buffer.area, theme::BACKDROP, buffer);
        self.canvas_view.draw(Scene::default(), &self.canvas, &self.colors, buffer);
        for row in [header, status, Rect { x: 0, width: status.width, ..timeline }] {
            fill(row, theme::PANEL, buffer);
        }
        let count =
            format!("{} of {} ", text::grouped(self.position), text::count(self.len, "placement"));
        let name = Line::from(vec![title(&self.title), Span::styled("replay", theme::QUIET)]);
        spread(name, Line::styled(count, theme::QUIET), header, buffer);
        spread(Line::raw(format!(" {caption}")), self.state(), status, buffer);
        let along = self.position as f64 / self.len.max(1) as f64;
        Line::from_iter(gauge(along, timeline.width, theme::ACCENT)).render(timeline, buffer);
        let space = ("Space", if self.playing_since.is_some() { "pause" } else { "play" });
        key_hints(&[&[space], HINTS].concat(), hint.width).centered().render(hint, buffer);
        if self.shows_help {
            let mut help = Help::new(self.area);
            help.add_table(KEYS);
            help.draw(0, buffer);
        }
        self.canvas_view.picture(&self.canvas)
    }

    fn state(&self) -> Line<'static> {
        let (state, color) = match self.playing_since {
            _ if self.position != self.target() => (" seeking ", theme::ACCENT),
            Some(_) => (" playing ", theme::GOOD),
            None if self.position == self.len => (" the end ", theme::MUTED),
            None => (" paused ", theme::WARNING),
        };
        let speed = match self.speed_exponent {
            0.. => format!("speed {}x ", 1 << self.speed_exponent),
            _ => format!("speed 1/{} ", 1 << -self.speed_exponent),
        };
        Line::from(vec![
            Span::styled(speed, theme::QUIET),
            Span::styled(state, theme::badge(color)),
        ])
    }
}

/// The areas of the header, the canvas, the status, the timeline and the hint line.
fn rows(area: Rect) -> [Rect; 5] {
    let one = Constraint::Length(1);
    let [header, body, status, timeline, hint] =
        area.layout(&Layout::vertical([one, Constraint::Fill(1), one, one, one]));
    [header, body, status, timeline.inner(Margin::new(1, 0)), hint]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Now;

    fn replay(area: Rect) -> Replay {
        Replay::new(
            &Board::example("2000x2000"),
            2000,
            ColorDepth::True,
            area.into(),
            Moment::START,
        )
    }

    #[test]
    fn speed_pause_and_seeking_move_the_playhead() {
        let (mut replay, mut ms) = (replay(Rect::new(0, 0, 80, 24)), 0);
        let mut after_a_second = |input: Input| {
            replay.handle_input(input, Now::at_ms(ms).moment);
            for _ in 0..8 {
                ms += 125;
                replay.handle_arrived(replay.target());
                replay.handle_time(Now::at_ms(ms).moment);
            }
            replay.target()
        };
        let keys = [
            Key::Tab,
            Key::Arrow(Direction::Up),
            Key::Char(' '),
            Key::Arrow(Direction::Left),
            Key::Char('.'),
            Key::End,
            Key::Char(' '),
        ];
        assert_eq!(
            keys.map(|key| after_a_second(Input::Key(key))),
            [100, 300, 300, 200, 201, 2000, 200]
        );
        assert_eq!(after_a_second(Input::Mouse(Mouse::Press, (1, 22).into())), 200);
    }

    #[test]
    fn the_default_canvas_is_sharp_in_80x24_and_there_is_help() {
        let (area, now) = (Rect::new(0, 0, 80, 24), Moment::START);
        let mut replay =
            Replay::new(&Board::example("64x40"), 9, ColorDepth::True, area.into(), now);
        assert_eq!(replay.canvas_view.viewport.picture(), Rect::new(8, 1, 64, 20));
        replay.handle_input(Input::Key(Key::Char('?')), now);
        let mut buffer = Buffer::empty(area);
        replay.draw("", &mut buffer);
        assert!(
            String::from_iter(buffer.content.iter().map(|it| it.symbol())).contains("Home, End")
        );
    }

    #[test]
    fn it_draws_at_any_size() {
        for area in
            (0..12).flat_map(|width| (0..9).map(move |height| Rect::new(0, 0, width * 3, height)))
        {
            let (mut replay, mut buffer) = (replay(area), Buffer::empty(area));
            for key in "++-f-d".chars() {
                replay.handle_input(Input::Key(Key::Char(key)), Moment::START);
            }
            replay.handle_input(Input::Key(Key::Char('+')), Moment::START);
            replay.draw("", &mut buffer);
            assert!(buffer.content.iter().all(|cell| cell.bg != ratatui::style::Color::Reset));
        }
    }
}
