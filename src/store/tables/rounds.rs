//! The `rounds` table, which has those that have ended.

use rusqlite::{Connection, OptionalExtension};

use super::conditions;
use crate::model::{PlayerId, WallTime};
use crate::rules::Finish;

/// A round's place in the history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EndedRound {
    pub at: WallTime,
    /// The last row before the next round was started.
    pub position: u64,
    /// The last of the rows that have cleared the canvas for the next round.
    pub cleared: u64,
    /// The id of its result.
    pub result: u32,
}

/// `None` for a round that has not ended.
pub fn get(db: &Connection, number: u32) -> rusqlite::Result<Option<EndedRound>> {
    let mut select = db.prepare_cached(
        "SELECT ended_ms, position, cleared, result FROM rounds WHERE number = ?",
    )?;
    let found = select.query_row([number], |row| row.try_into()).optional()?;
    Ok(found.map(|(at_ms, position, cleared, result)| EndedRound {
        at: WallTime::from_unix_ms(at_ms),
        position,
        cleared,
        result,
    }))
}

/// The number of the round that is on.
pub fn current(db: &Connection) -> rusqlite::Result<u32> {
    db.prepare_cached("SELECT coalesce(max(number), 0) + 1 FROM rounds")?
        .query_row([], |row| row.get(0))
}

/// The round before the one that is on. Before the first there is one with no rows.
pub fn latest(db: &Connection) -> rusqlite::Result<EndedRound> {
    Ok(get(db, current(db)?.saturating_sub(1))?.unwrap_or_default())
}

/// The id of a round's result, which the one that is on has only while it is finished.
pub fn result(db: &Connection, number: u32) -> rusqlite::Result<Option<u32>> {
    get(db, number)?.map_or_else(|| conditions::result(db), |round| Ok(Some(round.result)))
}

/// Ends the round that is on, and starts the players' counts again.
pub fn end(
    db: &Connection,
    EndedRound { at, position, cleared, result }: EndedRound,
) -> rusqlite::Result<()> {
    db.execute(
        "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?)",
        (at.unix_ms(), position, cleared, result),
    )?;
    db.execute_batch(
        "UPDATE players SET placed_before = placed, quiz_before = quiz_score
         WHERE placed_before != placed OR quiz_before != quiz_score",
    )?;
    conditions::set_finish(db, Finish::None)
}

/// Makes the latest round that has ended the present one again, with the counts that it had.
pub fn resume(
    db: &Connection,
    finish: Finish,
    counts: &[(PlayerId, u32, i32)],
) -> rusqlite::Result<()> {
    db.execute("DELETE FROM rounds WHERE number = (SELECT max(number) FROM rounds)", [])?;
    let mut update = db.prepare(
        "UPDATE players SET placed_before = max(0, placed_before - ?), quiz_before = quiz_before - ? WHERE id = ?",
    )?;
    for (id, placed, quiz) in counts {
        update.execute((placed, quiz, id.0))?;
    }
    conditions::set_finish(db, finish)
}
