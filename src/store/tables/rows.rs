//! The rows of the `placements` table. Every one that is read is checked against its checksum.

use rusqlite::Connection;

use super::author::Author;
use crate::model::{Pixel, WallTime};
use crate::rules::Row;
use crate::store::error::{FileError, Result};

/// A row's columns, without its checksum.
pub type Columns = [Option<i64>; 8];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub id: u64,
    pub at: WallTime,
    /// See [`Author::to_column`].
    pub author: i64,
    pub pixel: Pixel,
    pub below: u64,
    pub restores: Option<u64>,
}

impl Placement {
    /// With the checksum last.
    pub fn to_columns(self) -> impl Iterator<Item = Option<i64>> {
        let Self { id, at, author, pixel: Pixel { position, color }, below, restores } = self;
        let columns = [
            Some(id.cast_signed()),
            Some(at.unix_ms()),
            Some(author),
            Some(position.x.into()),
            Some(position.y.into()),
            Some(color.0.into()),
            Some(below.cast_signed()),
            restores.map(u64::cast_signed),
        ];
        columns.into_iter().chain([Some(checksum(&columns).into())])
    }

    pub fn to_row(self) -> Row {
        let Self { id, at, pixel, below, restores, .. } = self;
        Row { id, at, author: Author::player(self.author), pixel, below, restores }
    }

    /// `None` unless it is row `id`, and is sound. Links lead only to earlier rows, so following them ends.
    fn read(row: &rusqlite::Row, id: u64) -> Option<Self> {
        let mut columns = Columns::default();
        for (index, column) in columns.iter_mut().enumerate() {
            *column = row.get_ref(index).ok()?.as_i64_or_null().ok()?;
        }
        let [stored_id, at_ms, author, x, y, color, below, restores] = columns;
        let earlier = |link: i64| u64::try_from(link).ok().filter(|&link| link < id);
        let placement = Self {
            id,
            at: WallTime::from_unix_ms(at_ms?),
            author: author?,
            pixel: Pixel::new(x?.try_into().ok()?, y?.try_into().ok()?, color?.try_into().ok()?),
            below: earlier(below?)?,
            restores: restores.map_or(Some(None), |link| earlier(link).map(Some))?,
        };
        let is_sound =
            row.get_ref(columns.len()).ok()?.as_i64().ok()? == i64::from(checksum(&columns));
        (is_sound && stored_id? == id.cast_signed()).then_some(placement)
    }
}

/// The low half of a CRC-32, which SQLite stores in three bytes.
pub fn checksum(columns: &Columns) -> i16 {
    let bytes = columns.map(|column| column.unwrap_or(-1).to_le_bytes());
    crc32fast::hash(bytes.as_flattened()) as i16
}

pub fn get(db: &Connection, id: u64) -> Result<Placement> {
    range(db, id.saturating_sub(1), id)?.pop().ok_or_else(|| unsound(id))
}

/// The rows with ids in `after + 1..=last`.
pub fn range(db: &Connection, after: u64, last: u64) -> Result<Vec<Placement>> {
    let mut found = Vec::new();
    for_each(db, after, last, |placement| {
        found.push(placement);
        Ok(())
    })?;
    Ok(found)
}

/// Visits the rows with ids in `after + 1..=last`, in order.
pub fn for_each(
    db: &Connection,
    after: u64,
    last: u64,
    mut visit: impl FnMut(Placement) -> Result<()>,
) -> Result<()> {
    let mut select = db.prepare_cached(
        "SELECT id, at_ms, author, x, y, color, below, restores, checksum FROM placements
         WHERE id > ? ORDER BY id",
    )?;
    let mut rows = select.query([after])?;
    for id in after + 1..=last {
        visit(rows.next()?.and_then(|row| Placement::read(row, id)).ok_or_else(|| unsound(id))?)?;
    }
    Ok(())
}

/// The placement that row `id` shows: itself, or the one that it restores. `None` for a blank pixel.
pub fn origin(db: &Connection, id: u64) -> Result<Option<Placement>> {
    match (id > 0).then(|| get(db, id)).transpose()? {
        Some(Placement { restores: Some(0), .. }) => Ok(None),
        Some(Placement { restores: Some(layer), .. }) => get(db, layer).map(Some),
        row => Ok(row),
    }
}

/// How many of the first `len` rows had been written by `time`. Times never fall, so a binary search
/// needs no index.
pub fn position_at(db: &Connection, len: u64, time: WallTime) -> Result<u64> {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = high - (high - low) / 2;
        if get(db, middle)?.at <= time {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    Ok(low)
}

/// The last row that counts. Those past the mark are of a repaint that has not been finished.
pub fn last_finished_id(db: &Connection) -> rusqlite::Result<u64> {
    let select =
        "SELECT coalesce(unfinished_after, (SELECT max(id) FROM placements), 0) FROM canvas";
    db.query_row(select, [], |row| row.get(0))
}

fn unsound(id: u64) -> FileError {
    FileError::damaged(format!("placement {id} is missing or fails its checksum"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A CRC is linear, so what holds for one row holds for all.
    #[test]
    fn each_flipped_bit_changes_the_checksum() {
        let columns = [Some(1); 8];
        for (column, bit) in (0..8).flat_map(|column| (0..64).map(move |bit| (column, bit))) {
            let mut flipped = columns;
            flipped[column] = Some(1 ^ (1 << bit));
            assert_ne!(checksum(&flipped), checksum(&columns), "bit {bit} of column {column}");
        }
    }
}
