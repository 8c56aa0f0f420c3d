//! The placement on top of each pixel, in square tiles that are saved one at a time.

use super::tables::author::Author;
use super::tile::{CELLS, OWNER_BITS, SIDE, Tile, TopPlacement};
use crate::model::{ColorIndex, Position, limits};
use crate::store::error::{FileError, Result};

/// Tiles are numbered as on the largest canvas, so that growing one renumbers nothing.
const TILES_PER_ROW: u16 = limits::CANVAS_SIDE / SIDE;

pub type TileId = u16;

/// A painted cell as it is stored: the blank cells skipped before it, and the parts of its `TopPlacement`.
type StoredCell = (u16, u64, u32, u8);

/// A tile takes memory only once it has been painted on.
pub struct Tiles {
    tiles: Vec<Option<Box<Tile>>>,
    /// How many pixels are each player's, by id.
    standing: Vec<u32>,
}

impl Tiles {
    pub const COUNT: usize = TILES_PER_ROW as usize * TILES_PER_ROW as usize;

    pub fn new() -> Self {
        Self { tiles: vec![None; Self::COUNT], standing: vec![0; 1 << OWNER_BITS] }
    }

    pub fn id_of(position: Position) -> TileId {
        position.y / SIDE * TILES_PER_ROW + position.x / SIDE
    }

    /// How many tiles have been painted on.
    pub fn painted(&self) -> usize {
        self.tiles.iter().flatten().count()
    }

    pub fn get(&self, position: Position) -> TopPlacement {
        let tile = &self.tiles[usize::from(Self::id_of(position))];
        tile.as_ref().map_or(TopPlacement::default(), |tile| tile.get(cell_of(position)))
    }

    /// Returns what was on top before.
    pub fn set(&mut self, position: Position, top: TopPlacement) -> TopPlacement {
        let tile = &mut self.tiles[usize::from(Self::id_of(position))];
        let below = tile.get_or_insert_default().replace(cell_of(position), top);
        if let Some(owner) = top.owner() {
            self.standing[owner.0 as usize] += 1;
        }
        if let Some(owner) = below.owner() {
            self.standing[owner.0 as usize] -= 1;
        }
        below
    }

    pub fn standing(&self) -> &[u32] {
        &self.standing
    }

    pub fn encode(&self, id: TileId) -> Vec<u8> {
        let (mut bytes, mut skipped) = (Vec::new(), 0);
        for top in self.tiles[usize::from(id)].iter().flat_map(|tile| tile.iter()) {
            if top.id() == 0 {
                skipped += 1;
            } else {
                let owner = top.owner().map_or(0, |owner| owner.0);
                let cell: StoredCell =
                    (std::mem::take(&mut skipped), top.id(), owner, top.color().0);
                bytes = postcard::to_extend(&cell, bytes).expect("a Vec takes any length");
            }
        }
        bytes
    }

    /// Yields each painted pixel of a stored tile.
    pub fn decode(
        id: TileId,
        mut bytes: &[u8],
    ) -> impl Iterator<Item = Result<(Position, TopPlacement)>> {
        let mut next_cell = 0;
        let mut read = move |bytes: &mut &[u8]| {
            let (skipped, placement, owner, color): StoredCell;
            ((skipped, placement, owner, color), *bytes) = postcard::take_from_bytes(bytes).ok()?;
            let cell = skipped.checked_add(next_cell).filter(|&cell| usize::from(cell) < CELLS)?;
            next_cell = cell + 1;
            Some((
                position_of(id, cell),
                TopPlacement::new(placement, Author::player(owner.into()), ColorIndex(color)),
            ))
        };
        std::iter::from_fn(move || {
            let unreadable = || FileError::damaged("a checkpoint is unreadable");
            (!bytes.is_empty()).then(|| read(&mut bytes).ok_or_else(unreadable))
        })
    }
}

fn cell_of(position: Position) -> usize {
    usize::from(position.y % SIDE * SIDE + position.x % SIDE)
}

fn position_of(id: TileId, cell: u16) -> Position {
    Position::new(id % TILES_PER_ROW * SIDE + cell % SIDE, id / TILES_PER_ROW * SIDE + cell / SIDE)
}
