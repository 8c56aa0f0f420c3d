//! The row that shows where in the history the picture is: the round on screen as a gauge, between the numbers
//! of those before and after it.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::client::Playback;
use crate::tui::theme;
use crate::tui::widgets::gauge;

/// So many rounds are shown on either side.
const NEIGHBORS: u32 = 3;

pub struct Bar {
    area: Rect,
    round: u32,
    before: Vec<(u32, Span<'static>)>,
    after: Vec<(u32, Span<'static>)>,
}

impl Bar {
    pub fn new(round: u32, rounds: u32, area: Rect) -> Self {
        let label = |number| match number == round {
            true => (number, Span::styled(format!(" round {number} "), theme::KEY)),
            false => (number, Span::styled(format!(" {number} "), theme::QUIET)),
        };
        let before = (round.saturating_sub(NEIGHBORS).max(1)..=round)
            .filter(|_| rounds > 1)
            .map(label)
            .collect();
        let after =
            (round..=rounds.min(round.saturating_add(NEIGHBORS))).skip(1).map(label).collect();
        Self { area, round, before, after }
    }

    /// From 0 to 1, along the round on screen.
    pub fn along(&self, column: u16) -> f64 {
        let gauge = self.gauge();
        (f64::from(column.saturating_sub(gauge.x)) / f64::from(gauge.width.max(2) - 1)).min(1.0)
    }

    /// Another round, if its number is there.
    pub fn round_at(&self, column: u16) -> Option<u32> {
        let mut end = self.area.x;
        let found = self.parts(0.0).find(|(_, span)| {
            end += span.width() as u16;
            column < end
        });
        found.map(|it| it.0).filter(|&it| it != self.round)
    }

    pub fn draw(&self, playback: &Playback, buffer: &mut Buffer) {
        Line::from_iter(self.parts(playback.fraction()).map(|it| it.1)).render(self.area, buffer);
    }

    fn parts(&self, fraction: f64) -> impl Iterator<Item = (u32, Span<'static>)> {
        let gauge =
            gauge(fraction, self.gauge().width, theme::WARNING).map(|span| (self.round, span));
        self.before.iter().cloned().chain(gauge).chain(self.after.iter().cloned())
    }

    fn gauge(&self) -> Rect {
        let [before, after] = [&self.before, &self.after]
            .map(|labels| labels.iter().map(|it| it.1.width() as u16).sum::<u16>());
        Rect {
            x: self.area.x + before,
            width: self.area.width.saturating_sub(before + after),
            ..self.area
        }
    }
}
