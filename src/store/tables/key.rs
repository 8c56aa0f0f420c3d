//! The key by which clients know the canvas, and the one in its invitation.

use rusqlite::{Connection, OptionalExtension, Result};

use crate::model::{CanvasId, CanvasKey, InviteKey};

pub fn read(db: &Connection) -> Result<CanvasKey> {
    let select = "SELECT certificate, private_key FROM server_key";
    db.query_row(select, [], |row| Ok(CanvasKey { certificate: row.get(0)?, private: row.get(1)? }))
}

/// Gives `new` to a canvas that has no key. An id that is made from a key then follows that.
pub fn provide(db: &Connection, new: &CanvasKey) -> Result<()> {
    let insert = "INSERT INTO server_key SELECT ?, ?, randomblob(6) WHERE NOT EXISTS (SELECT 1 FROM server_key)";
    db.execute(insert, (&new.certificate, &new.private))?;
    if db.query_row("SELECT id FROM canvas", [], |row| row.get(0).map(CanvasId))?.is_derived() {
        db.execute("UPDATE canvas SET id = ?1 WHERE id != ?1", [read(db)?.canvas_id().0])?;
    }
    Ok(())
}

/// A canvas has one from the first time that it is served.
pub fn invite_key(db: &Connection) -> Result<Option<InviteKey>> {
    db.query_row("SELECT invite_key FROM server_key", [], |row| row.get(0).map(InviteKey))
        .optional()
}

pub fn set_invite_key(db: &Connection, key: InviteKey) -> Result<()> {
    db.execute("UPDATE server_key SET invite_key = ?", [key.0]).map(drop)
}
