//! Recognising, locking and opening canvas files.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::file_error::{FileError, Result};
use super::schema;

/// Up to this size every page is checked on opening. Past it, only what start-up reads.
const FULL_CHECK_BYTES: u64 = 32 << 20;

/// The right to write a canvas file. The system releases it when its process ends, in any way.
///
/// It is held on a file of its own, because on some systems a lock on the database would get in
/// the way of SQLite's.
pub struct Lock(#[expect(dead_code, reason = "held for its lock")] File);

impl Lock {
    /// Puts nothing beside a file that is not ours.
    pub(super) fn take(path: &Path) -> Result<Self> {
        if !is_vacant(path) {
            recognize(path)?;
        }
        let mut options = File::options();
        let file = options.create(true).truncate(false).write(true).open(beside(path, "-lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(FileError::InUse),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}

/// Whether there is nothing at `path` to lose: no file, or an empty one with no log beside it.
pub fn is_vacant(path: &Path) -> bool {
    match fs::metadata(path) {
        Ok(found) => found.is_file() && found.len() == 0 && !has_log(path),
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    }
}

pub fn is_canvas(path: &Path) -> bool {
    recognize(path).is_ok()
}

/// Checks the header without SQLite, which might write to a database that is somebody else's.
fn recognize(path: &Path) -> Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => {}
        Ok(_) => return Err(FileError::Foreign),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(FileError::Missing),
        Err(error) => return Err(error.into()),
    }
    let mut header = Vec::new();
    File::open(path)?.take(72).read_to_end(&mut header)?;
    let ours = header.starts_with(b"SQLite format 3\0")
        && header.get(68..) == Some(&schema::APPLICATION_ID);
    if ours { Ok(()) } else { Err(FileError::Foreign) }
}

pub fn open_to_write(path: &Path) -> Result<Connection> {
    let db = connect(path)?;
    if db.is_readonly(rusqlite::MAIN_DB)? {
        return Err(FileError::Disk("the file is read-only".to_owned()));
    }
    db.pragma_update(None, "synchronous", "FULL")?;
    // In KiB. A server mostly appends, and the system caches the rest.
    db.pragma_update(None, "cache_size", -512)?;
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

/// Called once the file has proved sound.
pub fn start_serving(db: &Connection) -> rusqlite::Result<()> {
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    db.pragma_update(None, "journal_mode", "WAL")
}

pub fn open_to_read(path: &Path) -> Result<Connection> {
    recognize(path)?;
    let db = connect(path)?;
    db.pragma_update(None, "query_only", true)?;
    match schema::version(&db) {
        // SQLite needs to put an index beside a file in WAL mode, unless told that it cannot change.
        Err(FileError::Disk(_)) if !has_log(path) => {
            let bytes = path.as_os_str().as_encoded_bytes().iter();
            let escaped: String = bytes.map(|byte| format!("%{byte:02X}")).collect();
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            let db = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
            schema::version(&db).map(|_| db)
        }
        version => version.map(|_| db),
    }
}

/// SQLite folds the log into the file on closing. With a log from a crash, that would change a
/// file that may yet be refused; without one, it only clears away the empty log.
pub fn connect(path: &Path) -> Result<Connection> {
    let had_log = has_log(path);
    // An absolute path is never mistaken for a URI or for ":memory:".
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log)?;
    Ok(db)
}

fn has_log(path: &Path) -> bool {
    beside(path, "-wal").exists()
}

/// A companion of the real file, by whichever link it was named.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()).into_os_string();
    name.push(suffix);
    name.into()
}
