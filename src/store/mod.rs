//! One SQLite file for each canvas. docs/storage.md describes the format.
//!
//! A [`Store`] is the file's only writer, and every call on it blocks, so the server keeps it on a
//! thread of its own. Any number of [`History`] readers may have the file open beside it.

mod admin;
mod author;
mod backup;
mod board;
mod claim;
mod columns;
mod conditions;
mod draft;
mod events;
mod file;
mod file_error;
mod header;
mod history;
mod lock;
mod log;
mod monitor;
mod orphans;
mod players;
mod reader;
mod rescue;
mod rounds;
mod rows;
mod schema;
mod stamp;
mod standings;
mod teams;
mod templates;
#[cfg(test)]
mod tests;
mod tile;
mod tiles;
mod timeline;
mod unfinished;
mod wal;
mod wal_match;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use admin::PastCommand;
pub use author::Author;
pub use backup::back_up;
pub use board::CanvasOptions;
pub use draft::Draft;
pub use file::is_canvas;
pub use history::History;
use log::PlacementLog;
use monitor::FileMonitor;
use reader::Reader;
use rescue::Contents;
use rounds::EndedRound;
pub use rows::Entry;
use rusqlite::Connection;
use standings::{EVERYONE, PlayerRow, Source, Tally};
pub use timeline::Timeline;
use unfinished::Unfinished;

use crate::error::{Error, Result};
use crate::model::{AdminResult, Board, Canvas, CanvasId, Name, Now, Size, Template, WallTime};
use crate::rules::{AdminPlan, Change, CommandRecord, Event, NewRow, Player};

/// Catching up on the checkpoint writes this many tiles in one transaction.
const TILES_PER_STEP: usize = 64;

/// All that a server needs to carry on where the last one stopped.
pub struct StoredState {
    pub board: Board,
    pub canvas: Canvas,
    pub players: Vec<Player>,
    pub template: Option<Template>,
    pub team_templates: BTreeMap<Name, Template>,
    /// How many placements the history holds.
    pub position: u64,
    pub commands: Vec<CommandRecord>,
    /// If the host has changed it while serving.
    pub players_per_address: Option<u32>,
}

pub struct Store {
    db: Connection,
    log: PlacementLog,
    size: Size,
    unfinished: Unfinished,
    /// Declared after `db`, so that the file is closed before another server may have it.
    monitor: Option<FileMonitor>,
}

impl Store {
    /// Opens the canvas at `path` for serving, or starts one there with the id `new_id`.
    pub fn open(
        path: &Path,
        setup: &CanvasOptions,
        new_id: CanvasId,
        now: Now,
    ) -> Result<(Self, StoredState)> {
        let mut monitor = FileMonitor::claim(path, &setup.new_board(new_id), now.wall)?;
        let loaded = file::open_to_write(path).and_then(|db| {
            let (store, saved) = Self::load(db, setup, now)?;
            monitor.start_serving(&store.db, &saved.board)?;
            Ok((store, saved))
        });
        match loaded {
            Ok((store, saved)) => Ok((Self { monitor: Some(monitor), ..store }, saved)),
            Err(error) => {
                let notices = monitor.take_notices();
                Err(notices.iter().map(String::as_str).fold(error.about(path), Error::advise))
            }
        }
    }

    /// A canvas that is gone when the server stops. SQLite spills a long history to a nameless
    /// temporary file, so memory stays bounded.
    pub fn temporary(setup: &CanvasOptions, id: CanvasId, now: Now) -> Result<(Self, StoredState)> {
        let start = || {
            let mut db = Connection::open("")?;
            schema::create(&mut db, &setup.new_board(id), now.wall)?;
            Self::load(db, setup, now)
        };
        start().map_err(|error| error.about(Path::new("the temporary canvas")))
    }

    /// Everything happens in one transaction, so a file that is refused is not changed.
    fn load(
        mut db: Connection,
        setup: &CanvasOptions,
        now: Now,
    ) -> file_error::Result<(Self, StoredState)> {
        let transaction = db.transaction()?;
        schema::migrate(&transaction)?;
        unfinished::delete_rows(&transaction, u32::MAX)?;
        let mut board = board::read(&transaction)?;
        let (log, canvas) = PlacementLog::load(&transaction, &board)?;
        setup.apply(&transaction, &mut board)?;
        let players = players::load(&transaction, board.settings.pace, now)?;
        board.conditions = conditions::read(&transaction, &board, now)?;
        (board.teams, board.round) = (teams::read(&transaction)?, rounds::current(&transaction)?);
        let template = templates::read(&transaction, None, &board)?;
        let team_templates = teams::read_templates(&transaction, &board.teams)?;
        let commands = admin::read_records(&transaction, players.len())?;
        let players_per_address = board::players_per_address(&transaction)?;
        transaction.commit()?;
        let (size, position) = (board.size, log.last_id());
        let saved = StoredState {
            board,
            canvas,
            players,
            template,
            team_templates,
            position,
            commands,
            players_per_address,
        };
        Ok((Self { db, log, size, unfinished: Unfinished::None, monitor: None }, saved))
    }

    /// Sees to it that the canvas is in a file with a name, which may mean going on in another.
    /// Each write does this first. Do it again before the write is confirmed.
    pub fn check_file(&mut self) -> Result<()> {
        let Some(monitor) = &mut self.monitor else { return Ok(()) };
        let Some(accident) = monitor.check(&self.db)? else { return Ok(()) };
        let mut canvas = self.canvas();
        canvas.paint(&self.log.covered_pixels());
        let contents = Contents { canvas, position: self.position() };
        self.monitor.as_mut().map_or(Ok(()), |it| it.recover(accident, &mut self.db, &contents))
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
        if events.iter().all(|event| event.pixel().is_none()) {
            return self.transact(|db, _| events::write_players(db, events));
        }
        self.delete_abandoned_rows()?;
        let written = self.transact(|db, log| {
            events::write_pixels(db, log, events)?;
            events::write_players(db, events)
        });
        self.confirm_or_discard(written)
    }

    /// Writes some of a large repaint's rows, which count only once [`Store::execute`] has the last.
    pub fn append_repaint(&mut self, plan: &AdminPlan, rows: &[NewRow]) -> Result<()> {
        let at = self.command_time(plan)?;
        if matches!(self.unfinished, Unfinished::None) {
            let tally = reader::explained(|| Tally::take(&self.db, &self.log))?;
            self.unfinished = Unfinished::Writing { at, tally };
        }
        let written = self.transact(|db, log| {
            unfinished::set_mark(db, Some(log.last_committed_id()))?;
            log.appender(db)?.append_repainted(at, rows)
        });
        if written.is_err() {
            self.abandon_repaint();
        }
        written
    }

    /// Stores an admin command with its last rows. All of it counts from this transaction on.
    pub fn execute(&mut self, plan: &AdminPlan, rows: &[NewRow]) -> Result<AdminResult> {
        let at = self.command_time(plan)?;
        let ends_round = matches!(plan.change, Change::NewRound(_));
        let standings = ends_round.then(|| self.final_standings()).transpose()?;
        let written = self.transact(|db, log| {
            log.appender(db)?.append_repainted(at, rows)?;
            unfinished::set_mark(db, None)?;
            let after_id = log.last_committed_id();
            if let Some((tally, players)) = &standings {
                let round = EndedRound { at, position: after_id, cleared: log.last_id() };
                rounds::end(db, round, tally, players)?;
            }
            let pixels = log.last_id() - after_id;
            let result = AdminResult { report: plan.report(pixels), pixels, at };
            admin::write(db, plan, &result, after_id).map(|()| result)
        });
        let result = self.confirm_or_discard(written)?;
        self.unfinished = Unfinished::None;
        if let Change::Grow(size) = plan.change {
            self.size = size;
        }
        Ok(result)
    }

    /// Gives up any repaint that is being written, and deletes up to `most` of its rows. Returns
    /// whether none is left.
    pub fn discard_repaint(&mut self, most: usize) -> Result<bool> {
        self.abandon_repaint();
        let most = most.try_into().unwrap_or(u32::MAX);
        if matches!(self.unfinished, Unfinished::Abandoned)
            && self.transact(|db, _| unfinished::delete_rows(db, most))?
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
        let written = self.transact(|db, log| log.write_overdue_tiles(db, TILES_PER_STEP));
        Ok(self.confirm_or_discard(written)? == TILES_PER_STEP)
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { db: &self.db, log: &self.log, size: self.size, unfinished: &self.unfinished }
    }

    /// Lets many small reads share one lock on the file. If that cannot be had, each tries for its own.
    pub fn read_together<T>(&self, read: impl FnOnce(Reader<'_>) -> T) -> T {
        let _transaction = self.db.unchecked_transaction();
        read(self.reader())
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

    /// The present round's, as they are before a repaint that is being written.
    fn final_standings(&self) -> Result<(Tally, Vec<PlayerRow>)> {
        reader::explained(|| {
            let tally = self.reader().tally()?.into_owned();
            let players = Source::Present(&tally).rows(&self.db, EVERYONE)?;
            Ok((tally, players))
        })
    }

    /// Every row of one command has the same time.
    fn command_time(&mut self, plan: &AdminPlan) -> Result<WallTime> {
        if let Unfinished::Writing { at, .. } = self.unfinished {
            return Ok(at);
        }
        self.delete_abandoned_rows()?;
        Ok(self.log.stamp(plan.at.wall))
    }

    /// New rows would take the ids of those that a failing disk has kept from being deleted.
    fn delete_abandoned_rows(&mut self) -> Result<()> {
        debug_assert!(!matches!(self.unfinished, Unfinished::Writing { .. }));
        self.discard_repaint(usize::MAX).map(drop)
    }

    fn abandon_repaint(&mut self) {
        if matches!(self.unfinished, Unfinished::Writing { .. }) {
            self.log.discard();
            self.unfinished = Unfinished::Abandoned;
        }
    }

    /// Every write to the file goes through here.
    fn transact<T>(
        &mut self,
        write: impl FnOnce(&Connection, &mut PlacementLog) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.check_file()?;
        let written = self.db.transaction().and_then(|transaction| {
            let value = write(&transaction, &mut self.log)?;
            transaction.commit().map(|()| value)
        });
        written.map_err(|error| file_error::write_failure(&self.db, &error))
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
        Self::load(self.db, setup, now).unwrap()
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

    pub fn set_checkpoint_lag(&mut self, placements: u64) {
        self.log.checkpoint_lag = placements;
    }

    pub fn entries(&self) -> Vec<Entry> {
        (1..=self.position()).map(|id| rows::entry(&self.db, id).unwrap()).collect()
    }
}
