//! A repaint that is too large for one transaction.
//!
//! Its rows go to disk in batches, behind the mark `canvas.unfinished_after`. Rows past the mark are
//! no part of the history. The command's last transaction clears the mark, so a crash before that
//! leaves nothing of the command, and other commits can go on between the batches.

use rusqlite::Connection;

use super::log::PlacementLog;
use crate::model::WallTime;

pub enum Unfinished {
    None,
    /// With the time of each of its rows.
    Writing(WallTime),
    /// It has been given up, and some of its rows may still be on disk.
    Abandoned,
}

impl Unfinished {
    /// The log, unless it has rows that do not count yet.
    pub fn committed<'a>(&self, log: &'a PlacementLog) -> Option<&'a PlacementLog> {
        (!matches!(self, Self::Writing(_))).then_some(log)
    }
}

pub fn set_mark(db: &Connection, after_id: Option<u64>) -> rusqlite::Result<()> {
    db.execute(
        "UPDATE canvas SET unfinished_after = ?1 WHERE unfinished_after IS NOT ?1",
        [after_id],
    )
    .map(drop)
}

/// Deletes up to `most` of the rows past the mark, and the mark with the last of them. Returns whether
/// none is left. Call it inside a transaction.
pub fn delete_rows(db: &Connection, most: u32) -> rusqlite::Result<bool> {
    let deleted = db.execute(
        "DELETE FROM placements
         WHERE id > max((SELECT unfinished_after FROM canvas), (SELECT max(id) FROM placements) - ?)",
        [most],
    )?;
    let is_last = deleted < most as usize;
    if is_last {
        set_mark(db, None)?;
    }
    Ok(is_last)
}
