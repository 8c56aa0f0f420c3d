//! The `template` table, which has everybody's template and the teams'.

use rusqlite::{Connection, Row};

use crate::model::{Area, Board, IndexedImage, Name, Template, Templates};
use crate::store::error::{FileError, Result};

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

pub fn read(db: &Connection, board: &Board) -> Result<Templates> {
    let read = |row: &Row| {
        let (area, cells, team): (String, _, Option<String>) = row.try_into()?;
        let Area { corner, size } = area.parse().map_err(FileError::Damaged)?;
        let image = IndexedImage::new(size, cells).filter(|image| image.suits(&board.palette));
        let image = image.ok_or_else(|| FileError::damaged("a template is unreadable"))?;
        let template = Template::new(image, corner, board.size).map_err(FileError::Damaged)?;
        Ok((team.as_deref().map(Name::lossy), template))
    };
    db.prepare("SELECT area, cells, team FROM template")?.query_and_then([], read)?.collect()
}
