//! Keeps a served canvas in a file that can be named, whatever is done to the one that it is in.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::claim::{Accident, Claim};
use super::draft::Draft;
use super::file::{self, LOCK};
use super::file_error::{self, FileError};
use super::rescue::{self, Contents};
use super::{lock, orphans};
use crate::error::{Error, Result};
use crate::model::{Board, WallTime};
use crate::system;

/// An attempt to recover can copy the whole canvas, so one that has failed is not repeated at once.
const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub struct FileMonitor {
    claim: Claim,
    /// As it was when serving began. Only what never changes is used.
    board: Board,
    /// Such a file keeps its stamp until it is changed, so that the host can still bring its WAL.
    lacks_wal: bool,
    failure: Option<Failure>,
    /// What the host has yet to be told.
    notices: Vec<String>,
}

struct Failure {
    error: Error,
    /// `None` if there is nothing left to try.
    retry_at: Option<Instant>,
}

impl FileMonitor {
    /// Takes the canvas file at `path`, with its own WAL, or makes one with `new_board`. Nothing is
    /// put beside a file that is not ours.
    pub fn claim(path: &Path, new_board: &Board, now: WallTime) -> Result<Self> {
        let explain = |error: FileError| error.about(path);
        let lock_database = || lock::lock_database(path).map_err(explain);
        // The file comes before its name, which a server that has the file may be about to need.
        let existing = if file::is_vacant(path) { None } else { Some(lock_database()?) };
        let lock = lock::lock_name(path).map_err(explain)?;
        let mut notices = Vec::new();
        if file::is_vacant(path) {
            // An empty file, as `touch` leaves, gives way. Usually there is none to remove.
            fs::remove_file(path).ok();
            notices.extend(rescue::latest_copy(path).map(|copy| {
                let (path, copy) = (path.display(), copy.display());
                format!("{path} is a new canvas; an earlier one of that name is in {copy}")
            }));
            notices.extend(Draft::start(path, new_board, now)?.publish()?);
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
        Ok(Self { claim, board: new_board.clone(), lacks_wal, failure: None, notices })
    }

    pub fn start_serving(&mut self, db: &Connection, board: &Board) -> file_error::Result<()> {
        self.board = board.clone();
        self.claim.start_serving(db)?;
        if !self.lacks_wal {
            self.claim.stamp(db);
        }
        Ok(())
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// An accident is for [`Self::recover`]. An error is one that cannot be recovered from for now.
    pub fn check(&mut self, db: &Connection) -> Result<Option<Accident>> {
        if let Some(Failure { error, retry_at }) = &self.failure
            && retry_at.is_none_or(|at| Instant::now() < at)
        {
            return Err(error.clone());
        }
        let accident = self.claim.find_accident(db);
        if accident.is_none() {
            self.failure = None;
            self.claim.keep_stamped(db);
        }
        Ok(accident)
    }

    /// Replaces `db` with a connection to a file that has a name, and all that `db` had.
    pub fn recover(
        &mut self,
        accident: Accident,
        db: &mut Connection,
        contents: &Contents,
    ) -> Result<()> {
        let path = self.claim.path().display();
        let happened = match accident {
            Accident::Overwritten(suffix) => format!("{path}{suffix} was overwritten"),
            Accident::Displaced => format!("{path} was moved, deleted or replaced"),
            Accident::Lost(suffix) => format!("{path}{suffix} was moved, deleted or replaced"),
            Accident::Closed => format!("{path} had to be opened again"),
        };
        let (problem, retry_at) = match self.secure(accident, db, contents) {
            Ok(()) => {
                let path = self.claim.path().display();
                self.notices.push(format!("{happened}; the canvas is now saved in {path}"));
                self.failure = None;
                return Ok(());
            }
            Err(FileError::Damaged(_)) if accident.may_have_destroyed_data() => {
                (self.give_up(contents), None)
            }
            Err(error) => {
                let problem = format!("the canvas cannot be saved: {}", error.cause());
                (problem, Some(Instant::now() + RETRY_PAUSE))
            }
        };
        // The file under the old name may be somebody else's by now.
        file::fold_wal_on_close(db, false).ok();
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
        let path = self.claim.path().to_owned();
        if let Err(error) = self.claim.finish(db) {
            let (wal, cause) = (file::beside(&path, file::WAL), error.cause());
            let wal = wal.display();
            self.notices.push(format!("the newest pixels stay in {wal} ({cause}); keep it"));
        }
        path
    }

    fn secure(
        &mut self,
        accident: Accident,
        db: &mut Connection,
        contents: &Contents,
    ) -> file_error::Result<()> {
        let place = self.claim.locate().filter(|_| !accident.may_have_destroyed_data());
        if let Some(path) = place
            && self.claim.lock_name(&path).is_ok()
        {
            if accident == Accident::Lost(LOCK) {
                return Ok(());
            }
            if file::fold_wal(db).is_ok() {
                // Two connections to one file would share an index, so the old one goes first.
                self.claim.close(db)?;
                self.claim.set_path(path);
                return self.reopen(db);
            }
        }
        let is_suspect = accident.may_have_destroyed_data() || !self.claim.is_open();
        let expected = is_suspect.then_some((self.board.id, contents));
        let copy = rescue::copy(db, self.claim.path(), expected)?;
        self.claim.close(db)?;
        std::mem::replace(&mut self.claim, copy).release();
        self.reopen(db)
    }

    /// The file is whole by itself, so whatever WAL is beside it is another's.
    fn reopen(&mut self, db: &mut Connection) -> file_error::Result<()> {
        self.notices.extend(orphans::set_aside(self.claim.path())?);
        let reopened = file::open_to_write(self.claim.path())?;
        self.claim.start_serving(&reopened)?;
        self.claim.stamp(&reopened);
        *db = reopened;
        Ok(())
    }

    /// Saves what is left of a canvas whose history has been overwritten, and says what that is.
    fn give_up(&mut self, contents: &Contents) -> String {
        self.notices.extend(orphans::set_aside(self.claim.path()).ok().flatten());
        match rescue::save_picture(self.claim.path(), &self.board, &contents.canvas) {
            Ok(path) => format!(
                "history is lost; the picture is saved in {}, so restart the server with \
                 that or with a backup",
                path.display()
            ),
            Err(error) => format!("history is lost ({error}); `export` can save the picture"),
        }
    }
}
