//! The format's versions, and the way from each to the next.

#[path = "migrations/format_3.rs"]
mod format_3;

use rusqlite::Connection;

use super::error::{FileError, Result};
use super::tables::{self, board, checksums};
use crate::model::{Board, WallTime};

type Step = fn(&Connection) -> rusqlite::Result<()>;

/// Migration N takes a file from version N - 1 to version N, by a script and then by code. A released
/// one is never edited, and each comes with a file in tests/fixtures.
const MIGRATIONS: [(&str, Option<Step>); 3] = [
    (include_str!("migrations/1.sql"), None),
    (include_str!("migrations/2.sql"), None),
    (include_str!("migrations/3.sql"), Some(format_3::finish)),
];

pub const APPLICATION_ID: [u8; 4] = *b"TPLC";
pub const VERSION: u32 = MIGRATIONS.len() as u32;

/// Makes an empty database into a blank canvas.
pub fn create(db: &mut Connection, board: &Board, at: WallTime) -> Result<()> {
    let transaction = db.transaction()?;
    transaction.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
    migrate(&transaction, VERSION)?;
    board::insert(&transaction, board, at)?;
    checksums::seal(&transaction)?;
    Ok(transaction.commit()?)
}

/// The tables of one version, in a nameless temporary file.
pub fn empty_database(version: u32) -> Result<Connection> {
    let db = Connection::open("")?;
    migrate(&db, version)?;
    db.execute("DELETE FROM conditions", [])?;
    Ok(db)
}

/// Checks a file of the current version, or brings an older one to it. Call it inside a transaction.
pub fn check_or_migrate(db: &Connection) -> Result<()> {
    if version(db)? == VERSION {
        checksums::add_functions(db)?;
        return checksums::verify(db);
    }
    migrate(db, VERSION)?;
    Ok(checksums::seal(db)?)
}

/// Checks a file for a command that only reads. One of an older version is left as it is, and this
/// connection gets migrated copies of its small tables, which hide the file's own.
pub fn prepare_to_read(db: &Connection) -> Result<()> {
    checksums::add_functions(db)?;
    let transaction = db.unchecked_transaction()?;
    let version = version(db)?;
    if version == VERSION {
        return checksums::verify(db);
    }
    let mut scratch = empty_database(version)?;
    let scratch = scratch.transaction()?;
    for table in tables::small_ones(&scratch)? {
        tables::copy_rows(db, &scratch, &table)?;
    }
    migrate(&scratch, VERSION)?;
    db.pragma_update(None, "query_only", false)?;
    for table in tables::small_ones(&scratch)? {
        let create: String =
            scratch.query_row("SELECT sql FROM sqlite_schema WHERE name = ?", [&table], |row| {
                row.get(0)
            })?;
        db.execute(&create.replacen("TABLE", "TEMP TABLE", 1), [])?;
        tables::copy_rows(&scratch, db, &table)?;
    }
    db.execute_batch(
        "CREATE TEMP VIEW placements AS
         SELECT *, placement_checksum(id, at_ms, author, x, y, color, below, restores) checksum FROM main.placements",
    )?;
    transaction.commit()?;
    Ok(db.pragma_update(None, "query_only", true)?)
}

pub fn version(db: &Connection) -> Result<u32> {
    match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
        known @ ..=VERSION => Ok(known),
        version @ ..=255 => Err(FileError::Newer { version, newest_known: VERSION }),
        _ => Err(FileError::damaged("its format's number is wrong")),
    }
}

fn migrate(db: &Connection, to: u32) -> Result<()> {
    checksums::add_functions(db)?;
    for (reached, (script, step)) in (1..=to).zip(MIGRATIONS).skip(version(db)? as usize) {
        db.execute_batch(script)?;
        step.map_or(Ok(()), |step| step(db))?;
        db.pragma_update(None, "user_version", reached)?;
    }
    Ok(())
}
