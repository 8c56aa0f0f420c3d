//! The placement on top of each pixel, in square tiles that are saved one at a time.

use super::fault::{Fault, Result};
use crate::model::{ColorIndex, Pixel, Position, limits};

const SIDE: u16 = 64;
const CELLS: usize = SIDE as usize * SIDE as usize;
/// Tiles are numbered as on the largest canvas, so that growing one renumbers nothing.
const TILES_PER_ROW: u16 = limits::CANVAS_SIDE / SIDE;

pub type TileId = u16;

/// A placement's id and colour in one word. Id 0 stands for no placement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Top(u64);

impl Top {
    pub fn new(id: u64, color: ColorIndex) -> Self {
        Self(id << 8 | u64::from(color.0))
    }

    pub fn id(self) -> u64 {
        self.0 >> 8
    }

    pub fn color(self) -> ColorIndex {
        ColorIndex(self.0 as u8)
    }
}

/// A painted cell as it is stored: the blank cells skipped before it, its placement, its colour.
type StoredCell = (u16, u64, u8);

/// A tile takes memory only once it has been painted on.
pub struct Tiles(Vec<Option<Box<[Top; CELLS]>>>);

impl Tiles {
    pub const COUNT: usize = TILES_PER_ROW as usize * TILES_PER_ROW as usize;

    pub fn new() -> Self {
        Self(vec![None; Self::COUNT])
    }

    pub fn id_of(position: Position) -> TileId {
        position.y / SIDE * TILES_PER_ROW + position.x / SIDE
    }

    pub fn get(&self, position: Position) -> Top {
        let tile = &self.0[usize::from(Self::id_of(position))];
        tile.as_ref().map_or(Top::default(), |cells| cells[cell_of(position)])
    }

    /// Returns what was on top before.
    pub fn set(&mut self, position: Position, top: Top) -> Top {
        let tile = &mut self.0[usize::from(Self::id_of(position))];
        let cells = tile.get_or_insert_with(|| Box::new([Top::default(); CELLS]));
        std::mem::replace(&mut cells[cell_of(position)], top)
    }

    pub fn encode(&self, id: TileId) -> Vec<u8> {
        let (mut bytes, mut skipped) = (Vec::new(), 0);
        for top in self.0[usize::from(id)].iter().flat_map(|cells| cells.iter()) {
            if top.id() == 0 {
                skipped += 1;
            } else {
                let cell: StoredCell = (std::mem::take(&mut skipped), top.id(), top.color().0);
                bytes = postcard::to_extend(&cell, bytes).expect("a Vec takes any length");
            }
        }
        bytes
    }

    /// Yields each painted pixel of a stored tile, with the id of its placement.
    pub fn decode(id: TileId, mut bytes: &[u8]) -> impl Iterator<Item = Result<(Pixel, u64)>> {
        let mut next_cell = 0;
        let mut read = move |bytes: &mut &[u8]| {
            let (skipped, placement, color): StoredCell;
            ((skipped, placement, color), *bytes) = postcard::take_from_bytes(bytes).ok()?;
            let cell = skipped.checked_add(next_cell).filter(|&cell| usize::from(cell) < CELLS)?;
            next_cell = cell + 1;
            let x = id % TILES_PER_ROW * SIDE + cell % SIDE;
            let y = id / TILES_PER_ROW * SIDE + cell / SIDE;
            Some((Pixel::new(x, y, color), placement))
        };
        std::iter::from_fn(move || {
            let unreadable = || Fault::damaged("a checkpoint is unreadable");
            (!bytes.is_empty()).then(|| read(&mut bytes).ok_or_else(unreadable))
        })
    }
}

fn cell_of(position: Position) -> usize {
    usize::from(position.y % SIDE * SIDE + position.x % SIDE)
}
