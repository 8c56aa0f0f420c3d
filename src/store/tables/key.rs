//! The key by which clients know the canvas.

use rusqlite::{Connection, Result};

use crate::model::{CanvasId, CanvasKey};

pub fn read(db: &Connection) -> Result<CanvasKey> {
    let select = "SELECT certificate, private_key FROM server_key";
    db.query_row(select, [], |row| Ok(CanvasKey { certificate: row.get(0)?, private: row.get(1)? }))
}

/// Gives `new` to a canvas that has no key. An id that is made from a key then follows that.
pub fn provide(db: &Connection, new: &CanvasKey) -> Result<()> {
    let insert = "INSERT INTO server_key SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM server_key)";
    db.execute(insert, (&new.certificate, &new.private))?;
    if db.query_row("SELECT id FROM canvas", [], |row| row.get(0).map(CanvasId))?.is_derived() {
        db.execute("UPDATE canvas SET id = ?1 WHERE id != ?1", [read(db)?.canvas_id().0])?;
    }
    Ok(())
}
