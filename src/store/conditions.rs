//! The `conditions` and `template` tables.

use rusqlite::{Connection, OptionalExtension};

use super::columns::spaced;
use super::file_error::{FileError, Result};
use crate::model::{
    Area, Board, Conditions, Ending, IndexedImage, Now, Template, WallTime, limits, text,
};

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

pub fn write_template(db: &Connection, template: Option<&Template>) -> rusqlite::Result<()> {
    db.execute("DELETE FROM template", [])?;
    if let Some(template) = template {
        db.execute(
            "INSERT INTO template VALUES (?, ?)",
            (template.area().to_string(), template.image().cells()),
        )?;
    }
    Ok(())
}

pub fn read_template(db: &Connection, board: &Board) -> Result<Option<Template>> {
    let row =
        db.query_row("SELECT area, cells FROM template", [], |row| row.try_into()).optional()?;
    let Some((area, cells)): Option<(String, _)> = row else { return Ok(None) };
    let Area { corner, size } = read_area(&area, board)?;
    let image = IndexedImage::new(size, cells).filter(|image| image.suits(&board.palette));
    let image = image.ok_or_else(|| FileError::damaged("the template is unreadable"))?;
    Template::new(image, corner, board.size).map(Some).map_err(FileError::Damaged)
}

fn read_area(text: &str, board: &Board) -> Result<Area> {
    let area = text.parse().ok().filter(|area: &Area| area.fits(board.size));
    area.ok_or_else(|| FileError::damaged("an area does not fit the canvas"))
}
