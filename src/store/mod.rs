//! One SQLite file for each canvas. docs/storage.md describes the format.
//!
//! A [`Store`] is the file's only writer, and every call on it blocks, so the server keeps it on a
//! thread of its own. Any number of [`History`] readers may have the file open beside it.

mod admin;
mod author;
mod board;
mod columns;
mod conditions;
mod draft;
mod file;
mod file_error;
mod history;
mod log;
mod players;
mod reader;
mod rows;
mod schema;
#[cfg(test)]
mod tests;
mod tile;
mod tiles;

use std::collections::BTreeMap;
use std::path::Path;

pub use author::Author;
pub use board::CanvasOptions;
pub use draft::Draft;
use file::Lock;
pub use file::is_canvas;
use file_error::FileError;
pub use history::History;
use log::PlacementLog;
use reader::Reader;
pub use rows::Entry;
use rusqlite::Connection;

use crate::error::{Context, Result};
use crate::model::{AdminResult, Board, Canvas, CanvasId, Now, Size, Template};
use crate::rules::{AdminPlan, Change, Event, NewRow, Player};

/// All that a server needs to carry on where the last one stopped.
pub struct StoredState {
    pub board: Board,
    pub canvas: Canvas,
    pub players: Vec<Player>,
    pub template: Option<Template>,
    /// How many placements the history holds.
    pub position: u64,
}

pub struct Store {
    db: Connection,
    log: PlacementLog,
    size: Size,
    /// Declared after `db`, so that the file is closed before another server may have it.
    _lock: Option<Lock>,
}

impl Store {
    /// Opens the canvas at `path` for serving, or starts one there with the id `new_id`.
    pub fn open(
        path: &Path,
        setup: &CanvasOptions,
        new_id: CanvasId,
        now: Now,
    ) -> Result<(Self, StoredState)> {
        let explain = |error: FileError| error.about(path);
        let lock = Lock::take(path).map_err(explain)?;
        if file::is_vacant(path) {
            // An empty file, as `touch` leaves, gives way. Usually there is none to remove.
            std::fs::remove_file(path).ok();
            Draft::start(path, &setup.new_board(new_id), now.wall)?.publish()?;
        }
        let db = file::open_to_write(path).map_err(explain)?;
        let (mut store, saved) = Self::load(db, setup, now).map_err(explain)?;
        file::start_serving(&store.db).map_err(|problem| explain(problem.into()))?;
        store._lock = Some(lock);
        Ok((store, saved))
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
        let mut board = board::read(&transaction)?;
        let (log, canvas) = PlacementLog::load(&transaction, &board)?;
        setup.apply(&transaction, &mut board)?;
        let players = players::load(&transaction, board.settings.pace, now)?;
        board.conditions = conditions::read(&transaction, &board, now)?;
        let template = conditions::read_template(&transaction, &board)?;
        transaction.commit()?;
        let saved = StoredState { board, canvas, players, template, position: log.last_id() };
        Ok((Self { db, log, size: saved.board.size, _lock: None }, saved))
    }

    /// Puts all of the events on disk, or none of them.
    pub fn commit(&mut self, events: &[Event]) -> Result<()> {
        let written = self.write(events);
        self.settle(written).or_failed("cannot save")
    }

    /// Stores an admin command with the rows that it paints, in one transaction.
    pub fn execute(&mut self, plan: &AdminPlan, rows: &[NewRow]) -> Result<AdminResult> {
        let written = self.write_command(plan, rows);
        let result = self.settle(written).or_failed("cannot save")?;
        if let Change::Grow(size) = plan.change {
            self.size = size;
        }
        Ok(result)
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { db: &self.db, log: &self.log, size: self.size }
    }

    /// How many placements the history holds.
    pub fn position(&self) -> u64 {
        self.log.last_id()
    }

    /// The committed picture.
    pub fn canvas(&self) -> Canvas {
        let cells = self.size.positions().map(|position| self.log.top(position).color().0);
        Canvas::from_cells(self.size, cells.collect()).expect("there is a cell for each position")
    }

    fn write_command(
        &mut self,
        plan: &AdminPlan,
        rows: &[NewRow],
    ) -> rusqlite::Result<AdminResult> {
        let transaction = self.db.transaction()?;
        let (at, after_id) = (self.log.stamp(plan.at.wall), self.log.last_id());
        let mut appender = self.log.appender(&transaction)?;
        for &row in rows {
            appender.append_repainted(at, row)?;
        }
        appender.finish()?;
        let pixels = rows.len() as u64;
        let result = AdminResult { report: plan.report(pixels), pixels, at };
        admin::write(&transaction, plan, &result, after_id)?;
        transaction.commit().map(|()| result)
    }

    /// Makes what is in memory agree with how a transaction ended.
    fn settle<T>(&mut self, written: rusqlite::Result<T>) -> rusqlite::Result<T> {
        match written {
            Ok(_) => self.log.confirm(),
            Err(_) => self.log.discard(),
        }
        written
    }

    fn write(&mut self, events: &[Event]) -> rusqlite::Result<()> {
        let transaction = self.db.transaction()?;
        let mut appender = self.log.appender(&transaction)?;
        let mut latest_accounts = BTreeMap::new();
        for event in events {
            match event {
                Event::Registered { id, player, at } => {
                    players::insert(&transaction, *id, player, *at)?;
                }
                Event::Placed { by, pixel, account, at } => {
                    appender.append(at.wall, Author::Player(*by), *pixel)?;
                    latest_accounts.insert(*by, (account, *at));
                }
                Event::Rewarded { id, turns, at } => {
                    if let Some((account, at)) = latest_accounts.remove(id) {
                        players::update(&transaction, *id, account, at)?;
                    }
                    players::set_turns(&transaction, *id, *turns, *at)?;
                }
                Event::Left { id, seen } => players::set_seen(&transaction, *id, *seen)?,
                Event::Undone { by, pixel, account, at } => {
                    appender.undo(at.wall, Author::Player(*by), pixel.position)?;
                    latest_accounts.insert(*by, (account, *at));
                }
            }
        }
        appender.finish()?;
        for (id, (account, at)) in latest_accounts {
            players::update(&transaction, id, account, at)?;
        }
        transaction.commit()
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
        let triggers = [("INSERT", "players"), ("UPDATE", "players"), ("INSERT", "orders")].map(
            |(verb, table)| match failing {
                true => format!(
                    "CREATE TEMP TRIGGER IF NOT EXISTS fail_{verb}_{table} AFTER {verb} ON {table}
                 BEGIN SELECT RAISE(FAIL, 'disk full'); END;"
                ),
                false => format!("DROP TRIGGER IF EXISTS fail_{verb}_{table};"),
            },
        );
        self.db.execute_batch(&triggers.concat()).unwrap();
    }

    pub fn set_checkpoint_lag(&mut self, placements: u64) {
        self.log.checkpoint_lag = placements;
    }

    pub fn entries(&self) -> Vec<Entry> {
        (1..=self.log.last_id()).map(|id| rows::entry(&self.db, id).unwrap()).collect()
    }
}
