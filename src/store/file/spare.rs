//! A running server's second copy of its canvas, which has no name and so is out of everybody's reach.
//!
//! Nothing can keep root from writing over a file, so this is what makes that lose nothing. It starts as
//! a copy of the file, and gets each commit's pages from the WAL before the commit is confirmed. It is
//! never synced: after a crash it is gone, and the file itself has everything.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::wal::{Cursor, Wal};

/// A copy that the disk had no room for is tried again after this long.
const RETRY: Duration = Duration::from_secs(60);
/// A server does not wait at its start for the copy of a larger file.
const QUICKLY_COPIED_BYTES: u64 = 64 << 20;

pub struct Spare {
    /// Or why there is none, and when to try for one.
    copy: Result<File, (io::Error, Instant)>,
    cursor: Cursor,
    /// SQLite's count of what other programs have done to the file and its WAL.
    data_version: Option<i64>,
}

impl Spare {
    /// Leaves a large copy to the next look at the file, which comes before any write.
    pub fn start(db: &Connection, database: &File, wal: &File, path: &Path) -> Self {
        if database.metadata().is_ok_and(|found| found.len() <= QUICKLY_COPIED_BYTES) {
            return Self::take(db, database, wal, path);
        }
        let copy = Err((io::Error::other("it is still to be made"), Instant::now()));
        Self { copy, cursor: Cursor::default(), data_version: data_version(db) }
    }

    pub fn take(db: &Connection, database: &File, wal: &File, path: &Path) -> Self {
        // While this is reading, no other program can move commits out of the WAL unseen.
        let _transaction = db.unchecked_transaction();
        let (data_version, mut cursor) = (data_version(db), Cursor::default());
        let copy = Wal::read_after(wal, &cursor).and_then(|commits| {
            cursor = commits.end.clone();
            let copy = tempfile::tempfile_in(path.with_file_name(""))?;
            copy_whole(database, &copy)?;
            Wal { dropped: Vec::new(), ..commits }.apply(wal, &copy).map(|()| copy)
        });
        Self { copy: copy.map_err(|error| (error, Instant::now() + RETRY)), cursor, data_version }
    }

    pub fn copy(&self) -> Result<&File, &io::Error> {
        self.copy.as_ref().map_err(|(error, _)| error)
    }

    /// How many frames the WAL has.
    pub fn frames(&self) -> usize {
        self.cursor.frames
    }

    /// Whether another program has changed the file through SQLite, so that it has to be taken again.
    pub fn is_outdated(&self, db: &Connection) -> bool {
        data_version(db).is_some_and(|now| Some(now) != self.data_version)
    }

    pub fn is_worth_retrying(&self) -> bool {
        self.copy.as_ref().is_err_and(|&(_, due)| due <= Instant::now())
    }

    /// Whether the WAL has all that it had when it was last followed.
    pub fn is_wal_intact(&self, wal: &File) -> bool {
        self.cursor.is_in(wal).unwrap_or(true)
    }

    /// Takes in what the server has just written. Returns false if the WAL cannot be what it wrote.
    pub fn follow(&mut self, wal: &File) -> bool {
        let commits = match Wal::read_after(wal, &self.cursor) {
            Ok(commits) => Wal { dropped: Vec::new(), ..commits },
            Err(error) => {
                (self.copy, self.cursor) =
                    (Err((error, Instant::now() + RETRY)), Cursor::default());
                return true;
            }
        };
        if commits.frames.is_empty() {
            return self.is_wal_intact(wal);
        }
        if let Ok(copy) = &self.copy
            && let Err(error) = commits.apply(wal, copy)
        {
            self.copy = Err((error, Instant::now() + RETRY));
        }
        self.cursor = commits.end;
        true
    }

    /// The server itself has emptied the WAL, or has failed in a write that may have started it afresh.
    pub fn handle_fresh_wal(&mut self, wal: &File) {
        if !self.cursor.is_of_generation(wal).unwrap_or(true) {
            self.cursor = Cursor::default();
        }
    }
}

pub fn copy_whole(mut from: &File, mut to: &File) -> io::Result<()> {
    from.rewind()?;
    io::copy(&mut from, &mut to).map(drop)
}

fn data_version(db: &Connection) -> Option<i64> {
    db.prepare_cached("PRAGMA data_version")
        .and_then(|mut it| it.query_row([], |row| row.get(0)))
        .ok()
}
