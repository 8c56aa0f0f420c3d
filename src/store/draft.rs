//! Making a canvas file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::TempPath;

use super::author::Author;
use super::file::{beside, connect, is_vacant};
use super::file_error::{FileError, Result};
use super::log::PlacementLog;
use super::schema;
use crate::error;
use crate::model::{Board, Pixel, WallTime};

/// A new canvas file under a temporary name. It appears whole at its path, or not at all.
pub struct Draft {
    db: Connection,
    log: PlacementLog,
    temporary: TempPath,
    path: PathBuf,
}

impl Draft {
    pub fn start(path: &Path, board: &Board, at: WallTime) -> error::Result<Self> {
        let start = || {
            let absolute = std::path::absolute(path)?;
            let folder = absolute.parent().ok_or(FileError::Foreign)?;
            let file = tempfile::Builder::new().prefix(".termplace-draft-").tempfile_in(folder)?;
            let temporary = file.into_temp_path();
            let mut db = connect(&temporary)?;
            // A draft that fails is thrown away, so it needs no journal.
            db.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
            schema::create(&mut db, board, at)?;
            Ok(Self { db, log: PlacementLog::empty(board), temporary, path: path.to_owned() })
        };
        start().map_err(|error: FileError| error.about(path))
    }

    /// Writes a whole history, given in time order.
    pub fn fill(
        &mut self,
        placements: impl Iterator<Item = error::Result<(WallTime, Author, Pixel)>>,
    ) -> error::Result<()> {
        let explain = |problem: rusqlite::Error| FileError::from(problem).about(&self.path);
        let transaction = self.db.transaction().map_err(explain)?;
        let mut appender = self.log.appender(&transaction).map_err(explain)?;
        for placement in placements {
            let (at, author, pixel) = placement?;
            appender.append(at, author, pixel).map_err(explain)?;
            appender.confirm();
        }
        appender.finish_with_checkpoint().and_then(|()| transaction.commit()).map_err(explain)
    }

    /// Gives the draft its real name, which must be free.
    pub fn publish(self) -> error::Result<()> {
        let path = self.path.clone();
        self.rename().map_err(|error| error.about(&path))
    }

    fn rename(self) -> Result<()> {
        self.db.pragma_update(None, "journal_mode", "WAL")?;
        self.db.close().map_err(|(_, error)| error)?;
        File::options().write(true).open(&self.temporary)?.sync_all()?;
        if is_vacant(&self.path) {
            // The log of a canvas that was deleted would be replayed into this one.
            for leftover in [beside(&self.path, "-wal"), beside(&self.path, "-shm")] {
                fs::remove_file(leftover).ok();
            }
        }
        self.temporary.persist_noclobber(&self.path).map_err(|failure| failure.error)?;
        #[cfg(unix)]
        File::open(std::path::absolute(&self.path)?.with_file_name("."))?.sync_all()?;
        Ok(())
    }
}
