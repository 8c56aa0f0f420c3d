//! Reading single rows of the `placements` table.

use rusqlite::{Connection, OptionalExtension, Row};

use super::author::Author;
use crate::model::{ColorIndex, Name, Pixel, PlayerId, WallTime};

pub const SELECT_ENTRIES: &str = "SELECT at_ms, x, y, color, author, players.name
    FROM placements LEFT JOIN players ON players.id = author
    WHERE placements.id > ? AND placements.id <= ? ORDER BY placements.id";

/// One placement, with its time and author.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub at: WallTime,
    pub author: String,
    pub pixel: Pixel,
}

pub fn entry(db: &Connection, id: u64) -> rusqlite::Result<Entry> {
    db.prepare_cached(SELECT_ENTRIES)?.query_row([id - 1, id], read_entry)
}

/// A placement that is not a correction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub id: u64,
    pub owner: Option<PlayerId>,
    pub color: ColorIndex,
    /// Always an earlier row, even in a damaged file, so that following these ends.
    pub below: u64,
}

/// The placement that row `id` shows: itself, or the one that it restores. `None` for a blank pixel.
pub fn origin(db: &Connection, id: u64) -> rusqlite::Result<Option<Origin>> {
    let mut select = db.prepare_cached(
        "SELECT id, author, color, min(below, id - 1) FROM placements
         WHERE id = (SELECT min(coalesce(restores, id), id) FROM placements WHERE id = ?)",
    )?;
    let read = |row: &Row| {
        let (id, author, color, below) = row.try_into()?;
        Ok(Origin { id, owner: Author::player(author), color: ColorIndex(color), below })
    };
    select.query_row([id], read).optional()
}

/// The entry of the [`origin`] of row `id`. Most rows are their own, and are read only once.
pub fn original_entry(db: &Connection, id: u64) -> rusqlite::Result<Option<Entry>> {
    let mut select = db.prepare_cached(
        "SELECT at_ms, x, y, color, author, players.name
         FROM placements LEFT JOIN players ON players.id = author
         WHERE placements.id = ? AND restores IS NULL",
    )?;
    match select.query_row([id], read_entry).optional()? {
        None => origin(db, id)?.map(|origin| entry(db, origin.id)).transpose(),
        found => Ok(found),
    }
}

/// How many of the first `len` rows had been written by `time`. Times never fall, so a binary search
/// needs no index.
pub fn position_at(db: &Connection, len: u64, time: WallTime) -> rusqlite::Result<u64> {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = high - (high - low) / 2;
        if entry(db, middle)?.at <= time {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    Ok(low)
}

pub fn read_entry(row: &Row) -> rusqlite::Result<Entry> {
    let (at_ms, x, y, color, author, name): (_, _, _, _, _, Option<String>) = row.try_into()?;
    Ok(Entry {
        at: WallTime::from_unix_ms(at_ms),
        author: name
            .map_or_else(|| Author::describe(author), |name| Name::lossy(&name).to_string()),
        pixel: Pixel::new(x, y, color),
    })
}
