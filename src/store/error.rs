//! Why a canvas file cannot be used.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode};

use crate::error::Error;
use crate::model::Size;

const NEW_CANVAS: &str =
    "name another file for a new canvas, as in `termplace serve new.termplace`";

pub type Result<T> = std::result::Result<T, FileError>;

#[derive(Debug)]
pub enum FileError {
    Missing,
    Foreign,
    Newer {
        version: u32,
        newest_known: u32,
    },
    Damaged(String),
    InUse,
    /// The name for a new file is taken.
    Exists,
    /// Nothing shows whether this WAL is the file's own.
    DoubtfulWal(PathBuf),
    /// Play went on in `copy` after the file was lost, as `note` records.
    Superseded {
        copy: PathBuf,
        note: PathBuf,
    },
    /// The command line asks for something that this canvas is not.
    Mismatch(String),
    /// The command line asks for a size that this canvas could grow to.
    TooSmall {
        size: Size,
        wanted: Size,
    },
    Disk(String),
    /// A call that SQLite made has failed, and its connection knows why.
    System(String),
}

impl FileError {
    pub fn damaged(what: impl Into<String>) -> Self {
        Self::Damaged(what.into())
    }

    /// A few words, for a sentence that names the file already.
    pub fn cause(self) -> String {
        match self {
            Self::Disk(cause) | Self::System(cause) | Self::Damaged(cause) => cause,
            Self::InUse => "another program has the file open".to_owned(),
            other => other.about(Path::new("the file")).to_string(),
        }
    }

    pub fn about(self, path: &Path) -> Error {
        let path = path.display();
        match self {
            Self::Missing => Error::bad_input(format!("there is no canvas file {path}")),
            Self::Foreign => Error::bad_input(format!(
                "{path} is not a termplace canvas, and was left as it is; name another file"
            )),
            Self::Newer { version, newest_known } => Error::bad_input(format!(
                "{path} is from a newer termplace (format {version}; this one reads up to {newest_known}); \
                 update termplace"
            )),
            Self::Damaged(what) => Error::bad_input(format!(
                "{path} is damaged ({what}), and was left as it is; \
                 `termplace salvage NEW --file {path}` saves every pixel, player and result that is \
                 still sound in a new file, and says what is lost"
            )),
            Self::InUse => Error::failed(format!(
                "{path} is in use by another termplace; stop that one, or {NEW_CANVAS}"
            )),
            Self::Exists => {
                Error::bad_input(format!("{path} exists, and was left as it is; name a new file"))
            }
            Self::DoubtfulWal(wal) => Error::bad_input(format!(
                "cannot tell whether {wal} belongs to {path}, and both were left as they are; if \
                 you have put a backup back, move {wal} away, and if not, run `touch {wal}`",
                wal = wal.display()
            )),
            Self::Superseded { copy, note } => Error::bad_input(format!(
                "{path} was overwritten or replaced while it was served, and play went on in {copy}; \
                 run `termplace serve {copy}`, or delete {} to serve {path} as it is",
                note.display(),
                copy = copy.display()
            )),
            Self::Mismatch(what) => {
                Error::bad_input(format!("{path} {what}; leave the flag out, or {NEW_CANVAS}"))
            }
            Self::TooSmall { size, wanted } => Error::bad_input(format!(
                "{path} is {size}, not --size {wanted}; leave the flag out and run \
                 `termplace admin grow {wanted}` while it is served, or {NEW_CANVAS}"
            )),
            Self::Disk(problem) | Self::System(problem) => {
                Error::failed(format!("cannot use {path}: {problem}"))
            }
        }
    }
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        Self::Disk(error.to_string())
    }
}

impl From<rusqlite::Error> for FileError {
    /// Our statements are fixed, so whatever is not the disk's fault is the contents'.
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::InUse,
            Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) => {
                Self::System(error.to_string())
            }
            Some(
                ErrorCode::DiskFull
                | ErrorCode::ReadOnly
                | ErrorCode::PermissionDenied
                | ErrorCode::OutOfMemory,
            ) => Self::Disk(error.to_string()),
            _ => Self::Damaged(error.to_string()),
        }
    }
}

/// Says which file could not be written, and why. SQLite's own "disk I/O error" names no cause.
pub fn write_failure(db: &Connection, error: FileError) -> Error {
    // SAFETY: `db` is an open connection, and the call only reads a number from it.
    let code = unsafe { rusqlite::ffi::sqlite3_system_errno(db.handle()) };
    let cause = match error {
        FileError::System(_) if code != 0 => io::Error::from_raw_os_error(code).to_string(),
        other => other.cause(),
    };
    let file = db.path().filter(|path| !path.is_empty()).unwrap_or("the temporary canvas");
    Error::failed(format!("cannot save {file}: {cause}"))
}
