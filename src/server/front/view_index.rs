//! Which connections see a pixel, found without a pass over them all.

use rustc_hash::FxHashMap;

use super::table::ConnectionId;
use crate::model::{Area, Position};

const TILE_SIDE: u16 = 32;

/// Each view is listed under every tile of the canvas that it touches.
#[derive(Default)]
pub struct ViewIndex {
    tiles: FxHashMap<Position, Vec<(ConnectionId, Area)>>,
}

impl ViewIndex {
    pub fn insert(&mut self, id: ConnectionId, view: Area) {
        tiles_of(view).for_each(|tile| self.tiles.entry(tile).or_default().push((id, view)));
    }

    pub fn remove(&mut self, id: ConnectionId, view: Area) {
        for tile in tiles_of(view) {
            let views = self.tiles.entry(tile).or_default();
            views.retain(|&(other, _)| other != id);
            if views.is_empty() {
                self.tiles.remove(&tile);
            }
        }
    }

    pub fn viewers_of(&self, position: Position) -> impl Iterator<Item = ConnectionId> {
        let views = self.tiles.get(&tile_of(position)).into_iter().flatten();
        views.filter(move |(_, view)| view.contains(position)).map(|&(id, _)| id)
    }
}

fn tile_of(Position { x, y }: Position) -> Position {
    Position::new(x / TILE_SIDE, y / TILE_SIDE)
}

fn tiles_of(view: Area) -> impl Iterator<Item = Position> {
    let last = view.position(view.size.area() - 1);
    Area::spanning(tile_of(view.corner), tile_of(last)).positions()
}
