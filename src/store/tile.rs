//! One tile in memory: the placement on top of each of its pixels.

use super::tables::author::Author;
use crate::model::{ColorIndex, PlayerId};

pub const SIDE: u16 = 64;
pub const CELLS: usize = SIDE as usize * SIDE as usize;

/// The placement on top of a pixel: its id, the player whose work it is, and its colour, in one
/// word. Id 0 stands for no placement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TopPlacement(u64);

pub const OWNER_BITS: u32 = 17;
const _: () = assert!(PlayerId::EARLIER_ROUND.0 < 1 << OWNER_BITS);

impl TopPlacement {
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

/// One number for each cell of a tile, in as many bytes as the largest of them needs. Spare bytes at
/// the end let every cell be read and written as the low part of a whole word.
#[derive(Clone)]
struct Column {
    width: usize,
    bytes: Vec<u8>,
}

impl Default for Column {
    fn default() -> Self {
        Self::of_width(0)
    }
}

impl Column {
    fn of_width(width: usize) -> Self {
        Self { width, bytes: vec![0; CELLS * width + size_of::<u64>()] }
    }

    fn largest(&self) -> u64 {
        (1 << (8 * self.width)) - 1
    }

    fn get(&self, cell: usize) -> u64 {
        let word = self.bytes[cell * self.width..].first_chunk().expect("there are spare bytes");
        u64::from_le_bytes(*word) & self.largest()
    }

    #[inline]
    fn set(&mut self, cell: usize, number: u64) {
        if number > self.largest() {
            self.widen(number);
        }
        let others = !self.largest();
        let word =
            self.bytes[cell * self.width..].first_chunk_mut().expect("there are spare bytes");
        *word = (u64::from_le_bytes(*word) & others | number).to_le_bytes();
    }

    #[cold]
    fn widen(&mut self, for_number: u64) {
        let mut wider = Self::of_width(for_number.ilog2() as usize / 8 + 1);
        if self.width > 0 {
            (0..CELLS).for_each(|cell| wider.set(cell, self.get(cell)));
        }
        *self = wider;
    }
}

/// Most canvases need four or five bytes a pixel like this, where a [`TopPlacement`] has eight.
#[derive(Clone, Default)]
pub struct Tile {
    ids: Column,
    owners: Column,
    colors: Column,
}

impl Tile {
    pub fn get(&self, cell: usize) -> TopPlacement {
        TopPlacement::new(
            self.ids.get(cell),
            Author::player(self.owners.get(cell) as i64),
            ColorIndex(self.colors.get(cell) as u8),
        )
    }

    pub fn replace(&mut self, cell: usize, top: TopPlacement) -> TopPlacement {
        let below = self.get(cell);
        self.ids.set(cell, top.id());
        self.owners.set(cell, top.owner().map_or(0, |owner| owner.0.into()));
        self.colors.set(cell, top.color().0.into());
        below
    }

    pub fn iter(&self) -> impl Iterator<Item = TopPlacement> {
        (0..CELLS).map(|cell| self.get(cell))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tile_keeps_all_of_its_cells_as_their_numbers_grow() {
        let top = |bits: usize| {
            TopPlacement::new(1 << bits, Some(PlayerId(1 << (bits % 17))), ColorIndex(bits as u8))
        };
        let mut tile = Tile::default();
        (0..39).for_each(|bits| {
            assert_eq!(tile.replace(bits * 105, top(bits)), TopPlacement::default())
        });
        assert_eq!(
            Vec::from_iter(tile.iter().filter(|top| top.id() > 0)),
            Vec::from_iter((0..39).map(top))
        );
    }
}
