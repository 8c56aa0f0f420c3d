//! The `placements` table, and the checkpoint that spares a start-up from reading all of it.
//!
//! The checkpoint is kept in tiles. Each commit rewrites a few of those that have waited longest, so
//! no commit pays for the whole canvas. Tiles may therefore be newer than `canvas.checkpoint`, which
//! is harmless: replaying the placements after it, in order, ends in the same state.

use std::collections::VecDeque;
use std::time::Duration;

use rusqlite::{CachedStatement, Connection, params, params_from_iter};

use super::error::{FileError, Result};
use super::tables::author::Author;
use super::tables::rows::{self, Placement};
use super::tables::{checksums, commands, rounds};
use super::tile::TopPlacement;
use super::tiles::{TileId, Tiles};
use crate::model::{Board, Canvas, ColorIndex, Pixel, PlayerId, Position, Size, WallTime, limits};
use crate::rules::{NewRow, owner_in_round};

/// A tile is rewritten once its oldest unsaved placement is this far behind.
const CHECKPOINT_LAG: u64 = 500_000;
/// Commits rewrite overdue tiles at a pace that gets through all of them in this many placements.
const PLACEMENTS_PER_CHECKPOINT: usize = 250_000;
const ROWS_PER_INSERT: usize = 64;
const VALUES: &str = "(?, ?, ?, ?, ?, ?, ?, ?, ?)";

/// A row with its time and its author.
type DatedRow = (WallTime, Author, NewRow);

pub struct PlacementLog {
    tiles: Tiles,
    blank: ColorIndex,
    /// As far as any row that was loaded reaches, to the right and down.
    farthest_loaded: Position,
    last: LastRow,
    stale: StaleTiles,
    pub(super) checkpoint_lag: u64,
    /// What the open transaction has done to this state, to confirm or to discard.
    covered: Vec<(Position, TopPlacement)>,
    tiles_written: usize,
    last_committed: LastRow,
}

/// The last placement, and the time of that or of a later admin command.
#[derive(Clone, Copy)]
struct LastRow {
    id: u64,
    at: WallTime,
}

impl LastRow {
    const START: Self = Self { id: 0, at: WallTime::EARLIEST };
}

/// The tiles that differ from their stored copies, each with the first placement that made it so.
struct StaleTiles {
    oldest_first: VecDeque<(TileId, u64)>,
    listed: Vec<bool>,
}

impl StaleTiles {
    fn note(&mut self, position: Position, placement: u64) {
        let tile = Tiles::id_of(position);
        if !std::mem::replace(&mut self.listed[usize::from(tile)], true) {
            self.oldest_first.push_back((tile, placement));
        }
    }
}

impl PlacementLog {
    pub fn empty(board: &Board) -> Self {
        Self {
            tiles: Tiles::new(),
            blank: board.palette.blank(),
            farthest_loaded: Position::default(),
            last: LastRow::START,
            stale: StaleTiles { oldest_first: VecDeque::new(), listed: vec![false; Tiles::COUNT] },
            checkpoint_lag: CHECKPOINT_LAG,
            covered: Vec::new(),
            tiles_written: 0,
            last_committed: LastRow::START,
        }
    }

    /// Reads the checkpoint and the placements after it. Call it inside a transaction.
    pub fn load(db: &Connection, board: &Board) -> Result<(Self, Canvas)> {
        let mut log = Self::empty(board);
        log.last = last_row(db)?;
        log.last_committed = log.last;
        let mut canvas = board.blank_canvas();
        let mut paint = |position: Position, top: TopPlacement| {
            let (pixel, id) = (Pixel { position, color: top.color() }, top.id());
            if !board.fits(pixel) {
                return Err(FileError::damaged(format!("placement {id} does not fit the canvas")));
            }
            if id > log.last.id {
                return Err(FileError::damaged(format!("placement {id} is missing")));
            }
            canvas.set(pixel);
            log.tiles.set(position, top);
            log.farthest_loaded = log.farthest_loaded.farthest(position);
            Ok(())
        };
        read_tiles(db, &mut paint)?;
        read_tail(db, Self::checkpoint(db)?, log.last.id, |position, top| {
            paint(position, top)?;
            log.stale.note(position, top.id());
            Ok(())
        })?;
        Ok((log, canvas))
    }

    /// For a reader's copy: takes in the rows up to `last_id`, which must be of the same round and size.
    pub fn catch_up(&mut self, db: &Connection, last_id: u64) -> Result<()> {
        read_tail(db, self.last.id, last_id, |position, top| {
            if Size::LARGEST.contains(position) {
                self.tiles.set(position, top);
            }
            self.last.id = top.id();
            Ok(())
        })
    }

    /// Every placement up to this one is in the stored tiles.
    pub fn checkpoint(db: &Connection) -> rusqlite::Result<u64> {
        db.query_row("SELECT checkpoint FROM canvas", [], |row| row.get(0))
    }

    /// The time of the last placement or admin command.
    pub fn last_time(&self) -> WallTime {
        self.last.at
    }

    pub fn farthest_loaded(&self) -> Position {
        self.farthest_loaded
    }

    pub fn last_id(&self) -> u64 {
        self.last.id
    }

    /// The last row that is not part of a transaction or a repaint that may yet fail.
    pub fn last_committed_id(&self) -> u64 {
        self.last_committed.id
    }

    /// With id 0 and the blank colour where nothing was ever placed.
    pub fn top(&self, position: Position) -> TopPlacement {
        let top = self.tiles.get(position);
        if top.id() == 0 { TopPlacement::new(0, None, self.blank) } else { top }
    }

    /// How many pixels are each author's, by id. Those of merged players are not added up.
    pub fn standing(&self) -> &[u32] {
        self.tiles.standing()
    }

    pub fn blank(&self) -> ColorIndex {
        self.blank
    }

    /// The time for an admin command: after everything so far, so that the moment before it can be named.
    pub fn stamp(&mut self, now: WallTime) -> WallTime {
        self.last.at = now.max(self.last.at + Duration::from_millis(1));
        self.last.at
    }

    /// Starts appending inside the caller's transaction, which ends in `confirm` or `discard`.
    pub fn appender<'a>(&'a mut self, db: &'a Connection) -> rusqlite::Result<Appender<'a>> {
        let insert = db.prepare_cached(&format!("INSERT INTO placements VALUES {VALUES}"))?;
        Ok(Appender { log: self, db, insert })
    }

    pub fn confirm(&mut self) {
        self.covered.clear();
        self.covered.shrink_to(limits::HELD_REPLIES);
        self.last_committed = self.last;
        for (tile, _) in self.stale.oldest_first.drain(..std::mem::take(&mut self.tiles_written)) {
            self.stale.listed[usize::from(tile)] = false;
        }
    }

    /// Tiles stay listed as stale, which costs at most a needless write.
    pub fn discard(&mut self) {
        for (position, top) in self.covered.drain(..).rev() {
            self.tiles.set(position, top);
        }
        (self.last, self.tiles_written) = (self.last_committed, 0);
        for (_, since) in &mut self.stale.oldest_first {
            *since = (*since).min(self.last.id + 1);
        }
    }

    /// Writes up to `most` of the tiles that are too far behind, and returns how many that was.
    pub fn write_overdue_tiles(&mut self, db: &Connection, most: usize) -> rusqlite::Result<usize> {
        let is_overdue = |(_, since): &&(TileId, u64)| since + self.checkpoint_lag <= self.last.id;
        let count = self.stale.oldest_first.iter().take(most).take_while(is_overdue).count();
        if count > 0 {
            self.write_tiles(db, count)?;
        }
        Ok(count)
    }

    /// Takes a row in, and returns its columns for the caller to insert. Times never fall, whatever the
    /// calendar does, so that the history can be searched by time.
    fn push(&mut self, (at, author, row): DatedRow) -> impl Iterator<Item = Option<i64>> + use<> {
        let NewRow { pixel: pixel @ Pixel { position, color }, restores, owner } = row;
        let (id, at) = (self.last.id + 1, at.max(self.last.at));
        self.last = LastRow { id, at };
        let below = self.tiles.set(position, TopPlacement::new(id, owner, color));
        self.covered.push((position, below));
        self.stale.note(position, id);
        Placement { id, at, author: author.to_column(), pixel, below: below.id(), restores }
            .to_columns()
    }

    /// Writes the `count` stalest tiles, and moves the checkpoint up to the next one.
    fn write_tiles(&mut self, db: &Connection, count: usize) -> rusqlite::Result<()> {
        let mut replace = db.prepare_cached("INSERT OR REPLACE INTO tiles VALUES (?, ?, ?)")?;
        for &(tile, _) in self.stale.oldest_first.iter().take(count) {
            let cells = self.tiles.encode(tile);
            replace.execute(params![tile, crc32fast::hash(&cells), cells])?;
        }
        self.tiles_written = count;
        let next_stale = self.stale.oldest_first.get(count);
        let checkpoint = next_stale.map_or(self.last.id, |(_, since)| since - 1);
        db.execute("UPDATE canvas SET checkpoint = ?", [checkpoint]).map(drop)
    }
}

pub struct Appender<'a> {
    log: &'a mut PlacementLog,
    db: &'a Connection,
    insert: CachedStatement<'a>,
}

impl Appender<'_> {
    pub fn append(&mut self, at: WallTime, author: Author, pixel: Pixel) -> rusqlite::Result<()> {
        self.insert((at, author, placed_by(author, pixel)))
    }

    pub fn append_all(&mut self, placed: &[(WallTime, Author, Pixel)]) -> rusqlite::Result<()> {
        self.insert_all(placed, |&(at, author, pixel)| (at, author, placed_by(author, pixel)))
    }

    /// Appends rows of an admin command.
    pub fn append_repainted(mut self, at: WallTime, rows: &[NewRow]) -> rusqlite::Result<()> {
        self.insert_all(rows, |&row| (at, Author::Host, row))
    }

    /// Inserts many rows with each statement, which costs less.
    fn insert_all<T>(&mut self, rows: &[T], date: impl Fn(&T) -> DatedRow) -> rusqlite::Result<()> {
        let (groups, rest) = rows.as_chunks::<ROWS_PER_INSERT>();
        if !groups.is_empty() {
            let values = [VALUES; ROWS_PER_INSERT].join(", ");
            // A failure ends the transaction, so SQLite need not be ready to take one statement back.
            let insert = format!("INSERT OR FAIL INTO placements VALUES {values}");
            let mut insert = self.db.prepare_cached(&insert)?;
            for group in groups {
                let values = group.iter().flat_map(|row| self.log.push(date(row)));
                insert.execute(params_from_iter(values))?;
            }
        }
        rest.iter().try_for_each(|row| self.insert(date(row)))
    }

    /// Appends a player's correction, which brings back what the placement on top has covered.
    pub fn undo(&mut self, at: WallTime, by: Author, position: Position) -> Result<()> {
        let top = rows::origin(self.db, self.log.top(position).id())?;
        self.bring_back(at, by, position, top.map_or(0, |top| top.below))
    }

    /// Appends a correction that changes nothing.
    pub fn repeat_top(&mut self, at: WallTime, position: Position) -> Result<()> {
        self.bring_back(at, Author::Host, position, self.log.top(position).id())
    }

    /// Appends a correction that shows what row `id` has shown.
    pub fn bring_back(
        &mut self,
        at: WallTime,
        by: Author,
        position: Position,
        id: u64,
    ) -> Result<()> {
        let layer = rows::origin(self.db, id)?;
        let pixel = Pixel { position, color: layer.map_or(self.log.blank, |it| it.pixel.color) };
        let owner = owner(layer, rounds::latest(self.db)?.position);
        Ok(self.insert((
            at,
            by,
            NewRow { pixel, restores: Some(layer.map_or(0, |it| it.id)), owner },
        ))?)
    }

    fn insert(&mut self, row: DatedRow) -> rusqlite::Result<()> {
        self.insert.execute(params_from_iter(self.log.push(row))).map(drop)
    }

    /// Frees the memory that is kept for discarding what has been appended so far.
    pub fn confirm(&mut self) {
        self.log.confirm();
    }

    /// Does this commit's share of the checkpoint.
    pub fn finish(self) -> rusqlite::Result<()> {
        let log = self.log;
        let share =
            1 + log.covered.len() / (PLACEMENTS_PER_CHECKPOINT / log.tiles.painted().max(1));
        log.write_overdue_tiles(self.db, share).map(drop)
    }

    /// Brings the whole checkpoint up to date.
    pub fn finish_with_checkpoint(self) -> rusqlite::Result<()> {
        self.log.write_tiles(self.db, self.log.stale.oldest_first.len())
    }
}

/// For the benchmark: makes the next start of a stopped canvas replay this many placements more.
pub fn set_checkpoint_back(path: &std::path::Path, placements: u64) -> rusqlite::Result<()> {
    let db = Connection::open(path)?;
    checksums::add_functions(&db)?;
    db.execute("UPDATE canvas SET checkpoint = max(0, checkpoint - ?)", [placements])?;
    checksums::seal(&db)
}

fn placed_by(author: Author, pixel: Pixel) -> NewRow {
    NewRow { pixel, restores: None, owner: Author::player(author.to_column()) }
}

fn owner(layer: Option<Placement>, round_start: u64) -> Option<PlayerId> {
    layer.and_then(|layer| owner_in_round(Author::player(layer.author), layer.id, round_start))
}

fn last_row(db: &Connection) -> Result<LastRow> {
    let id = rows::last_finished_id(db)?;
    let placed_at = (id > 0).then(|| rows::get(db, id)).transpose()?.map(|row| row.at);
    Ok(LastRow { id, at: placed_at.max(commands::last_time(db)?).unwrap_or(WallTime::EARLIEST) })
}

fn read_tiles(
    db: &Connection,
    mut paint: impl FnMut(Position, TopPlacement) -> Result<()>,
) -> Result<()> {
    let mut select = db.prepare("SELECT id, crc, cells FROM tiles")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let (tile, crc, cells): (TileId, u32, Vec<u8>) = row.try_into()?;
        if usize::from(tile) >= Tiles::COUNT || crc != crc32fast::hash(&cells) {
            return Err(FileError::damaged("a checkpoint fails its checksum"));
        }
        for cell in Tiles::decode(tile, &cells) {
            let (position, top) = cell?;
            paint(position, top)?;
        }
    }
    Ok(())
}

fn read_tail(
    db: &Connection,
    after_id: u64,
    last_id: u64,
    mut paint: impl FnMut(Position, TopPlacement) -> Result<()>,
) -> Result<()> {
    let round_start = rounds::latest(db)?.position;
    rows::for_each(db, after_id, last_id, |row| {
        let layer = row.restores.map_or(Ok(Some(row)), |id| rows::origin(db, id))?;
        paint(
            row.pixel.position,
            TopPlacement::new(row.id, owner(layer, round_start), row.pixel.color),
        )
    })
}
