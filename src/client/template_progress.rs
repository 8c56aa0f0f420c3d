//! Copying a template: which of its pixels are still wrong, and which to paint next.

use crate::model::{Canvas, Name, Pixel, Position, Template};

pub struct TemplateProgress {
    template: Template,
    /// Whether each of the template's cells differs from the canvas.
    wrong: Vec<bool>,
    remaining: u64,
    total: u64,
    /// The walk over the cells: where it is, and its step, which shares no factor with their number.
    cell: usize,
    stride: usize,
}

impl TemplateProgress {
    /// Each name gives another order, so that players who share a template spread out over it.
    pub fn new(template: Template, canvas: &Canvas, player: &Name) -> Self {
        let cells = template.area().size.area();
        let mut random =
            fastrand::Rng::with_seed(crc32fast::hash(player.as_str().as_bytes()).into());
        let stride =
            (random.usize(1..=cells)..).find(|&stride| gcd(stride, cells) == 1).unwrap_or(1);
        let total = template.pixels().count() as u64;
        let wrong = vec![false; cells];
        let mut progress =
            Self { template, wrong, remaining: 0, total, cell: random.usize(..cells), stride };
        progress.compare(canvas);
        progress
    }

    pub fn template(&self) -> &Template {
        &self.template
    }

    /// How many pixels are right, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        (self.total - self.remaining, self.total)
    }

    pub fn is_done(&self) -> bool {
        self.remaining == 0
    }

    /// Starts again from a whole canvas.
    pub fn compare(&mut self, canvas: &Canvas) {
        for position in self.template.area().positions() {
            if let Some(color) = canvas.get(position) {
                self.handle_pixel(Pixel { position, color });
            }
        }
    }

    pub fn handle_pixel(&mut self, pixel: Pixel) {
        let Some(cell) = self.template.area().index_of(pixel.position) else { return };
        let is_wrong = self.template.cell(cell).is_some_and(|wanted| wanted != pixel);
        let was_wrong = std::mem::replace(&mut self.wrong[cell], is_wrong);
        self.remaining = self.remaining + u64::from(is_wrong) - u64::from(was_wrong);
    }

    /// The next wrong pixel in this player's order that is not to be avoided.
    pub fn next(&mut self, avoid: impl Fn(Position) -> bool) -> Option<Pixel> {
        (0..self.wrong.len()).find_map(|_| {
            self.cell = (self.cell + self.stride) % self.wrong.len();
            let wanted = self.wrong[self.cell].then(|| self.template.cell(self.cell))??;
            (!avoid(wanted.position)).then_some(wanted)
        })
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::model::{Board, IndexedImage, Size};

    #[test]
    fn each_player_visits_every_wrong_pixel_once_in_an_order_of_their_own() {
        let canvas = Board::example("20x20").blank_canvas();
        let cells = [[5, 5, 5, 5, 0, IndexedImage::CLEAR]; 4].concat();
        let image = IndexedImage::new(Size::new(6, 4).unwrap(), cells).unwrap();
        let template = Template::new(image, Position::new(14, 3), canvas.size()).unwrap();
        let order = |name| {
            let mut progress = TemplateProgress::new(template.clone(), &canvas, &Name::lossy(name));
            assert_eq!(progress.progress(), (4, 20));
            Vec::from_iter((0..16).map(|_| progress.next(|_| false).unwrap().position))
        };
        let (ana, ben) = (order("ana"), order("ben"));
        assert_ne!(ana, ben);
        assert_eq!(BTreeSet::from_iter(&ana).len(), 16);
        assert!(ana.iter().all(|it| (14..18).contains(&it.x) && (3..7).contains(&it.y)));
    }
}
