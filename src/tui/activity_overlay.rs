//! Signs of other players on the picture: their new pixels, their intents, and the heat map.

use std::collections::VecDeque;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use rustc_hash::FxHashMap;

use super::scene::{Scene, Sign, Tint};
use super::theme::{self, ColorDepth};
use super::viewport::Viewport;
use crate::model::{HeatSample, Intent, Moment, Position, Rgb, limits};

const FLASH_TIME: Duration = Duration::from_millis(600);
const MAX_FLASHES: usize = 200;
/// More name labels than this would hide the picture.
const MAX_NAMES: usize = 12;

const HEAT_HALF_LIFE: Duration = Duration::from_secs(120);
/// The heat map's colours, from the least activity to the most.
const HEAT_RAMP: [[u8; 3]; 5] =
    [[95, 0, 135], [215, 0, 95], [255, 95, 0], [255, 215, 0], [255, 255, 215]];
const HEAT_REDRAW: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct ActivityOverlay {
    /// Other players' latest pixels, oldest first, each with when it was placed.
    flashes: VecDeque<(Position, Moment)>,
    /// Everyone's latest pixels in the same form, for the heat map.
    placed: VecDeque<(Position, Moment)>,
}

impl ActivityOverlay {
    pub fn handle_pixel(&mut self, position: Position, is_own: bool, now: Moment) {
        let push = |queue: &mut VecDeque<_>, limit| {
            queue.drain(..(queue.len() + 1).saturating_sub(limit));
            queue.push_back((position, now));
        };
        push(&mut self.placed, limits::HEAT_PIXELS);
        if !is_own {
            push(&mut self.flashes, MAX_FLASHES);
        }
    }

    /// Replaces the recorded pixels with the server's list, which goes further back.
    pub fn handle_heat(&mut self, heat: &[HeatSample], now: Moment) {
        let newest = heat.iter().take(limits::HEAT_PIXELS);
        self.placed = newest.rev().map(|it| (it.position, now - it.age)).collect();
    }

    pub fn deadline(&self, shows_heat: bool, now: Moment) -> Option<Moment> {
        let flash_ends = self.flashes.iter().map(|&(_, at)| at + FLASH_TIME).find(|&end| end > now);
        flash_ends.or(shows_heat.then(|| now + HEAT_REDRAW))
    }

    pub fn mark_flashes(&self, scene: &mut Scene, now: Moment) {
        for &(position, _) in self.flashes.iter().filter(|&&(_, at)| now < at + FLASH_TIME) {
            scene.mark(position, Sign::Flash, None);
        }
    }

    /// The heat map of the units in view.
    pub fn heat(&self, viewport: &Viewport, now: Moment) -> Tint {
        let (pixels, mut warmth) = (viewport.zoom().pixels, FxHashMap::<_, f32>::default());
        for &(position, at) in &self.placed {
            if now.since(at) < limits::HEAT_SPAN && viewport.shows(position) {
                *warmth.entry((position.x / pixels, position.y / pixels)).or_default() +=
                    0.5_f32.powf(now.since(at).div_duration_f32(HEAT_HALF_LIFE));
            }
        }
        // A block of many pixels needs more paint to be as hot as one pixel.
        let step = |warmth: f32| ((warmth / f32::from(pixels)).sqrt() * 2.5) as usize;
        Tint::Heat(
            warmth
                .into_iter()
                .map(|(unit, warmth)| (unit, Rgb(HEAT_RAMP[step(warmth).min(4)])))
                .collect(),
        )
    }
}

/// What the colours of the heat map mean.
pub fn heat_scale(depth: ColorDepth) -> Line<'static> {
    let mut scale = Line::from(Span::styled(" old ", theme::QUIET));
    scale.extend(HEAT_RAMP.map(|rgb| Span::styled("  ", Style::new().bg(depth.color(Rgb(rgb))))));
    scale.push_span(Span::styled(" new, busy  ", theme::QUIET));
    scale
}

/// Writes the names of those who aim beside their pixels. No name covers an aim or the `cursor`.
pub fn draw_names(intents: &[Intent], cursor: Position, viewport: &Viewport, buffer: &mut Buffer) {
    let picture = viewport.picture();
    let in_view =
        || intents.iter().filter_map(|intent| Some((intent, viewport.cells_of(intent.position)?)));
    let mut taken: Vec<Rect> = in_view()
        .map(|(_, cells)| cells)
        .chain(viewport.cells_of(cursor).map(|it| it.outer(Margin::new(1, 0))))
        .collect();
    for (intent, cells) in in_view().take(MAX_NAMES) {
        let label = Span::styled(intent.name.as_str(), theme::badge(theme::ACCENT));
        let width = picture.width.min(label.width() as u16);
        let x = cells.x.min(picture.right() - width);
        let spots = [(x, cells.y.saturating_sub(1)), (cells.right(), cells.y), (x, cells.bottom())];
        let is_free = |spot: &Rect| {
            picture.intersection(*spot) == *spot && !taken.iter().any(|it| it.intersects(*spot))
        };
        if let Some(spot) = spots.map(|(x, y)| Rect::new(x, y, width, 1)).into_iter().find(is_free)
        {
            label.render(spot.intersection(buffer.area), buffer);
            taken.push(spot);
        }
    }
}
