//! Making a canvas file.

use std::path::Path;

use rusqlite::Connection;

use super::error::FileError;
use super::file::{PendingFile, connect};
use super::log::PlacementLog;
use super::schema;
use super::tables::author::Author;
use super::tables::checksums;
use crate::error;
use crate::model::{Board, Pixel, WallTime};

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
        let explain = |problem: rusqlite::Error| FileError::from(problem).about(self.file.path());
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
        let path = file.path().to_owned();
        let publish = || {
            checksums::seal(&db)?;
            db.pragma_update(None, "journal_mode", "WAL")?;
            db.close().map_err(|(_, error)| error)?;
            file.publish()
        };
        publish().map_err(|error| error.about(&path))
    }
}
