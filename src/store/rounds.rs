//! The rounds that have ended, and the standings that are stored with each.

use rusqlite::{Connection, Row};

use super::file_error::Result;
use super::schema;
use super::standings::{PlayerRow, Tally};
use crate::model::{PlayerId, Score, WallTime};

/// A round's place in the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EndedRound {
    pub at: WallTime,
    /// Its last row.
    pub position: u64,
    /// The last of the rows that have cleared the canvas for the next round.
    pub cleared: u64,
}

/// Oldest first.
pub fn read(db: &Connection) -> Result<Vec<EndedRound>> {
    if schema::is_first_format(db)? {
        return Ok(Vec::new());
    }
    let read = |row: &Row| {
        let (at_ms, position, cleared) = row.try_into()?;
        Ok(EndedRound { at: WallTime::from_unix_ms(at_ms), position, cleared })
    };
    let select = "SELECT ended_ms, position, cleared FROM rounds ORDER BY number";
    db.prepare_cached(select)?.query_and_then([], read)?.collect()
}

/// The number of the round that is on.
pub fn current(db: &Connection) -> Result<u32> {
    Ok(read(db)?.len() as u32 + 1)
}

/// `tally` and `players` are from before the canvas was cleared.
pub fn end(
    db: &Connection,
    round: EndedRound,
    tally: &Tally,
    players: &[PlayerRow],
) -> rusqlite::Result<()> {
    db.execute(
        "INSERT INTO rounds VALUES (NULL, ?, ?, ?)",
        (round.at.unix_ms(), round.position, round.cleared),
    )?;
    let number = db.last_insert_rowid();
    let mut insert = db.prepare("INSERT INTO round_players VALUES (?, ?, ?, ?, ?, ?)")?;
    for PlayerRow { id, player, .. } in players {
        let (team, Score { standing, placed, quiz }) =
            (player.team.as_ref().map(|it| it.as_str()), player.score);
        insert.execute((id.0, number, team, standing, placed, quiz))?;
    }
    for (name, percent) in &tally.teams {
        db.execute(
            "INSERT INTO round_teams VALUES (NULL, ?, ?, ?)",
            (number, name.as_str(), percent),
        )?;
    }
    Ok(())
}

/// Makes the latest round that has ended the present one again.
pub fn resume(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(
        "DELETE FROM round_players WHERE round = (SELECT max(number) FROM rounds);
         DELETE FROM round_teams WHERE round = (SELECT max(number) FROM rounds);
         DELETE FROM rounds WHERE number = (SELECT max(number) FROM rounds);",
    )
}

/// Adds one player's results in past rounds to another's.
pub fn merge(db: &Connection, from: PlayerId, into: PlayerId) -> rusqlite::Result<()> {
    db.execute(
        "INSERT INTO round_players
         SELECT ?2, round, team, standing, placed, quiz_score FROM round_players WHERE player = ?1
         ON CONFLICT DO UPDATE SET team = coalesce(team, excluded.team), standing = standing + excluded.standing,
             placed = placed + excluded.placed, quiz_score = quiz_score + excluded.quiz_score",
        (from.0, into.0),
    )?;
    db.execute("DELETE FROM round_players WHERE player = ?", [from.0]).map(drop)
}
