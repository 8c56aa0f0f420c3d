//! The `conditions` table.

use rusqlite::Connection;

use super::columns::spaced;
use super::file_error::{FileError, Result};
use crate::model::{Area, Board, Conditions, Ending, Now, WallTime, limits, text};

pub fn write(db: &Connection, conditions: &Conditions, at: Now) -> rusqlite::Result<()> {
    let Conditions { paused, ending, doors_closed, banner, protected } = conditions;
    let finish_ms = match ending {
        Ending::At(end) => Some(at.to_wall(*end).unix_ms()),
        Ending::None | Ending::Over => None,
    };
    db.execute(
        "UPDATE conditions SET paused = ?, finish_ms = ?, finished = ?, doors_closed = ?, banner = ?, protected = ?",
        (paused, finish_ms, *ending == Ending::Over, doors_closed, banner, spaced(protected)),
    )
    .map(drop)
}

pub fn read(db: &Connection, board: &Board, now: Now) -> Result<Conditions> {
    let select =
        "SELECT paused, finish_ms, finished, doors_closed, banner, protected FROM conditions";
    let (paused, finish_ms, finished, doors_closed, banner, protected): (
        _,
        Option<i64>,
        _,
        _,
        String,
        String,
    ) = db.query_row(select, [], |row| row.try_into())?;
    let ending = match finish_ms {
        _ if finished => Ending::Over,
        Some(unix_ms) => Ending::At(now.to_moment(WallTime::from_unix_ms(unix_ms))),
        None => Ending::None,
    };
    let protected =
        protected.split_whitespace().map(|area| read_area(area, board)).collect::<Result<_>>()?;
    Ok(Conditions {
        paused,
        ending,
        doors_closed,
        banner: text::clean(&banner, limits::BANNER_COLUMNS),
        protected,
    })
}

pub fn read_area(text: &str, board: &Board) -> Result<Area> {
    let area = text.parse().ok().filter(|area: &Area| area.fits(board.size));
    area.ok_or_else(|| FileError::damaged("an area does not fit the canvas"))
}
