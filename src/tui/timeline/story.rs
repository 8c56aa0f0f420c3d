//! One pixel's story up to the moment on screen: who painted it, and what was there before.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::client::{Asking, Playback};
use crate::model::{Layer, Moment, PastQuery, Position, Report, limits};
use crate::tui::theme::{self, TerminalPalette};
use crate::tui::viewport::Viewport;
use crate::tui::widgets::{chip, popup};

const ASKING_GAP: Duration = Duration::from_millis(150);
const WIDTH: u16 = 44;

pub struct Story {
    /// The pixel that is chosen.
    pub position: Option<Position>,
    asking: Asking<(PastQuery, u64)>,
    answer: Option<(Position, Result<Vec<Layer>, String>)>,
}

/// What to call the author of a layer.
pub fn author(layer: &Layer) -> &str {
    layer.author.as_deref().unwrap_or("somebody")
}

impl Story {
    pub fn new() -> Self {
        Self {
            position: None,
            asking: Asking::new(ASKING_GAP, Some(limits::PAST_REFRESH)),
            answer: None,
        }
    }

    pub fn poll_query(&mut self, playback: &Playback, now: Moment) -> Option<PastQuery> {
        self.query(playback).filter(|&query| self.asking.poll((query, playback.version), now))
    }

    pub fn deadline(&self, playback: &Playback) -> Option<Moment> {
        self.asking.due(&(self.query(playback)?, playback.version))
    }

    pub fn handle_lost(&mut self) {
        self.asking.handle_answer(true);
    }

    pub fn handle_report(&mut self, query: PastQuery, report: &Report) {
        let PastQuery::Story { position, .. } = query else { return };
        let layers = match report {
            Report::Story(layers) => Ok(layers.clone()),
            Report::Refused(why) => Err(why.message.clone()),
            _ => Err(String::new()),
        };
        self.asking.handle_answer(layers.is_err());
        self.answer = Some((position, layers));
    }

    /// It takes the half of the picture's room in which the pixel is not.
    pub fn draw(
        &self,
        viewport: &Viewport,
        room: Rect,
        colors: &TerminalPalette,
        buffer: &mut Buffer,
    ) {
        let Some(position) = self.position else { return };
        let line = |layer: &Layer| {
            let name = colors
                .palette()
                .contains(layer.pixel.color)
                .then(|| &colors.palette().swatch(layer.pixel.color).name);
            Line::from(vec![
                Span::styled(format!("{} ", layer.at.time_of_day()), theme::QUIET),
                chip(colors.fill(layer.pixel.color)),
                Span::styled(format!(" {}", author(layer)), theme::STRONG),
                Span::styled(format!(" {}", name.map_or("", String::as_str)), theme::QUIET),
            ])
        };
        let note = |text: &str| Line::styled(text.to_owned(), theme::QUIET);
        let lines = match self.answer.as_ref().filter(|it| it.0 == position).map(|it| &it.1) {
            None => vec![note("…")],
            Some(Err(problem)) => vec![note(problem)],
            Some(Ok(layers)) if layers.is_empty() => vec![note("Nobody had painted it")],
            Some(Ok(layers)) => {
                let end = note(if layers.len() < limits::STORY_LAYERS {
                    "and before that it was blank"
                } else {
                    "…"
                });
                layers.iter().map(line).chain([end]).collect()
            }
        };
        let width = (lines.iter().map(Line::width).max().unwrap_or(0) as u16 + 4)
            .clamp(15, WIDTH)
            .min(room.width);
        let is_on_right =
            viewport.cells_of(position).is_some_and(|it| it.x >= room.x + room.width / 2);
        let x = if is_on_right { room.x } else { room.right() - width };
        let area = Rect { x, width, height: room.height.min(lines.len() as u16 + 2), ..room };
        popup::draw(&position.to_string(), theme::ACCENT, lines, area, buffer);
    }

    fn query(&self, playback: &Playback) -> Option<PastQuery> {
        Some(PastQuery::Story {
            timeline: playback.timeline(),
            row: playback.frame()?.row,
            position: self.position?,
        })
    }
}
