//! The `conditions` table.

use std::time::Duration;

use rusqlite::{Connection, ToSql};

use super::columns::spaced;
use crate::model::{Area, Board, Conditions, Ending, Now, WallTime, limits, text};
use crate::rules::Finish;
use crate::store::error::{FileError, Result};

pub fn set(db: &Connection, column: &str, value: impl ToSql) -> rusqlite::Result<()> {
    db.execute(&format!("UPDATE conditions SET {column} = ?"), [value]).map(drop)
}

pub fn set_finish(db: &Connection, finish: Finish) -> rusqlite::Result<()> {
    let values = match finish {
        Finish::None => (None, None, None),
        Finish::At(end) => (Some(end.unix_ms()), None, None),
        Finish::Held(left) => (None, Some(left.as_millis() as u64), None),
        Finish::Over { result, .. } => (None, None, Some(result)),
    };
    db.execute("UPDATE conditions SET finish_ms = ?, held_ms = ?, result = ?", values).map(drop)
}

pub fn set_protected(db: &Connection, areas: &[Area]) -> rusqlite::Result<()> {
    set(db, "protected", spaced(areas))
}

/// The id of the present round's result, while it is finished.
pub fn result(db: &Connection) -> rusqlite::Result<Option<u32>> {
    db.prepare_cached("SELECT result FROM conditions")?.query_row([], |row| row.get(0))
}

pub fn read(db: &Connection, board: &Board, now: Now) -> Result<Conditions> {
    let select =
        "SELECT paused, finish_ms, held_ms, doors_closed, banner, protected FROM conditions";
    let (paused, finish_ms, held_ms, doors_closed, banner, protected): (
        _,
        Option<i64>,
        Option<u64>,
        _,
        String,
        String,
    ) = db.query_row(select, [], |row| row.try_into())?;
    let ending = match (result(db)?, finish_ms) {
        (Some(_), _) => Ending::Over,
        (None, Some(unix_ms)) => Ending::At(now.to_moment(WallTime::from_unix_ms(unix_ms))),
        (None, None) => held_ms.map_or(Ending::None, |ms| Ending::Held(Duration::from_millis(ms))),
    };
    let fitting = |area: &str| area.parse().ok().filter(|area: &Area| area.fits(board.size));
    let protected = protected.split_whitespace().map(fitting).collect::<Option<_>>();
    let protected =
        protected.ok_or_else(|| FileError::damaged("an area does not fit the canvas"))?;
    Ok(Conditions {
        paused,
        ending,
        doors_closed,
        banner: text::clean(&banner, limits::BANNER_COLUMNS),
        protected,
    })
}
