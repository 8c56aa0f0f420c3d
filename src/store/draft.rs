//! Making a canvas file.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::TempPath;

use super::file::{self, connect, orphans};
use super::log::PlacementLog;
use super::schema;
use super::tables::author::Author;
use super::tables::checksums;
use crate::model::{Board, Pixel, WallTime};
use crate::store::error::{FileError, Result};
use crate::{error, system};

/// A canvas that is being written, and has not got its name yet.
pub struct Draft {
    pub(super) db: Connection,
    pub(super) log: PlacementLog,
    file: PendingFile,
}

impl Draft {
    pub fn start(path: &Path, board: &Board, at: WallTime) -> error::Result<Self> {
        let start = || {
            let file = PendingFile::create(path)?;
            let mut db = connect(file.temporary_path())?;
            // A draft that fails is thrown away, so it needs no journal.
            db.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
            schema::create(&mut db, board, at)?;
            Ok(Self { db, log: PlacementLog::empty(board), file })
        };
        start().map_err(|error: FileError| error.about(path))
    }

    /// Writes a whole history, given in time order.
    pub fn fill(
        &mut self,
        placements: impl Iterator<Item = error::Result<(WallTime, Author, Pixel)>>,
    ) -> error::Result<()> {
        let explain = |problem: rusqlite::Error| FileError::from(problem).about(&self.file.path);
        let transaction = self.db.transaction().map_err(explain)?;
        let mut appender = self.log.appender(&transaction).map_err(explain)?;
        for placement in placements {
            let (at, author, pixel) = placement?;
            appender.append(at, author, pixel).map_err(explain)?;
            appender.confirm();
        }
        appender.finish_with_checkpoint().and_then(|()| transaction.commit()).map_err(explain)
    }

    /// As [`PendingFile::publish`].
    pub fn publish(self) -> error::Result<Option<String>> {
        let Self { db, file, .. } = self;
        let path = file.path.clone();
        let publish = || {
            checksums::seal(&db)?;
            db.pragma_update(None, "journal_mode", "WAL")?;
            db.close().map_err(|(_, error)| error)?;
            file.publish()
        };
        publish().map_err(|error| error.about(&path))
    }
}

/// A new file under a temporary name, on Unix readable by its owner alone. It appears whole at its
/// path, or not at all.
pub struct PendingFile {
    temporary: TempPath,
    path: PathBuf,
}

impl PendingFile {
    pub(super) fn create(path: &Path) -> Result<Self> {
        let absolute = std::path::absolute(path)?;
        let folder = absolute.parent().ok_or(FileError::Foreign)?;
        let create = tempfile::Builder::new().prefix(".termplace-draft-").tempfile_in(folder);
        // The whole error would name the temporary file, which means nothing to the host.
        let file = create.map_err(|error| FileError::Disk(error.kind().to_string()))?;
        Ok(Self { temporary: file.into_temp_path(), path: path.to_owned() })
    }

    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn open(&self) -> std::io::Result<File> {
        File::options().read(true).write(true).open(&self.temporary)
    }

    /// Copies a database as it is at one moment, without holding up its writer. The copy is not in
    /// WAL mode, which shows that no WAL is its own.
    pub(super) fn fill_from(&self, db: &Connection) -> Result<()> {
        // SQLite counts this as writing, though it changes nothing in `db`.
        db.pragma_update(None, "query_only", false)?;
        db.execute("VACUUM INTO ?", [file::uri(&self.temporary)])?;
        Ok(())
    }

    /// Gives the file its real name, which must be free. If an earlier canvas left its WAL there,
    /// the result tells the host where that has been put.
    pub(super) fn publish(self) -> Result<Option<String>> {
        system::sync_file(&self.open()?)?;
        if self.path.symlink_metadata().is_ok() {
            return Err(FileError::Exists);
        }
        let notice = orphans::set_aside(&self.path)?;
        match system::rename_to_free_name(self.temporary, &self.path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Err(FileError::Exists);
            }
            renamed => renamed?,
        }
        system::sync_folder_of(&self.path)?;
        Ok(notice)
    }
}
