//! The end of the feed, which event streams read at their own pace.

use std::collections::VecDeque;

use crate::model::{Pixel, limits};

#[derive(Default)]
pub struct RecentPixels {
    pixels: VecDeque<Pixel>,
    /// The feed's position after the last of them.
    end: u64,
    /// How often the whole canvas has been loaded.
    loads: u32,
    /// The feed's position at the latest of those, unless that was the first.
    jumped_to: Option<u64>,
}

impl RecentPixels {
    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn loads(&self) -> u32 {
        self.loads
    }

    /// A reader who is at this position may have an older picture, since growth adds no pixel.
    pub fn jumped_to(&self) -> Option<u64> {
        self.jumped_to
    }

    /// Forgets them all, because the canvas has been loaded anew at `position`.
    pub fn restart_at(&mut self, position: u64) {
        let jumped_to = (self.loads > 0).then_some(position);
        *self = Self { pixels: VecDeque::new(), end: position, loads: self.loads + 1, jumped_to };
    }

    pub fn extend(&mut self, pixels: &[Pixel]) {
        self.pixels.extend(pixels);
        self.end += pixels.len() as u64;
        self.pixels.drain(..self.pixels.len().saturating_sub(limits::RESUMABLE_PIXELS));
    }

    /// Those after a position in the feed, or `None` if they are not all known.
    pub fn after(&self, position: u64) -> Option<impl Iterator<Item = Pixel>> {
        let count = usize::try_from(self.end.checked_sub(position)?).ok()?;
        Some(self.pixels.range(self.pixels.len().checked_sub(count)?..).copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_are_known() {
        let mut recent = RecentPixels::default();
        recent.restart_at(10);
        recent.extend(&vec![Pixel::new(0, 0, 1); limits::RESUMABLE_PIXELS]);
        recent.extend(&[Pixel::new(1, 1, 2)]);
        let count = |position| recent.after(position).map(Iterator::count);
        let end = recent.end();
        let counts = [10, 11, end, end + 1].map(count);
        assert_eq!(counts, [None, Some(limits::RESUMABLE_PIXELS), Some(0), None]);
        assert_eq!(recent.after(end - 1).unwrap().next(), Some(Pixel::new(1, 1, 2)));
    }
}
