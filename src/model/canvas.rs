//! The grid of colours.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Area, ColorIndex, Position, Size};

/// One colour at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pixel {
    pub position: Position,
    pub color: ColorIndex,
}

impl Pixel {
    pub const fn new(x: u16, y: u16, color: u8) -> Self {
        Self { position: Position::new(x, y), color: ColorIndex(color) }
    }
}

/// A palette index for every position, row by row.
#[derive(Clone, PartialEq, Eq)]
pub struct Canvas {
    size: Size,
    cells: Vec<u8>,
}

impl Canvas {
    pub fn filled(size: Size, color: ColorIndex) -> Self {
        Self { size, cells: vec![color.0; size.area()] }
    }

    pub fn from_cells(size: Size, cells: Vec<u8>) -> Option<Self> {
        (cells.len() == size.area()).then_some(Self { size, cells })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks_exact(self.size.width().into())
    }

    pub fn get(&self, position: Position) -> Option<ColorIndex> {
        self.index(position).map(|index| ColorIndex(self.cells[index]))
    }

    /// Returns the colour that was there, or `None` off the canvas, where nothing changes.
    pub fn set(&mut self, pixel: Pixel) -> Option<ColorIndex> {
        let index = self.index(pixel.position)?;
        Some(ColorIndex(std::mem::replace(&mut self.cells[index], pixel.color.0)))
    }

    pub fn paint(&mut self, pixels: &[Pixel]) {
        for &pixel in pixels {
            self.set(pixel);
        }
    }

    /// Where it differs from another of its size.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = Position> {
        let rows =
            (0..).zip(self.rows().zip(other.rows())).filter(|(_, (own, other))| own != other);
        rows.flat_map(|(y, (own, other))| {
            (0..)
                .zip(own.iter().zip(other))
                .filter(|(_, (own, other))| own != other)
                .map(move |(x, _)| Position::new(x, y))
        })
    }

    /// The part in `area`, which must fit it.
    pub fn cropped(&self, area: Area) -> Self {
        let cells = area.positions().filter_map(|position| self.get(position)).map(|color| color.0);
        Self { size: area.size, cells: cells.collect() }
    }

    /// With the same top left corner, cut or extended to another size.
    pub fn resized(&self, size: Size, blank: ColorIndex) -> Self {
        let color = |position| self.get(position).unwrap_or(blank).0;
        Self { size, cells: size.positions().map(color).collect() }
    }

    fn index(&self, position: Position) -> Option<usize> {
        let row_start = usize::from(position.y) * usize::from(self.size.width());
        self.size.contains(position).then_some(row_start + usize::from(position.x))
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Canvas({}, crc {:08x})", self.size, crc32fast::hash(&self.cells))
    }
}
