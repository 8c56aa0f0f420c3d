//! A server's hold on a canvas file, and on the files beside it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::header::Header;
use super::identity::{FileId, Held};
use super::names::{INDEX, LOCK, WAL, with_suffix};
use super::spare::{self, Spare};
use super::stamp::Stamper;
use super::wal::{Cursor, Wal};
use super::{lock, names, open};
use crate::store::error::{FileError, Result};

/// A WAL of this many pages is folded into the file.
const WAL_FRAMES: usize = 1000;

/// What the server has done since it last looked at its files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Since {
    Nothing,
    Write,
    FailedWrite,
}

/// What can happen to the files of a running server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accident {
    /// Something else was written into the file with this suffix, as `cp` does.
    Overwritten(&'static str),
    /// The name leads to another file, or to none.
    Displaced,
    /// The file with this suffix was moved, deleted or replaced.
    Lost(&'static str),
    /// The file was closed after an earlier accident, and has not been opened again.
    Closed,
}

impl Accident {
    pub fn may_have_destroyed_data(self) -> bool {
        matches!(self, Self::Overwritten(_))
    }
}

/// It must outlive the connection, whose locks are dropped when `database` is closed.
pub struct Claim {
    /// Absolute, and without links.
    path: PathBuf,
    database: Held,
    lock: Held,
    /// `None` while there is no connection.
    open: Option<OpenWal>,
}

struct OpenWal {
    wal: Held,
    /// The index is never opened here, because SQLite has locks on it.
    index: Option<FileId>,
    stamper: Stamper,
    spare: Spare,
}

impl Claim {
    pub fn new(path: &Path, database: File, lock: File) -> Result<Self> {
        let (database, lock) = (Held::new(database), Held::new(lock));
        Ok(Self { path: dunce::canonicalize(path)?, database, lock, open: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Called once the file has proved sound.
    pub fn start_serving(&mut self, db: &Connection) -> Result<()> {
        if !self.database.is_at(&self.path) {
            return Err(FileError::Disk("it was replaced while it was being opened".to_owned()));
        }
        open::start_serving(db)?;
        let header = Header::read(&self.database.file)?.ok_or(FileError::Foreign)?;
        let wal = Held::new(File::open(self.beside(WAL))?);
        let spare = Spare::start(db, &self.database.file, &wal.file, &self.path);
        let index = FileId::at(&self.beside(INDEX));
        self.open = Some(OpenWal { wal, index, stamper: Stamper::new(header.stamp), spare });
        Ok(())
    }

    /// Why the canvas has no spare copy, if it has none.
    pub fn spare_problem(&self) -> Option<String> {
        self.open.as_ref()?.spare.copy().err().map(ToString::to_string)
    }

    /// Also brings the spare copy up to date, unless something has been overwritten. A write that was
    /// made meanwhile may rest on another file's pages, so the copy then stays as it was before that.
    pub fn find_accident(&mut self, db: &Connection, since: Since) -> Option<Accident> {
        let Some(OpenWal { wal, stamper, spare, .. }) = &mut self.open else {
            return Some(Accident::Closed);
        };
        // A backup's stamp can follow one of ours, but a backup is not in WAL mode.
        let mut is_overwritten = || {
            let header = Header::read(&self.database.file);
            header.is_ok_and(|it| {
                !it.is_some_and(|it| it.is_in_wal_mode && stamper.recognizes(it.stamp))
            })
        };
        if is_overwritten() {
            return Some(Accident::Overwritten(""));
        }
        if since == Since::FailedWrite {
            spare.handle_fresh_wal(&wal.file);
        }
        let is_wal_ours = if since == Since::Write {
            spare.follow(&wal.file)
        } else {
            spare.is_wal_intact(&wal.file)
        };
        if spare.is_outdated(db) || (is_wal_ours && spare.is_worth_retrying()) {
            let fresh = Spare::take(db, &self.database.file, &wal.file, &self.path);
            if is_overwritten() {
                return Some(Accident::Overwritten(""));
            }
            *spare = fresh;
        } else if !is_wal_ours {
            return Some(Accident::Overwritten(WAL));
        }
        if !self.database.is_at(&self.path) {
            return Some(Accident::Displaced);
        }
        let kept = [
            (WAL, wal.is_at(&with_suffix(&self.path, WAL))),
            (INDEX, self.has_index()),
            (LOCK, self.lock.is_at(&self.beside(LOCK))),
        ];
        kept.into_iter().find(|&(_, is_kept)| !is_kept).map(|(suffix, _)| Accident::Lost(suffix))
    }

    /// Stamps the WAL if it has started afresh, and folds it in if a write has made it long. SQLite is
    /// not left to fold it, since the file may have been overwritten during that write.
    pub fn tend_wal(&mut self, db: &Connection, since: Since) {
        let Some(open) = &self.open else { return };
        if open.stamper.is_due(&open.wal.file) {
            self.stamp(db);
        } else if since == Since::Write && open.spare.frames() >= WAL_FRAMES {
            db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(())).ok();
        }
    }

    /// A failure is not the players' concern: the stamp stays due, and is tried again.
    pub fn stamp(&mut self, db: &Connection) {
        let Some(OpenWal { wal, stamper, spare, .. }) = &mut self.open else { return };
        let is_first = !stamper.has_stamped();
        let stamped = stamper.renew(db, &wal.file);
        spare.follow(&wal.file);
        if stamped.is_ok() && is_first {
            // This sets the file apart from the copies that were made while no server had it.
            open::fold_wal(db).ok();
        }
        spare.handle_fresh_wal(&wal.file);
    }

    /// Writes all of the canvas into an empty file. If nothing has been destroyed, it needs no spare copy.
    pub fn copy_to(&self, copy: &File, is_intact: bool) -> Result<()> {
        if let Some(Ok(spare)) = self.open.as_ref().map(|open| open.spare.copy()) {
            spare::copy_whole(spare, copy)?;
            return Ok(Header::make_standalone(copy)?);
        }
        let wal = match (&self.open, is_intact) {
            (_, false) => return Err(FileError::damaged("it had no spare copy")),
            (Some(open), true) => Some(open.wal.file.try_clone()?),
            (None, true) => File::open(self.beside(WAL)).ok(),
        };
        spare::copy_whole(&self.database.file, copy)?;
        if let Some(wal) = wal.filter(|wal| wal.metadata().is_ok_and(|found| found.len() > 0)) {
            Wal::read_after(&wal, &Cursor::default())?.apply(&wal, copy)?;
            Header::make_standalone(copy)?;
        }
        Ok(())
    }

    /// Leaves everything in the file itself.
    pub fn finish(&mut self, db: &Connection) -> Result<()> {
        if let Some(OpenWal { wal, stamper, .. }) = &mut self.open
            && stamper.has_stamped()
        {
            stamper.finish(db, &wal.file).ok();
        }
        open::fold_wal(db)
    }

    /// Where the file is now, if it still has a name that can be found.
    pub fn locate(&self) -> Option<PathBuf> {
        let known = [Some(self.path.clone()), self.database.path_from_system()];
        let mut candidates = known.into_iter().flatten().chain(names::neighbors(&self.path));
        candidates.find(|path| self.database.is_at(path))
    }

    /// Takes the lock on the name `path`, unless it has come along.
    pub fn lock_name(&mut self, path: &Path) -> Result<()> {
        if !self.lock.is_at(&with_suffix(path, LOCK)) {
            let lock = Held::new(lock::lock_name(path)?);
            self.lock.remove_from(&self.beside(LOCK));
            self.lock = lock;
        }
        Ok(())
    }

    /// Closes the connection, and deletes its WAL. All that is in that must be safe elsewhere.
    pub fn close(&mut self, db: &mut Connection) -> Result<()> {
        open::fold_wal_on_close(db, false)?;
        *db = Connection::open_in_memory()?;
        if self.has_index() {
            fs::remove_file(self.beside(INDEX)).ok();
        }
        if let Some(open) = self.open.take() {
            open.wal.remove_from(&self.beside(WAL));
        }
        Ok(())
    }

    /// Records where the closed file has gone.
    pub fn set_path(&mut self, path: PathBuf) {
        self.path = path;
    }

    /// Gives up a file that is no longer the canvas.
    pub fn release(self) {
        self.lock.remove_from(&self.beside(LOCK));
    }

    fn has_index(&self) -> bool {
        self.open.as_ref().is_some_and(|open| FileId::at(&self.beside(INDEX)) == open.index)
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        with_suffix(&self.path, suffix)
    }
}
