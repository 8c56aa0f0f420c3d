//! Reading a canvas file's history, also while a server is writing to the file.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, Row};

use super::file_error::{self, FileError};
use super::log::PlacementLog;
use super::rows::{Entry, SELECT_ENTRIES, entry, position_at, read_entry};
use super::unfinished::last_finished_id;
use super::{board, orphans, schema};
use crate::error::Result;
use crate::model::{Board, Canvas, Pixel, Size, WallTime, limits, text};

/// Rows are read a page at a time, so that a slow reader never keeps a server from trimming its log.
const PAGE_ROWS: u64 = 16_384;

/// A canvas file as it was when it was opened. Placements are counted from 1, and a *position* is
/// the number of them applied.
pub struct History {
    db: Connection,
    path: PathBuf,
    board: Board,
    len: u64,
    notices: Vec<String>,
}

impl History {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let mut notices = Vec::new();
            let db = orphans::open_to_read(path, &mut notices)?;
            // In this order, a canvas that grows meanwhile still holds every placement counted.
            let len = last_finished_id(&db, schema::version(&db)?)?;
            Ok(Self { board: board::read(&db)?, db, path: path.to_owned(), len, notices })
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

    /// What the host has done, and when.
    pub fn orders(&self) -> Result<Vec<(WallTime, String)>> {
        self.explained(|| {
            let mut select = self.db.prepare("SELECT at_ms, report FROM orders ORDER BY id")?;
            let read = |row: &Row| {
                let (at_ms, report): (_, String) = row.try_into()?;
                Ok((WallTime::from_unix_ms(at_ms), text::clean(&report, limits::MESSAGE_COLUMNS)))
            };
            Ok(select.query_map([], read)?.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// Visits every placement in order.
    pub fn for_each_entry(&self, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        for (after, last) in pages(0, self.len) {
            let page = self.page(SELECT_ENTRIES, after, last, read_entry, |entry| entry.pixel)?;
            page.into_iter().try_for_each(&mut visit)?;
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

    /// Runs `read`, and names the file in its error.
    fn explained<T>(&self, read: impl FnOnce() -> file_error::Result<T>) -> Result<T> {
        read().map_err(|error| error.about(&self.path))
    }
}

fn pages(from: u64, to: u64) -> impl DoubleEndedIterator<Item = (u64, u64)> {
    let starts =
        (0..to.saturating_sub(from).div_ceil(PAGE_ROWS)).map(move |n| from + n * PAGE_ROWS);
    starts.map(move |after| (after, to.min(after + PAGE_ROWS)))
}
