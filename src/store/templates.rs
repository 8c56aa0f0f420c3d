//! The `template` table, which has everybody's template and the teams'.

use rusqlite::{Connection, OptionalExtension};

use super::conditions::read_area;
use super::file_error::{FileError, Result};
use crate::model::{Area, Board, IndexedImage, Name, Template};

pub fn write(
    db: &Connection,
    team: Option<&Name>,
    template: Option<&Template>,
) -> rusqlite::Result<()> {
    let team = team.map(Name::as_str);
    db.execute("DELETE FROM template WHERE team IS ?", [team])?;
    if let Some(template) = template {
        db.execute(
            "INSERT INTO template VALUES (?, ?, ?)",
            (template.area().to_string(), template.image().cells(), team),
        )?;
    }
    Ok(())
}

pub fn read(db: &Connection, team: Option<&Name>, board: &Board) -> Result<Option<Template>> {
    let select = "SELECT area, cells FROM template WHERE team IS ?";
    let row = db.query_row(select, [team.map(Name::as_str)], |row| row.try_into()).optional()?;
    let Some((area, cells)): Option<(String, _)> = row else { return Ok(None) };
    let Area { corner, size } = read_area(&area, board)?;
    let image = IndexedImage::new(size, cells).filter(|image| image.suits(&board.palette));
    let image = image.ok_or_else(|| FileError::damaged("a template is unreadable"))?;
    Template::new(image, corner, board.size).map(Some).map_err(FileError::Damaged)
}
