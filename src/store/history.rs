//! Reading a canvas file's history, also while a server is writing to the file.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, Row};

use super::file_error::{self, FileError};
use super::log::PlacementLog;
use super::rounds::EndedRound;
use super::rows::{Entry, SELECT_ENTRIES, entry, position_at, read_entry};
use super::standings::{EVERYONE, Source, Tally};
use super::unfinished::last_finished_id;
use super::{PastCommand, admin, board, orphans, players, reader, rounds, schema};
use crate::error::{Error, Result};
use crate::model::{Board, Canvas, Pixel, Position, Size, Standings, WallTime, no_such_round};
use crate::rules::{self, CommandHistory, PastMerge, PastRepaint};

/// Rows are read a page at a time, so that a slow reader never keeps a server from trimming its log.
const PAGE_ROWS: u64 = 16_384;

/// A canvas file as it was when it was opened. Placements are counted from 1, and a *position* is
/// the number of them applied.
pub struct History {
    db: Connection,
    path: PathBuf,
    board: Board,
    len: u64,
    ended_rounds: Vec<EndedRound>,
    notices: Vec<String>,
}

impl History {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let mut notices = Vec::new();
            let db = orphans::open_to_read(path, &mut notices)?;
            // In this order, the placements hold every round, and the canvas every placement,
            // whatever a server does meanwhile.
            let ended_rounds = rounds::read(&db)?;
            let len = last_finished_id(&db, schema::version(&db)?)?;
            Ok(Self {
                board: board::read(&db)?,
                db,
                path: path.to_owned(),
                len,
                ended_rounds,
                notices,
            })
        };
        open().map_err(|error: FileError| error.about(path))
    }

    /// What the host has to be told about WALs that were moved in order to open the file.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The newest picture, by way of the checkpoint.
    pub fn latest(&self) -> Result<Canvas> {
        self.explained(|| {
            let transaction = self.db.unchecked_transaction()?;
            Ok(PlacementLog::load(&transaction, &board::read(&transaction)?)?.1)
        })
    }

    pub fn entry(&self, id: u64) -> Result<Entry> {
        self.explained(|| Ok(entry(&self.db, id)?))
    }

    /// How many placements had been made by `time`.
    pub fn position_at(&self, time: WallTime) -> Result<u64> {
        self.explained(|| Ok(position_at(&self.db, self.len, time)?))
    }

    /// The size that the canvas had at `time`.
    pub fn size_at(&self, time: WallTime) -> Result<Size> {
        self.explained(|| board::size_at(&self.db, time))
    }

    /// What the host and the moderators have done.
    pub fn commands(&self) -> Result<Vec<PastCommand>> {
        self.explained(|| admin::read_all(&self.db))
    }

    /// The number of the round that is on.
    pub fn current_round(&self) -> u32 {
        self.ended_rounds.len() as u32 + 1
    }

    /// The positions at which a round begins, with a blank canvas, and ends.
    pub fn round(&self, number: u32) -> Result<(u64, u64)> {
        let end = self.ended_round(number)?.map_or(self.len, |round| round.position).min(self.len);
        let before = self.ended_rounds[..number as usize - 1].last();
        Ok((before.map_or(0, |round| round.cleared).min(end), end))
    }

    /// The size that the canvas had at the end of a round.
    pub fn size_in(&self, number: u32) -> Result<Size> {
        self.ended_round(number)?.map_or(Ok(self.board.size), |round| self.size_at(round.at))
    }

    pub fn standings(&self, round: u32) -> Result<Standings> {
        let has_ended = self.ended_round(round)?.is_some();
        self.explained(|| {
            let db = self.db.unchecked_transaction()?;
            let read = |source: Source| {
                Ok(Standings {
                    round,
                    players: source.players(&db, EVERYONE)?,
                    teams: source.teams(&db)?,
                })
            };
            if has_ended {
                return read(Source::Past(round));
            }
            let (log, _) = PlacementLog::load(&db, &board::read(&db)?)?;
            read(Source::Present(&Tally::take(&db, &log)?))
        })
    }

    /// Visits the placements between two positions, in order.
    pub fn for_each_entry(
        &self,
        (from, to): (u64, u64),
        mut visit: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        for (after, last) in pages(from, to) {
            let page = self.page(SELECT_ENTRIES, after, last, read_entry, |entry| entry.pixel)?;
            page.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }

    /// Visits the rows from position `end` backwards, until `visit` returns false.
    pub(super) fn for_each_row_back(
        &self,
        end: u64,
        mut visit: impl FnMut(Position, &rules::Row) -> bool,
    ) -> Result<()> {
        const SELECT: &str = "SELECT author, color, below, restores, id, x, y FROM placements
            WHERE id > ? AND id <= ? ORDER BY id DESC";
        let read = |row: &Row| {
            Ok((Position::new(row.get(5)?, row.get(6)?), reader::read_row(row.get(4)?, row)?))
        };
        let pixel_of =
            |&(position, row): &(Position, rules::Row)| Pixel { position, color: row.color };
        for (after, last) in pages(0, end).rev() {
            if !self
                .page(SELECT, after, last, read, pixel_of)?
                .iter()
                .all(|(at, row)| visit(*at, row))
            {
                break;
            }
        }
        Ok(())
    }

    /// Visits the pixels that take the picture from position `from` to position `to`, either way.
    pub fn travel(&self, from: u64, to: u64, mut visit: impl FnMut(&[Pixel])) -> Result<()> {
        const FORWARD: &str =
            "SELECT x, y, color FROM placements WHERE id > ? AND id <= ? ORDER BY id";
        const BACKWARD: &str = "SELECT top.x, top.y, covered.color
            FROM placements top LEFT JOIN placements covered ON covered.id = top.below
            WHERE top.id > ? AND top.id <= ? ORDER BY top.id DESC";
        let blank = self.board.palette.blank().0;
        let read = |row: &Row| {
            let (x, y, color): (_, _, Option<u8>) = row.try_into()?;
            Ok(Pixel::new(x, y, color.unwrap_or(blank)))
        };
        for (after, last) in pages(from, to) {
            visit(&self.page(FORWARD, after, last, read, |&pixel| pixel)?);
        }
        for (after, last) in pages(to, from).rev() {
            visit(&self.page(BACKWARD, after, last, read, |&pixel| pixel)?);
        }
        Ok(())
    }

    /// The rows with ids in `after + 1..=last`, checked to be all there and to fit the canvas.
    fn page<T>(
        &self,
        select: &str,
        after: u64,
        last: u64,
        read: impl Fn(&Row) -> rusqlite::Result<T>,
        pixel_of: impl Fn(&T) -> Pixel,
    ) -> Result<Vec<T>> {
        self.explained(|| {
            let mut select = self.db.prepare_cached(select)?;
            let rows: Vec<T> =
                select.query_map([after, last], read)?.collect::<rusqlite::Result<_>>()?;
            let sound = rows.len() as u64 == last - after
                && rows.iter().all(|row| self.board.fits(pixel_of(row)));
            if !sound {
                let what = format!("a placement in {} to {last} is missing or wrong", after + 1);
                return Err(FileError::Damaged(what));
            }
            Ok(rows)
        })
    }

    /// `None` for the round that is on.
    fn ended_round(&self, number: u32) -> Result<Option<EndedRound>> {
        if !(1..=self.current_round()).contains(&number) {
            return Err(Error::bad_input(no_such_round(number, self.current_round())));
        }
        Ok(self.ended_rounds.get(number as usize - 1).copied())
    }

    /// Runs `read`, and names the file in its error.
    fn explained<T>(&self, read: impl FnOnce() -> file_error::Result<T>) -> Result<T> {
        read().map_err(|error| error.about(&self.path))
    }
}

impl CommandHistory for History {
    fn last_id_at(&self, time: WallTime) -> Result<u64> {
        self.position_at(time)
    }

    fn repaints(&self) -> Result<Vec<PastRepaint>> {
        self.explained(|| admin::read_repaints(&self.db))
    }

    fn merges(&self) -> Result<Vec<PastMerge>> {
        self.explained(|| players::read_merges(&self.db))
    }
}

fn pages(from: u64, to: u64) -> impl DoubleEndedIterator<Item = (u64, u64)> {
    let starts =
        (0..to.saturating_sub(from).div_ceil(PAGE_ROWS)).map(move |n| from + n * PAGE_ROWS);
    starts.map(move |after| (after, to.min(after + PAGE_ROWS)))
}
