//! A rectangle of coloured dots, on its way to a terminal.

use std::cmp::Reverse;

use embedded_graphics::geometry::Point;
use embedded_graphics::primitives::{PointsIter, Rectangle};
use rustc_hash::FxHashMap;

use crate::model::Rgb;

/// Red, green, blue and opacity.
pub type Rgba = [u8; 4];

pub const CLEAR: Rgba = [0; 4];

pub fn opaque(Rgb([red, green, blue]): Rgb) -> Rgba {
    [red, green, blue, u8::MAX]
}

pub struct Bitmap {
    /// Its place in the terminal's window.
    pub area: Rectangle,
    /// Row by row.
    pub dots: Vec<Rgba>,
}

impl Bitmap {
    pub fn filled(area: Rectangle, color: Rgba) -> Self {
        Self { area, dots: vec![color; (area.size.width * area.size.height) as usize] }
    }

    pub fn width(&self) -> usize {
        self.area.size.width as usize
    }

    /// Colours those dots of `part` that the bitmap has.
    pub fn fill(&mut self, part: Rectangle, color_of: impl Fn(Point) -> Rgba) {
        let width = self.width();
        for dot in part.intersection(&self.area).points() {
            let Point { x, y } = dot - self.area.top_left;
            self.dots[y as usize * width + x as usize] = color_of(dot);
        }
    }

    /// Replaces all but the `most` commonest colours with the nearest of those.
    pub fn keep_commonest(&mut self, most: usize) {
        let mut counts = FxHashMap::<Rgba, usize>::default();
        self.dots.iter().for_each(|&dot| *counts.entry(dot).or_default() += 1);
        let mut kept = Vec::from_iter(counts.keys().copied());
        kept.sort_unstable_by_key(|color| (Reverse(counts[color]), *color));
        kept.truncate(most);
        let distance = |a: Rgba, b: Rgba| {
            (0..3).map(|it| u32::from(a[it].abs_diff(b[it])).pow(2)).sum::<u32>()
        };
        let mut nearest = FxHashMap::default();
        for dot in &mut self.dots {
            let find =
                || kept.iter().copied().min_by_key(|&it| distance(it, *dot)).unwrap_or(CLEAR);
            *dot = *nearest.entry(*dot).or_insert_with(find);
        }
    }

    /// Its colours, and each dot's place among them. `None` if there are over `most`, which is at most 256.
    pub fn indexed(&self, most: usize) -> Option<(Vec<Rgba>, Vec<u8>)> {
        let (mut colors, mut places) = (Vec::new(), FxHashMap::default());
        let mut indices = Vec::with_capacity(self.dots.len());
        for run in self.dots.chunk_by(Rgba::eq) {
            let place = *places.entry(u32::from_ne_bytes(run[0])).or_insert_with(|| {
                colors.push(run[0]);
                colors.len() - 1
            });
            if colors.len() > most {
                return None;
            }
            indices.resize(indices.len() + run.len(), place as u8);
        }
        Some((colors, indices))
    }
}
