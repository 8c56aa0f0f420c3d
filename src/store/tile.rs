//! One tile in memory: the placement on top of each of its pixels.

use super::Author;
use crate::model::{ColorIndex, PlayerId, limits};

pub const SIDE: u16 = 64;
pub const CELLS: usize = SIDE as usize * SIDE as usize;

/// The placement on top of a pixel: its id, the player whose work it is, and its colour, in one
/// word. Id 0 stands for no placement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Top(u64);

pub const OWNER_BITS: u32 = 17;
const _: () = assert!(limits::PLAYERS < 1 << OWNER_BITS);

impl Top {
    pub fn new(id: u64, owner: Option<PlayerId>, color: ColorIndex) -> Self {
        let owner = u64::from(owner.map_or(0, |owner| owner.0)) % (1 << OWNER_BITS);
        Self((id << OWNER_BITS | owner) << 8 | u64::from(color.0))
    }

    pub fn id(self) -> u64 {
        self.0 >> (OWNER_BITS + 8)
    }

    pub fn owner(self) -> Option<PlayerId> {
        Author::player((self.0 >> 8) as i64 % (1 << OWNER_BITS))
    }

    pub fn color(self) -> ColorIndex {
        ColorIndex(self.0 as u8)
    }
}

/// One number for each cell of a tile, in as many bytes as the largest of them needs.
#[derive(Clone, Default)]
struct Column(Vec<u8>);

impl Column {
    fn width(&self) -> usize {
        self.0.len() / CELLS
    }

    fn get(&self, cell: usize) -> u64 {
        let bytes = &self.0[cell * self.width()..][..self.width()];
        bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    fn set(&mut self, cell: usize, number: u64) {
        let width = self.width().max((u64::BITS - number.leading_zeros()).div_ceil(8) as usize);
        if width > self.width() {
            let mut wider = Vec::with_capacity(CELLS * width);
            (0..CELLS).for_each(|cell| wider.extend(&self.get(cell).to_le_bytes()[..width]));
            self.0 = wider;
        }
        self.0[cell * width..][..width].copy_from_slice(&number.to_le_bytes()[..width]);
    }
}

/// Most canvases need four or five bytes a pixel like this, where a [`Top`] has eight.
#[derive(Clone, Default)]
pub struct Tile {
    ids: Column,
    owners: Column,
    colors: Column,
}

impl Tile {
    pub fn get(&self, cell: usize) -> Top {
        Top::new(
            self.ids.get(cell),
            Author::player(self.owners.get(cell) as i64),
            ColorIndex(self.colors.get(cell) as u8),
        )
    }

    pub fn replace(&mut self, cell: usize, top: Top) -> Top {
        let below = self.get(cell);
        self.ids.set(cell, top.id());
        self.owners.set(cell, top.owner().map_or(0, |owner| owner.0.into()));
        self.colors.set(cell, top.color().0.into());
        below
    }

    pub fn iter(&self) -> impl Iterator<Item = Top> {
        (0..CELLS).map(|cell| self.get(cell))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tile_keeps_all_of_its_cells_as_their_numbers_grow() {
        let top = |bits: usize| {
            Top::new(1 << bits, Some(PlayerId(1 << (bits % 17))), ColorIndex(bits as u8))
        };
        let mut tile = Tile::default();
        (0..39).for_each(|bits| assert_eq!(tile.replace(bits * 105, top(bits)), Top::default()));
        assert_eq!(
            Vec::from_iter(tile.iter().filter(|top| top.id() > 0)),
            Vec::from_iter((0..39).map(top))
        );
    }
}
