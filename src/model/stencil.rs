//! A picture in a palette's colours, with holes.

use super::{Canvas, ColorIndex, Pixel, Size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stencil(Canvas);

impl Stencil {
    /// The cell of a transparent pixel. No palette reaches this index.
    pub const CLEAR: u8 = u8::MAX;

    pub fn new(size: Size, cells: Vec<u8>) -> Option<Self> {
        Canvas::from_cells(size, cells).map(Self)
    }

    pub fn size(&self) -> Size {
        self.0.size()
    }

    pub fn cells(&self) -> &[u8] {
        self.0.cells()
    }

    /// Those that are not transparent, row by row.
    pub fn pixels(&self) -> impl Iterator<Item = Pixel> {
        let all = self.size().positions().zip(self.cells());
        all.filter(|&(_, &cell)| cell != Self::CLEAR)
            .map(|(position, &cell)| Pixel { position, color: ColorIndex(cell) })
    }
}
