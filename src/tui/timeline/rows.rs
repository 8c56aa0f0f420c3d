//! The rows of text around a timeline's picture.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::{Purpose, Timeline, story};
use crate::client::Playback;
use crate::model::text;
use crate::tui::own_pixels::OwnPart;
use crate::tui::theme;
use crate::tui::widgets::help::Help;
use crate::tui::widgets::{fill, key_hints, spread, title};

const KEYS: &[(&str, &str)] = &[
    ("Space", "play or pause"),
    ("← →", "seek"),
    ("drag the bar", "seek to there"),
    ("Home, End", "the start, the end"),
    (", .", "one placement"),
    ("↑ ↓", "faster, slower"),
    ("[ ]", "another round"),
    ("+ -", "zoom in and out"),
    ("f", "fit the whole canvas"),
    ("WASD, drag", "pan"),
    ("click, i", "a pixel's story"),
];

pub struct Rows {
    header: Rect,
    pub body: Rect,
    status: Rect,
    pub bar: Rect,
    pub hints: Rect,
}

impl Rows {
    pub fn of(area: Rect) -> Self {
        let one = Constraint::Length(1);
        let [header, body, status, bar, hints] =
            area.layout(&Layout::vertical([one, Constraint::Fill(1), one, one, one]));
        Self { header, body, status, bar: bar.inner(Margin::new(1, 0)), hints }
    }
}

impl Timeline {
    pub(super) fn draw_rows(&self, buffer: &mut Buffer) {
        let (rows, playback) = (Rows::of(self.surface.area), &self.playback);
        for row in [rows.header, rows.status, Rect { x: 0, width: rows.status.width, ..rows.bar }] {
            fill(row, theme::PANEL, buffer);
        }
        let kind = if playback.timeline().is_clean { "" } else { " with all that was taken back" };
        let past = Span::styled(" THE PAST ", theme::badge(theme::WARNING));
        let name = Line::from(vec![past, title(&self.title), Span::styled(kind, theme::QUIET)]);
        let step = text::grouped(playback.frame().map_or(0, |frame| frame.mark.step));
        let count = format!("{step} of {} ", text::count(playback.steps(), "placement"));
        spread(name, Line::styled(count, theme::QUIET), rows.header, buffer);
        let caption = self
            .own
            .as_ref()
            .filter(|_| playback.problem.is_none())
            .and_then(OwnPart::describe)
            .unwrap_or_else(|| caption(playback));
        spread(Line::raw(format!(" {caption}")), state(playback), rows.status, buffer);
        self.bar().draw(playback, buffer);
        self.hints().render(rows.hints, buffer);
        if self.shows_help {
            let mut help = Help::new(self.surface.area);
            help.add_table(&[KEYS, &self.own_keys()].concat());
            if matches!(self.purpose, Purpose::Console { .. }) {
                help.add_note(
                    "To restore just a part, zoom in on it, or drag over it before you press z.",
                );
            }
            help.draw(0, buffer);
        }
    }

    pub(super) fn hints(&self) -> Line<'static> {
        let space = ("Space", if self.playback.is_playing() { "pause" } else { "play" });
        let (first, last) =
            ([space, ("←→", "seek")], [("i", "who painted"), ("↑↓", "speed"), ("?", "help")]);
        key_hints(&[&first[..], &self.own_keys(), &last].concat(), self.surface.area.width)
    }

    /// The keys that depend on where it was opened.
    fn own_keys(&self) -> Vec<(&'static str, &'static str)> {
        let mine = self.own.as_ref().map_or(("m", "my pixels"), OwnPart::hint);
        match self.purpose {
            Purpose::Replay => vec![("q", "quit")],
            Purpose::Game { is_player: true } => vec![("Esc", "back to now"), mine],
            Purpose::Game { is_player: false } => vec![("Esc", "back to now")],
            Purpose::Console { .. } if self.playback.timeline().is_clean => {
                vec![("Esc", "back to now"), ("c", "show all")]
            }
            Purpose::Console { selection } => {
                let restore =
                    if selection.is_some() { "restore the area" } else { "restore the view" };
                vec![("Esc", "back"), ("r", restore), ("c", "players' view")]
            }
        }
    }
}

fn caption(playback: &Playback) -> String {
    match (&playback.problem, playback.frame().map(|frame| &frame.latest)) {
        (Some(problem), _) => text::capitalized(problem),
        (_, None) => "Reading the history…".to_owned(),
        (_, Some(None)) if playback.steps() == 0 => {
            "Nothing has been placed in this round".to_owned()
        }
        (_, Some(None)) => "A blank canvas".to_owned(),
        (_, Some(Some(layer))) => format!(
            "{}  {} at {}",
            layer.at.date_and_time(),
            story::author(layer),
            layer.pixel.position
        ),
    }
}

fn state(playback: &Playback) -> Line<'static> {
    let (state, color) = match playback.is_playing() {
        true => (" playing ", theme::GOOD),
        false if playback.has_ended() => (" the end ", theme::MUTED),
        false if playback.has_arrived() => (" paused ", theme::WARNING),
        false => (" seeking ", theme::ACCENT),
    };
    let speed = match playback.speed_exponent {
        0 => String::new(),
        faster @ 1.. => format!("speed {}x ", 1 << faster),
        slower => format!("speed 1/{} ", 1 << -slower),
    };
    Line::from(vec![Span::styled(speed, theme::QUIET), Span::styled(state, theme::badge(color))])
}
