//! The format's versions, and the way from each to the next.

use rusqlite::Connection;

use super::board;
use super::file_error::{FileError, Result};
use crate::model::{Board, WallTime};

pub const APPLICATION_ID: [u8; 4] = *b"TPLC";

/// Script N takes a file from version N - 1 to version N. A released one is never edited, and each
/// comes with a file in tests/fixtures.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

pub const VERSION: u32 = MIGRATIONS.len() as u32;

/// Makes an empty database into a blank canvas.
pub fn create(db: &mut Connection, board: &Board, at: WallTime) -> Result<()> {
    let transaction = db.transaction()?;
    transaction.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
    migrate(&transaction)?;
    board::insert(&transaction, board, at)?;
    Ok(transaction.commit()?)
}

/// Brings the file to the current version, inside the caller's transaction.
pub fn migrate(db: &Connection) -> Result<()> {
    for (reached, script) in (1..).zip(MIGRATIONS).skip(version(db)? as usize) {
        db.execute_batch(script)?;
        db.pragma_update(None, "user_version", reached)?;
    }
    Ok(())
}

/// Whether the file is of the first format, which the commands that only read leave as it is. It has
/// one round, and no teams, merges, moderators or undos.
pub fn is_first_format(db: &Connection) -> Result<bool> {
    Ok(version(db)? < 2)
}

pub fn version(db: &Connection) -> Result<u32> {
    match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
        known @ ..=VERSION => Ok(known),
        version => Err(FileError::Newer { version, newest_known: VERSION }),
    }
}
