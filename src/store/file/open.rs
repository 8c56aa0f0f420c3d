//! Recognising canvas files, and opening them with SQLite.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::header::Header;
use super::names::{INDEX, WAL, beside, has_wal};
use crate::store::error::{FileError, Result};
use crate::store::schema;

/// Up to this size every page is checked on opening. Past it, only what start-up reads.
const FULL_CHECK_BYTES: u64 = 32 << 20;
/// After a large transaction, the write-ahead log is cut back to this size.
const KEPT_WAL_BYTES: u32 = 8 << 20;
/// A server mostly appends, and the system caches the rest.
const CACHE_KIB: i64 = 512;

pub fn is_canvas(path: &Path) -> bool {
    recognize(path).is_ok()
}

/// Checks the header without SQLite, which might write to a database that is somebody else's.
pub fn recognize(path: &Path) -> Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => {}
        Ok(_) => return Err(FileError::Foreign),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(FileError::Missing),
        Err(error) => return Err(error.into()),
    }
    let file = File::open(path)?;
    match Header::read(&file)? {
        Some(_) => Ok(()),
        None if Header::is_damaged(&file)? => Err(FileError::damaged("its header is wrong")),
        None => Err(FileError::Foreign),
    }
}

pub fn open_to_write(path: &Path) -> Result<Connection> {
    let db = connect(path)?;
    if db.is_readonly(rusqlite::MAIN_DB)? {
        return Err(FileError::Disk("the file is read-only".to_owned()));
    }
    make_companions_writable(path)?;
    db.pragma_update(None, "synchronous", "FULL")?;
    // What is forgotten is overwritten, as far as that takes no more writes.
    db.pragma_update(None, "secure_delete", "FAST")?;
    db.pragma_update(None, "cache_size", -CACHE_KIB)?;
    db.pragma_update(None, "journal_size_limit", KEPT_WAL_BYTES)?;
    // Only macOS needs this, where a plain fsync stops at the drive's cache.
    db.pragma_update(None, "fullfsync", true)?;
    schema::version(&db)?;
    if fs::metadata(path)?.len() <= FULL_CHECK_BYTES {
        let finding: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if finding != "ok" {
            return Err(FileError::damaged(finding.lines().last().unwrap_or_default()));
        }
    }
    Ok(db)
}

/// SQLite gives the WAL and the index the mode of the file, which may have been read-only then.
fn make_companions_writable(path: &Path) -> io::Result<()> {
    for companion in [beside(path, WAL), beside(path, INDEX)] {
        if fs::metadata(&companion).is_ok_and(|found| found.permissions().readonly()) {
            fs::set_permissions(&companion, fs::metadata(path)?.permissions()).map_err(
                |error| io::Error::other(format!("{} is read-only ({error})", companion.display())),
            )?;
        }
    }
    Ok(())
}

/// Called once the file has proved sound.
pub fn start_serving(db: &Connection) -> Result<()> {
    fold_wal_on_close(db, true)?;
    db.pragma_update(None, "journal_mode", "WAL")?;
    db.pragma_update(None, "wal_autocheckpoint", 0)?;
    // SQLite makes the WAL and its index at the first read.
    schema::version(db).map(drop)
}

/// Moves all that is in the WAL into the file itself. It waits a few seconds for readers.
pub fn fold_wal(db: &Connection) -> Result<()> {
    let is_blocked = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if is_blocked { Err(FileError::InUse) } else { Ok(()) }
}

pub fn fold_wal_on_close(db: &Connection, fold: bool) -> rusqlite::Result<()> {
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !fold).map(drop)
}

/// Applies whatever WAL is beside the file.
pub fn open_to_read(path: &Path) -> Result<Connection> {
    let db = connect(path)?;
    // SQLite would make the WAL and the index, and of a read-only file it never clears them away.
    let lacks_companions = !beside(path, WAL).exists() || !beside(path, INDEX).exists();
    if lacks_companions && db.is_readonly(rusqlite::MAIN_DB)? {
        return open_without_index(path);
    }
    db.pragma_update(None, "query_only", true)?;
    match schema::version(&db) {
        Err(FileError::Disk(_) | FileError::System(_)) if lacks_companions || !has_wal(path) => {
            open_without_index(path)
        }
        version => version.map(|_| db),
    }
}

/// For a file that this process serves, which it must not open by any other means: closing that would drop SQLite's locks.
pub fn open_beside_writer(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    fold_wal_on_close(&db, false)?;
    db.pragma_update(None, "cache_size", -CACHE_KIB)?;
    Ok(db)
}

/// For a file that no server can have. It takes no locks, and writes nothing.
fn open_without_index(path: &Path) -> Result<Connection> {
    if !has_wal(path) {
        return open_without_wal(path);
    }
    let db =
        connect_read_only(path, if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" })?;
    fold_wal_on_close(&db, false)?;
    // In this mode the index is kept in memory.
    db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    schema::version(&db).map(|_| db)
}

pub fn open_without_wal(path: &Path) -> Result<Connection> {
    let db = connect_read_only(path, "immutable=1")?;
    schema::version(&db).map(|_| db)
}

fn connect_read_only(path: &Path, option: &str) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("{}?{option}", uri(path)), flags)
}

/// The one way to give SQLite any path as text.
pub fn uri(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    format!("file:{}", String::from_iter(bytes.map(|byte| format!("%{byte:02X}"))))
}

/// SQLite folds the WAL into the file on closing. With one from a crash, that would change a file
/// that may yet be refused; without, it only clears away the empty WAL.
pub fn connect(path: &Path) -> Result<Connection> {
    let had_wal = has_wal(path);
    // An absolute path is never mistaken for a URI or for ":memory:".
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE
        | OpenFlags::SQLITE_OPEN_NO_MUTEX
        | OpenFlags::SQLITE_OPEN_URI;
    let db = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    fold_wal_on_close(&db, !had_wal)?;
    Ok(db)
}
