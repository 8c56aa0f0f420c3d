//! Keeps a served canvas in a file that can be named, whatever is done to the one that it is in.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::claim::{Accident, Claim, Since};
use super::names::{LOCK, RESCUED};
use super::pending::PendingFile;
use super::{lock, names, open, orphans, rescue};
use crate::error::{Error, Result};
use crate::store::error::{self, FileError};
use crate::store::tables::checksums;
use crate::system;

/// An attempt to recover can copy the whole canvas, so one that has failed is not repeated at once.
const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub struct FileMonitor {
    claim: Claim,
    /// Such a file keeps its stamp until it is changed, so that the host can still bring its WAL.
    lacks_wal: bool,
    failure: Option<Failure>,
    spare_problem: Option<String>,
    /// What the host has yet to be told.
    notices: Vec<String>,
    /// Closes this process's other connections to the file.
    pub close_readers: Box<dyn Fn() + Send>,
}

struct Failure {
    error: Error,
    /// `None` if there is nothing left to try.
    retry_at: Option<Instant>,
}

impl FileMonitor {
    /// Takes the canvas file at `path`, with its own WAL, or has `create` make one. Nothing is
    /// put beside a file that is not ours.
    pub fn claim(path: &Path, create: impl FnOnce() -> Result<Option<String>>) -> Result<Self> {
        let explain = |error: FileError| error.about(path);
        let lock_database = || lock::lock_database(path).map_err(explain);
        // The file comes before its name, which a server that has the file may be about to need.
        let existing = if names::is_vacant(path) { None } else { Some(lock_database()?) };
        let lock = lock::lock_name(path).map_err(explain)?;
        let mut notices = Vec::new();
        let (successor, note) = (names::successor(path), names::beside(path, RESCUED));
        if let Some(copy) = successor.clone().filter(|_| existing.is_some()) {
            return Err(explain(FileError::Superseded { copy, note }));
        }
        fs::remove_file(note).ok();
        if names::is_vacant(path) {
            // An empty file, as `touch` leaves, gives way. Usually there is none to remove.
            fs::remove_file(path).ok();
            notices.extend(successor.map(|copy| {
                let (path, copy) = (path.display(), copy.display());
                format!("{path} is a new canvas; an earlier one of that name is in {copy}")
            }));
            notices.extend(create()?);
        }
        let database = existing.map_or_else(lock_database, Ok)?;
        orphans::pair_with_wal(path, &mut notices).map_err(explain)?;
        if system::is_on_network_share(path) {
            notices.push(format!(
                "{} is on a network share, where a lost connection or a second machine can damage \
                 it; serve it from this machine's own disk, and copy it there with `backup`",
                path.display()
            ));
        }
        let lacks_wal = orphans::lacks_wal(path);
        let claim = Claim::new(path, database, lock).map_err(explain)?;
        Ok(Self {
            claim,
            lacks_wal,
            failure: None,
            spare_problem: None,
            notices,
            close_readers: Box::new(|| {}),
        })
    }

    pub fn path(&self) -> &Path {
        self.claim.path()
    }

    /// Copies a file of an older format, before anything in it is changed.
    pub fn copy_old_format(&self, version: u32) -> error::Result<PendingFile> {
        let path = self.path();
        let name = |number| {
            let mark = if number == 1 {
                format!("format-{version}")
            } else {
                format!("format-{version}-{number}")
            };
            path.with_extension(mark).with_added_extension(path.extension().unwrap_or_default())
        };
        let pending = PendingFile::create(&names::first_free(name))?;
        self.claim.copy_to(&pending.open()?, true).map(|()| pending)
    }

    pub fn notify(&mut self, notice: String) {
        self.notices.push(notice);
    }

    pub fn start_serving(&mut self, db: &Connection) -> error::Result<()> {
        self.claim.start_serving(db)?;
        if !self.lacks_wal {
            self.claim.stamp(db);
        }
        Ok(())
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// Makes sure that the canvas is in a file that has a name, and replaces `db` if that is another.
    pub fn check(&mut self, db: &mut Connection) -> Result<()> {
        if let Some(Failure { error, retry_at }) = &self.failure
            && retry_at.is_none_or(|at| Instant::now() < at)
        {
            return Err(error.clone());
        }
        self.look(db, Since::Nothing).map_or(Ok(()), |accident| self.recover(accident, db))
    }

    /// The same, just after a transaction. Returns false if that is not part of the canvas, because the
    /// file was overwritten meanwhile. After any other accident it is as safe as those before it.
    pub fn check_write(&mut self, db: &mut Connection, has_committed: bool) -> bool {
        let accident = self.look(db, if has_committed { Since::Write } else { Since::FailedWrite });
        accident.is_none_or(|accident| {
            self.recover(accident, db).ok();
            !accident.may_have_destroyed_data()
        })
    }

    fn look(&mut self, db: &Connection, since: Since) -> Option<Accident> {
        if let Some(accident) = self.claim.find_accident(db, since) {
            return Some(accident);
        }
        self.failure = None;
        self.claim.tend_wal(db, since);
        let earlier = std::mem::replace(&mut self.spare_problem, self.claim.spare_problem());
        if let (None, Some(problem)) = (earlier, &self.spare_problem) {
            let path = self.path().display();
            self.notices.push(format!(
                "there is no room for a spare copy of {path} ({problem}), so copy nothing over it"
            ));
        }
        None
    }

    /// Replaces `db` with a connection to a file that has a name, and all that has been confirmed.
    fn recover(&mut self, accident: Accident, db: &mut Connection) -> Result<()> {
        (self.close_readers)();
        let path = self.claim.path().display();
        let happened = match accident {
            Accident::Overwritten(suffix) => format!("{path}{suffix} was overwritten"),
            Accident::Displaced => format!("{path} was moved, deleted or replaced"),
            Accident::Lost(suffix) => format!("{path}{suffix} was moved, deleted or replaced"),
            Accident::Closed => format!("{path} had to be opened again"),
        };
        let (problem, retry_at) = match self.secure(accident, db) {
            Ok(()) => {
                let path = self.claim.path().display();
                self.notices.push(format!("{happened}; the canvas is now saved in {path}"));
                self.failure = None;
                return Ok(());
            }
            Err(FileError::Damaged(why)) if accident.may_have_destroyed_data() => (
                format!("its history is lost, as {why}; `export` can still save the picture"),
                None,
            ),
            Err(error) => {
                let problem = format!("the canvas cannot be saved: {}", error.cause());
                (problem, Some(Instant::now() + RETRY_PAUSE))
            }
        };
        // The file under the old name may be somebody else's by now.
        open::fold_wal_on_close(db, false).ok();
        let error = Error::failed(format!("{happened}, and {problem}"));
        if self.failure.as_ref().is_none_or(|failure| failure.error != error) {
            self.notices.push(error.to_string());
        }
        self.failure = Some(Failure { error: error.clone(), retry_at });
        Err(error)
    }

    /// Lets the next check try again, however recent the last attempt.
    pub fn end_pause(&mut self) {
        if let Some(Failure { retry_at: Some(at), .. }) = &mut self.failure {
            *at = Instant::now();
        }
    }

    /// Leaves all of the canvas in the file itself, and says where that is.
    pub fn finish(&mut self, db: &Connection) -> PathBuf {
        (self.close_readers)();
        let path = self.claim.path().to_owned();
        if let Err(error) = self.claim.finish(db) {
            let (wal, cause) = (names::beside(&path, names::WAL), error.cause());
            let wal = wal.display();
            self.notices.push(format!("the newest pixels stay in {wal} ({cause}); keep it"));
        }
        path
    }

    fn secure(&mut self, accident: Accident, db: &mut Connection) -> error::Result<()> {
        let place = self.claim.locate().filter(|_| !accident.may_have_destroyed_data());
        if let Some(path) = place
            && self.claim.lock_name(&path).is_ok()
        {
            if accident == Accident::Lost(LOCK) {
                return Ok(());
            }
            if open::fold_wal(db).is_ok() {
                // Two connections to one file would share an index, so the old one goes first.
                self.claim.close(db)?;
                self.claim.set_path(path);
                return self.reopen(db);
            }
        }
        let copy = rescue::copy(&self.claim, !accident.may_have_destroyed_data())?;
        self.claim.close(db)?;
        std::mem::replace(&mut self.claim, copy).release();
        self.reopen(db)
    }

    /// The file is whole by itself, so whatever WAL is beside it is another's.
    fn reopen(&mut self, db: &mut Connection) -> error::Result<()> {
        self.notices.extend(orphans::set_aside(self.claim.path())?);
        let reopened = open::open_to_write(self.claim.path())?;
        checksums::add_functions(&reopened)?;
        checksums::keep_up(&reopened)?;
        self.claim.start_serving(&reopened)?;
        self.claim.stamp(&reopened);
        *db = reopened;
        Ok(())
    }
}
