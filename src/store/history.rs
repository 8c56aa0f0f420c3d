//! Reading a canvas file's history, also while a server is writing to the file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::task::Poll;

use rusqlite::Connection;

use super::error::{self, FileError};
use super::file::orphans;
use super::log::PlacementLog;
use super::schema;
use super::standings::{RoundScan, Scoreboard, View};
use super::tables::commands::{self, PastCommand};
use super::tables::results::{self, Cutoff};
use super::tables::rounds::{self, EndedRound};
use super::tables::rows::{self, Placement};
use super::tables::{board, players};
use crate::error::{Error, Result};
use crate::model::{Board, Canvas, Pixel, Size, Standings, WallTime, no_such_round};
use crate::rules::{CommandHistory, Revisions, Row};

/// Rows are read a page at a time, so that a slow reader never keeps a server from trimming its log.
const PAGE_ROWS: u64 = 16_384;

/// One placement, with its time and author.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub at: WallTime,
    pub author: String,
    pub pixel: Pixel,
}

/// A canvas file as it was when it was opened. Placements are counted from 1, and a *position* is
/// the number of them applied.
pub struct History {
    db: Connection,
    path: PathBuf,
    board: Board,
    len: u64,
    /// Each round so far, with the one that is on last.
    rounds: Vec<Round>,
    commands: CommandHistory,
    notices: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Round {
    /// The position at which it begins, with a blank canvas.
    pub start: u64,
    /// The position of its result, or else the newest.
    pub end: u64,
    /// The size that the canvas had then.
    pub size: Size,
    pub(super) cutoff: Option<Cutoff>,
}

impl History {
    pub fn open(path: &Path) -> Result<Self> {
        let mut notices = Vec::new();
        let opened =
            orphans::open_to_read(path, &mut notices).and_then(|db| Self::read(db, path, notices));
        opened.map_err(|error| error.about(path))
    }

    pub(super) fn read(db: Connection, path: &Path, notices: Vec<String>) -> error::Result<Self> {
        schema::prepare_to_read(&db)?;
        let transaction = db.unchecked_transaction()?;
        let (board, len) = (board::read(&db)?, rows::last_finished_id(&db)?);
        let read_round = |number: u32| {
            let cutoff = rounds::result(&db, number)?
                .map(|id| results::cutoff(&db, id))
                .transpose()?
                .flatten();
            let EndedRound { cleared, .. } = rounds::get(&db, number - 1)?.unwrap_or_default();
            let end = cutoff.map_or(len, |cutoff| cutoff.position.min(len));
            let size = cutoff.map_or(Ok(board.size), |cutoff| board::size_at(&db, cutoff.at))?;
            Ok(Round { start: cleared.min(end), end, size, cutoff })
        };
        let rounds = (1..=rounds::current(&db)?).map(read_round).collect::<error::Result<_>>()?;
        let commands = commands::read_history(&db)?;
        drop(transaction);
        Ok(Self { db, path: path.to_owned(), board, len, rounds, commands, notices })
    }

    /// What the host has to be told about the file.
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

    /// Reads everything, and returns how many placements that was.
    pub(super) fn verify(&self, may_go_on: impl Fn() -> Result<()>) -> Result<u64> {
        pages(0, self.len).try_for_each(|page| self.page(page).and_then(|_| may_go_on()))?;
        self.latest().map(|_| self.len)
    }

    pub fn entry(&self, id: u64) -> Result<Entry> {
        self.explained(|| {
            let Placement { at, author, pixel, .. } = self.checked(rows::get(&self.db, id)?)?;
            Ok(Entry { at, author: players::author_name(&self.db, author)?, pixel })
        })
    }

    /// How many placements had been made by `time`.
    pub fn position_at(&self, time: WallTime) -> Result<u64> {
        self.explained(|| rows::position_at(&self.db, self.len, time))
    }

    /// The size that the canvas had at `time`.
    pub fn size_at(&self, time: WallTime) -> Result<Size> {
        self.explained(|| board::size_at(&self.db, time))
    }

    /// What the host and the moderators have done.
    pub fn commands(&self) -> Result<Vec<PastCommand>> {
        self.explained(|| commands::list(&self.db))
    }

    /// The number of the round that is on.
    pub fn current_round(&self) -> u32 {
        self.rounds.len() as u32
    }

    pub fn round(&self, number: u32) -> Result<Round> {
        let round = self.rounds.get((number as usize).wrapping_sub(1)).copied();
        round.ok_or_else(|| Error::bad_input(no_such_round(number, self.current_round())))
    }

    /// A round's picture: that of its result, or else the newest.
    pub fn picture(&self, round: u32) -> Result<Canvas> {
        let Some(cutoff) = self.round(round)?.cutoff else { return self.latest() };
        self.explained(|| {
            let mut scan = RoundScan::new(&self.db, cutoff, &self.commands)?;
            while !scan.advance(&self.db)? {}
            let (picture, _) = scan.finish();
            match picture.cells().iter().all(|&cell| usize::from(cell) < self.board.palette.len()) {
                true => Ok(picture),
                false => Err(FileError::damaged("a placement does not fit the canvas")),
            }
        })
    }

    pub fn standings(&self, round: u32) -> Result<Standings> {
        self.round(round)?;
        self.explained(|| {
            let (db, mut scoreboard) = (self.db.unchecked_transaction()?, Scoreboard::default());
            let needs_pixels = Scoreboard::result_of(&db, round)?.is_none();
            let log =
                needs_pixels.then(|| PlacementLog::load(&db, &board::read(&db)?)).transpose()?;
            loop {
                if let Poll::Ready(view) =
                    scoreboard.view(&db, round, log.as_ref().map(|it| &it.0))?
                {
                    return Ok(Standings {
                        round,
                        scoring: view.scoring(),
                        players: view.players(View::EVERYONE),
                        teams: view.teams(),
                    });
                }
            }
        })
    }

    /// Visits the placements between two positions, in order.
    pub fn for_each_entry(
        &self,
        (from, to): (u64, u64),
        mut visit: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        for page in pages(from, to) {
            let mut names = HashMap::new();
            for Placement { at, author, pixel, .. } in self.page(page)? {
                let name = names.entry(author).or_insert_with(|| {
                    self.explained(|| Ok(players::author_name(&self.db, author)?))
                });
                visit(Entry { at, author: name.clone()?, pixel })?;
            }
        }
        Ok(())
    }

    /// What decides which of a round's rows count.
    pub(super) fn revisions(&self, round: Round) -> Revisions {
        match round.cutoff {
            Some(cutoff) => Revisions::of_result(&self.commands, cutoff.at),
            None => Revisions::present(&self.commands),
        }
    }

    /// Visits the rows between two positions, from the last backwards.
    pub(super) fn for_each_row_back(
        &self,
        (from, to): (u64, u64),
        mut visit: impl FnMut(&Row),
    ) -> Result<()> {
        for page in pages(from, to).rev() {
            self.page(page)?.into_iter().rev().for_each(|placement| visit(&placement.to_row()));
        }
        Ok(())
    }

    /// Visits the pixels that take the picture from position `from` to position `to`, either way.
    pub fn travel(&self, from: u64, to: u64, mut visit: impl FnMut(&[Pixel])) -> Result<()> {
        for page in pages(from, to) {
            visit(&Vec::from_iter(self.page(page)?.iter().map(|row| row.pixel)));
        }
        let uncover = |row: &Placement| match row.below {
            0 => Ok(Pixel { color: self.board.palette.blank(), ..row.pixel }),
            below => Ok(self.checked(rows::get(&self.db, below)?)?.pixel),
        };
        for page in pages(to, from).rev() {
            let rows = self.page(page)?;
            visit(&self.explained(|| {
                let _transaction = self.db.unchecked_transaction()?;
                rows.iter().rev().map(uncover).collect::<error::Result<Vec<_>>>()
            })?);
        }
        Ok(())
    }

    /// The rows with ids in `after + 1..=last`.
    fn page(&self, (after, last): (u64, u64)) -> Result<Vec<Placement>> {
        self.explained(|| {
            rows::range(&self.db, after, last)?.into_iter().map(|row| self.checked(row)).collect()
        })
    }

    fn checked(&self, row: Placement) -> error::Result<Placement> {
        match self.board.fits(row.pixel) {
            true => Ok(row),
            false => {
                Err(FileError::damaged(format!("placement {} does not fit the canvas", row.id)))
            }
        }
    }

    /// Runs `read`, and names the file in its error.
    fn explained<T>(&self, read: impl FnOnce() -> error::Result<T>) -> Result<T> {
        read().map_err(|error| error.about(&self.path))
    }
}

fn pages(from: u64, to: u64) -> impl DoubleEndedIterator<Item = (u64, u64)> {
    let starts =
        (0..to.saturating_sub(from).div_ceil(PAGE_ROWS)).map(move |n| from + n * PAGE_ROWS);
    starts.map(move |after| (after, to.min(after + PAGE_ROWS)))
}
