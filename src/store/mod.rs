//! One SQLite file for each canvas. docs/reference/storage.md describes the format.
//!
//! A [`Store`] is the file's only writer, and every call on it blocks, so the server keeps it on a
//! thread of its own. Any number of [`History`] readers may have the file open beside it.

mod admin;
mod answers;
mod backup;
mod draft;
mod error;
mod events;
mod file;
mod history;
mod log;
mod past;
mod previews;
mod reader;
mod salvage;
mod schema;
mod share;
mod standings;
mod state;
mod tables;
#[cfg(test)]
mod tests;
mod tile;
mod tiles;
mod unfinished;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use answers::Answers;
pub use backup::back_up;
pub use draft::Draft;
use file::FileMonitor;
pub use file::is_canvas;
pub use history::{Entry, History};
use log::PlacementLog;
pub use log::set_checkpoint_back;
pub use past::{Authors, Frames, KeyFrame, Readers, Timeline};
use reader::{Reader, explained};
use rusqlite::Connection;
pub use salvage::salvage;
use standings::Scoreboard;
pub use tables::author::Author;
pub use tables::board::CanvasOptions;
pub use tables::commands::PastCommand;
use tables::{board, checksums, key};
use unfinished::Unfinished;

use crate::error::{Error, Result};
use crate::model::{AdminResult, Canvas, CanvasKey, Now, Page, Query, Size, WallTime};
use crate::rules::{AdminPlan, Change, Event, NewRow, StoredState};

/// Catching up on the checkpoint writes this many tiles in one transaction.
const TILES_PER_STEP: usize = 64;

pub struct Store {
    /// Declared before `db`, which as the last connection tidies the file up.
    readers: OwnReaders,
    db: Connection,
    log: PlacementLog,
    size: Size,
    scoreboard: Scoreboard,
    previews: previews::Previews,
    unfinished: Unfinished,
    /// Declared after `db`, so that the file is closed before another server may have it.
    monitor: Option<FileMonitor>,
    /// That of a temporary canvas, where the system lets no open file be deleted.
    _folder: Option<tempfile::TempDir>,
}

#[derive(Default)]
struct OwnReaders(Arc<Readers>);

impl Drop for OwnReaders {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Store {
    /// Opens the canvas at `path` for serving, or starts one there. One that has no key yet gets `new_key`.
    pub fn open(
        path: &Path,
        setup: &CanvasOptions,
        new_key: &CanvasKey,
        now: Now,
    ) -> Result<(Self, StoredState)> {
        let create =
            || Draft::start(path, &setup.new_board(new_key.canvas_id()), now.wall)?.publish();
        let mut monitor = FileMonitor::claim(path, create)?;
        match Self::open_claimed(path, &mut monitor, setup, new_key, now) {
            Ok((store, saved)) => {
                let readers = store.readers();
                readers.open(monitor.path()).ok();
                monitor.close_readers = Box::new(move || readers.close());
                Ok((Self { monitor: Some(monitor), ..store }, saved))
            }
            Err(error) => {
                let notices = monitor.take_notices();
                Err(notices.iter().map(String::as_str).fold(error.about(path), Error::advise))
            }
        }
    }

    /// A file of an older format is migrated, once a copy of it has been put beside it.
    fn open_claimed(
        path: &Path,
        monitor: &mut FileMonitor,
        setup: &CanvasOptions,
        new_key: &CanvasKey,
        now: Now,
    ) -> error::Result<(Self, StoredState)> {
        let db = file::open_to_write(path)?;
        let version = schema::version(&db)?;
        let old =
            (version < schema::VERSION).then(|| monitor.copy_old_format(version)).transpose()?;
        let kept = old.as_ref().map(|old| old.path().display().to_string());
        let (store, saved) = Self::load(db, setup, new_key, now, || {
            old.map_or(Ok(()), |old| old.publish().map(drop))
        })?;
        if let Some(kept) = kept {
            // The checksums have split every page. If there is no room to mend that, it does no harm.
            store.db.execute_batch("VACUUM").ok();
            monitor.notify(format!(
                "{} is now in format {}, which an older termplace cannot open; {kept} is a copy of it as it \
                 was, in format {version}",
                path.display(),
                schema::VERSION
            ));
        }
        monitor.start_serving(&store.db).map(|()| (store, saved))
    }

    /// A canvas that is gone when the server stops. It is in a temporary file, so that memory stays bounded and the
    /// readers can share it. The file loses its name at once, so that no crash leaves it behind.
    pub fn temporary(
        setup: &CanvasOptions,
        key: &CanvasKey,
        now: Now,
    ) -> Result<(Self, StoredState)> {
        let start = || {
            let folder = tempfile::Builder::new().prefix("termplace-").tempdir()?;
            let path = folder.path().join("canvas");
            let mut db = Connection::open(&path)?;
            db.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")?;
            schema::create(&mut db, &setup.new_board(key.canvas_id()), now.wall)?;
            let (store, saved) = Self::load(db, setup, key, now, || Ok(()))?;
            store.readers.0.open(&path)?;
            std::fs::remove_dir_all(&folder).ok();
            Ok((Self { _folder: Some(folder), ..store }, saved))
        };
        start().map_err(|error: error::FileError| error.about(Path::new("the temporary canvas")))
    }

    /// Everything happens in one transaction, so a file that is refused is not changed.
    fn load(
        mut db: Connection,
        setup: &CanvasOptions,
        new_key: &CanvasKey,
        now: Now,
        before_commit: impl FnOnce() -> error::Result<()>,
    ) -> error::Result<(Self, StoredState)> {
        let transaction = db.transaction()?;
        schema::check_or_migrate(&transaction)?;
        checksums::keep_up(&transaction)?;
        unfinished::delete_rows(&transaction, u32::MAX)?;
        checksums::note_length(&transaction)?;
        key::provide(&transaction, new_key)?;
        let mut board = board::read(&transaction)?;
        setup.apply(&transaction, &mut board)?;
        let (log, saved) = state::read(&transaction, board, now)?;
        before_commit()?;
        transaction.commit()?;
        let (size, scoreboard) = (saved.board.size, Scoreboard::default());
        Ok((
            Self {
                readers: OwnReaders::default(),
                db,
                log,
                size,
                scoreboard,
                previews: Default::default(),
                unfinished: Unfinished::None,
                monitor: None,
                _folder: None,
            },
            saved,
        ))
    }

    pub fn key(&self) -> Result<CanvasKey> {
        explained(|| Ok(key::read(&self.db)?))
    }

    /// The file that has the canvas now. A temporary canvas has none.
    pub fn path(&self) -> Option<&Path> {
        self.monitor.as_ref().map(FileMonitor::path)
    }

    /// Looks for an accident to the file, and goes on in another if need be. Each write does this itself.
    pub fn check_file(&mut self) -> Result<()> {
        let Some(monitor) = &mut self.monitor else { return Ok(()) };
        monitor.check(&mut self.db)?;
        // If they cannot be opened, only questions about the history fail.
        self.readers.0.open(monitor.path()).ok();
        Ok(())
    }

    pub fn readers(&self) -> Arc<Readers> {
        Arc::clone(&self.readers.0)
    }

    pub fn save_key_frame(&mut self, key_frame: &KeyFrame) -> Result<()> {
        self.transact(|db, _| Ok(key_frame.write(db)?))
    }

    /// What the host has yet to be told about the file.
    pub fn take_notices(&mut self) -> Vec<String> {
        self.monitor.as_mut().map(FileMonitor::take_notices).unwrap_or_default()
    }

    /// Leaves all of the canvas in one file, and names it. A temporary canvas has none.
    pub fn finish(&mut self) -> Result<Option<PathBuf>> {
        if let Some(monitor) = &mut self.monitor {
            monitor.end_pause();
        }
        self.check_file()?;
        Ok(self.monitor.as_mut().map(|monitor| monitor.finish(&self.db)))
    }

    /// Puts all of the events on disk, or none of them. While a repaint is being written, they must
    /// paint nothing.
    pub fn commit(&mut self, events: &[Event]) -> Result<()> {
        // A commit during which the file is overwritten is made again in the file that takes its place.
        let path = self.path().map(Path::to_owned);
        self.try_commit(events).or_else(|error| match self.path() == path.as_deref() {
            true => Err(error),
            false => self.try_commit(events),
        })?;
        self.scoreboard.handle_events(events);
        Ok(())
    }

    /// Writes some of a large repaint's rows, which count only once [`Store::execute`] has the last.
    pub fn append_repaint(&mut self, plan: &AdminPlan, rows: &[NewRow]) -> Result<()> {
        let at = self.command_time(plan)?;
        if matches!(self.unfinished, Unfinished::None) {
            // The standings stay those of the picture before it.
            explained(|| self.scoreboard.present(&self.db, Some(&self.log)))?;
            self.unfinished = Unfinished::Writing(at);
        }
        let written = self.transact(|db, log| {
            unfinished::set_mark(db, Some(log.last_committed_id()))?;
            Ok(log.appender(db)?.append_repainted(at, rows)?)
        });
        if written.is_err() {
            self.abandon_repaint();
        }
        written
    }

    /// Stores an admin command with its last rows. All of it counts from this transaction on.
    pub fn execute(&mut self, plan: &AdminPlan, rows: &[NewRow]) -> Result<AdminResult> {
        let at = self.command_time(plan)?;
        let log = self.unfinished.committed(&self.log);
        let count = || explained(|| self.scoreboard.present(&self.db, log).cloned());
        let sheet = admin::may_store_result(plan).then(count).transpose()?;
        let written = self.transact(|db, log| {
            log.appender(db)?.append_repainted(at, rows)?;
            unfinished::set_mark(db, None)?;
            let rows @ (after_id, last_id) = (log.last_committed_id(), log.last_id());
            admin::Execution { plan, at, rows, sheet: sheet.as_ref() }.write(db)?;
            Ok(plan.to_result(at, last_id - after_id))
        });
        let result = self.confirm_or_discard(written)?;
        self.unfinished = Unfinished::None;
        self.scoreboard.handle_command(plan);
        self.previews = Default::default();
        for change in &plan.changes {
            if let Change::Size(size) = change {
                self.size = *size;
            }
        }
        Ok(result)
    }

    /// Gives up any repaint that is being written, and deletes up to `most` of its rows. Returns
    /// whether none is left.
    pub fn discard_repaint(&mut self, most: usize) -> Result<bool> {
        self.abandon_repaint();
        let most = most.try_into().unwrap_or(u32::MAX);
        if matches!(self.unfinished, Unfinished::Abandoned)
            && self.transact(|db, _| Ok(unfinished::delete_rows(db, most)?))?
        {
            self.unfinished = Unfinished::None;
        }
        Ok(matches!(self.unfinished, Unfinished::None))
    }

    /// Writes some of the checkpoint's tiles that are too far behind. Returns whether there may be more.
    pub fn advance_checkpoint(&mut self) -> Result<bool> {
        if !matches!(self.unfinished, Unfinished::None) {
            return Ok(false);
        }
        let written = self.transact(|db, log| Ok(log.write_overdue_tiles(db, TILES_PER_STEP)?));
        Ok(self.confirm_or_discard(written)? == TILES_PER_STEP)
    }

    /// An answer for each question, or `None` for one that has taken a step and has to be asked again.
    pub fn answer(&mut self, queries: &[Query], now: WallTime) -> Vec<Option<Page>> {
        // Many small reads share one lock on the file. If that cannot be had, each tries for its own.
        let _transaction = self.db.unchecked_transaction();
        let mut answers = Answers {
            reader: Reader { db: &self.db, log: &self.log, size: self.size },
            scoreboard: &mut self.scoreboard,
            previews: &mut self.previews,
            committed: self.unfinished.committed(&self.log),
            path: self.monitor.as_ref().map(FileMonitor::path),
            now,
        };
        queries.iter().map(|query| answers.answer(query)).collect()
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { db: &self.db, log: &self.log, size: self.size }
    }

    /// How many placements the history holds.
    pub fn position(&self) -> u64 {
        self.log.last_committed_id()
    }

    /// The picture, which is the committed one unless a repaint is being written.
    pub fn canvas(&self) -> Canvas {
        let cells = self.size.positions().map(|position| self.log.top(position).color().0);
        Canvas::from_cells(self.size, cells.collect()).expect("there is a cell for each position")
    }

    fn try_commit(&mut self, events: &[Event]) -> Result<()> {
        if events.iter().all(|event| event.pixel().is_none()) {
            return self.transact(|db, _| Ok(events::write_players(db, events)?));
        }
        self.delete_abandoned_rows()?;
        let written = self.transact(|db, log| {
            events::write_pixels(db, log, events)?;
            Ok(events::write_players(db, events)?)
        });
        self.confirm_or_discard(written)
    }

    /// Every row of one command has the same time.
    fn command_time(&mut self, plan: &AdminPlan) -> Result<WallTime> {
        if let Unfinished::Writing(at) = self.unfinished {
            return Ok(at);
        }
        self.delete_abandoned_rows()?;
        Ok(self.log.stamp(plan.at.wall))
    }

    /// New rows would take the ids of those that a failing disk has kept from being deleted.
    fn delete_abandoned_rows(&mut self) -> Result<()> {
        debug_assert!(!matches!(self.unfinished, Unfinished::Writing(_)));
        self.discard_repaint(usize::MAX).map(drop)
    }

    fn abandon_repaint(&mut self) {
        if matches!(self.unfinished, Unfinished::Writing(_)) {
            self.log.discard();
            self.unfinished = Unfinished::Abandoned;
        }
    }

    /// Every write to the file goes through here.
    fn transact<T>(
        &mut self,
        write: impl FnOnce(&Connection, &mut PlacementLog) -> error::Result<T>,
    ) -> Result<T> {
        self.check_file()?;
        let written = (|| {
            let transaction =
                self.db.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
            let value = write(&transaction, &mut self.log)?;
            checksums::note_length(&transaction)?;
            Ok(transaction.commit().map(|()| value)?)
        })();
        let written = written.map_err(|error| error::write_failure(&self.db, error));
        match self.monitor.as_mut().is_none_or(|it| it.check_write(&mut self.db, written.is_ok())) {
            true => written,
            false => Err(Error::failed("the canvas file was overwritten just then")),
        }
    }

    /// Makes the rows in memory agree with how their last transaction ended.
    fn confirm_or_discard<T>(&mut self, written: Result<T>) -> Result<T> {
        if written.is_ok() {
            self.log.confirm();
        } else {
            self.abandon_repaint();
            self.log.discard();
        }
        written
    }
}

#[cfg(test)]
impl Store {
    /// Forgets all that is not in the database, as a crash does.
    pub fn reload(self, setup: &CanvasOptions, now: Now) -> (Self, StoredState) {
        self.set_failing(false);
        let (store, saved) =
            Self::load(self.db, setup, &CanvasKey::example(0), now, || Ok(())).unwrap();
        (Self { readers: self.readers, _folder: self._folder, ..store }, saved)
    }

    /// Makes each commit fail at its last statement, when all else has been written.
    pub fn set_failing(&self, failing: bool) {
        let triggers = [
            ("INSERT", "players"),
            ("UPDATE", "players"),
            ("INSERT", "orders"),
            ("UPDATE", "canvas"),
        ]
        .map(|(verb, table)| match failing {
            true => format!(
                "CREATE TEMP TRIGGER IF NOT EXISTS fail_{verb}_{table} AFTER {verb} ON {table}
                 BEGIN SELECT RAISE(FAIL, 'disk full'); END;"
            ),
            false => format!("DROP TRIGGER IF EXISTS fail_{verb}_{table};"),
        });
        self.db.execute_batch(&triggers.concat()).unwrap();
    }

    /// Asks until there is an answer.
    pub fn ask(&mut self, query: Query) -> crate::model::Report {
        let ask = || self.answer(std::slice::from_ref(&query), WallTime::default()).remove(0);
        std::iter::repeat_with(ask).flatten().next().unwrap().report
    }

    pub fn set_checkpoint_lag(&mut self, placements: u64) {
        self.log.checkpoint_lag = placements;
    }

    /// The time and the last row of a round's result, if it has one.
    pub fn cutoff(&self, round: u32) -> Option<(WallTime, u64)> {
        let cutoff =
            tables::results::cutoff(&self.db, tables::rounds::result(&self.db, round).unwrap()?)
                .unwrap()?;
        Some((cutoff.at, cutoff.position))
    }

    pub fn entries(&self) -> Vec<Entry> {
        let entry = |row: tables::rows::Placement| {
            let author = tables::players::author_name(&self.db, row.author).unwrap();
            Entry { at: row.at, author, pixel: row.pixel }
        };
        tables::rows::range(&self.db, 0, self.position()).unwrap().into_iter().map(entry).collect()
    }
}
