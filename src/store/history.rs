//! Reading a canvas file's history, also while a server is writing to the file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use rusqlite::Connection;

use super::error::{self, FileError};
use super::file::orphans;
use super::log::PlacementLog;
use super::schema;
use super::standings::{Scoreboard, View};
use super::tables::commands::{self, PastCommand};
use super::tables::results::{self, Cutoff};
use super::tables::rounds::{self, EndedRound};
use super::tables::rows::{self, Placement};
use super::tables::{board, players};
use crate::error::{Error, Result};
use crate::model::{
    Board, Canvas, Layer, Pixel, QuizRecord, Size, Standings, Template, WallTime, no_such_round,
};
use crate::rules::{CommandHistory, Recount, Repaint, Revisions, Row};

/// Rows are read a page at a time, so that a slow reader never keeps a server from trimming its log.
const PAGE_ROWS: u64 = 16_384;

/// A thread of the server's that wakes on a reader's core would otherwise wait for milliseconds.
const ROWS_PER_YIELD: u64 = 256;

/// One placement, with its time and author.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub at: WallTime,
    pub author: String,
    pub pixel: Pixel,
}

/// A canvas file as it was when it was opened, or last refreshed. Placements are counted from 1, and a
/// *position* is the number of them applied.
pub struct History {
    pub(super) db: Connection,
    path: PathBuf,
    outline: Outline,
    notices: Vec<String>,
    /// Once this is set, each long read fails.
    pub(super) is_cancelled: Arc<AtomicBool>,
}

/// All that changes only with an admin command, but for the length.
struct Outline {
    board: Board,
    len: u64,
    /// Each round so far, with the one that is on last.
    rounds: Vec<Round>,
    commands: CommandHistory,
    last_command_at: Option<WallTime>,
}

#[derive(Clone, Copy)]
pub struct Round {
    /// The position at which it begins, with a blank canvas.
    pub start: u64,
    /// The position of its result, or else the newest.
    pub end: u64,
    /// Likewise, but with what the host has painted after the finish.
    pub last: u64,
    /// The size that the canvas had then.
    pub size: Size,
    last_size: Size,
    pub(super) cutoff: Option<Cutoff>,
}

impl Round {
    /// With all that the host has painted after the finish, and in the size that it had by then.
    pub fn to_its_last_row(self) -> Self {
        Self { end: self.last, size: self.last_size, ..self }
    }

    /// When its result was stored.
    pub fn finished(self) -> Option<WallTime> {
        self.cutoff.map(|cutoff| cutoff.at)
    }
}

impl Outline {
    /// Call it inside a transaction.
    fn read(db: &Connection) -> error::Result<Self> {
        let (board, len) = (board::read(db)?, rows::last_finished_id(db)?);
        let read_round = |number: u32| {
            let cutoff = rounds::result(db, number)?
                .map(|id| results::cutoff(db, id))
                .transpose()?
                .flatten();
            let EndedRound { cleared, .. } = rounds::get(db, number - 1)?.unwrap_or_default();
            let end = cutoff.map_or(len, |cutoff| cutoff.position.min(len));
            let ended = rounds::get(db, number)?;
            let last = ended.map_or(len, |it| it.position.clamp(end, len));
            let last_size = ended.map_or(Ok(board.size), |it| board::size_at(db, it.at))?;
            let size = cutoff.map_or(Ok(board.size), |cutoff| board::size_at(db, cutoff.at))?;
            Ok(Round { start: cleared.min(end), end, last, size, last_size, cutoff })
        };
        let rounds = (1..=rounds::current(db)?).map(read_round).collect::<error::Result<_>>()?;
        let (commands, last_command_at) = (commands::read_history(db)?, commands::last_time(db)?);
        Ok(Self { board, len, rounds, commands, last_command_at })
    }

    fn refresh(&mut self, db: &Connection) -> error::Result<()> {
        let db = db.unchecked_transaction()?;
        if commands::last_time(&db)? != self.last_command_at {
            return Self::read(&db).map(|outline| *self = outline);
        }
        self.len = rows::last_finished_id(&db)?;
        if let Some(round) = self.rounds.last_mut() {
            (round.end, round.last) = (round.cutoff.map_or(self.len, |_| round.end), self.len);
        }
        Ok(())
    }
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
        Ok(Self { notices, ..Self::of_checked(db, path)? })
    }

    /// For a file that is known to be sound, and of the current format.
    pub(super) fn of_checked(db: Connection, path: &Path) -> error::Result<Self> {
        let outline = Outline::read(&*db.unchecked_transaction()?)?;
        Ok(Self {
            db,
            path: path.to_owned(),
            outline,
            notices: Vec::new(),
            is_cancelled: Arc::default(),
        })
    }

    /// Takes in what a server has written since.
    pub fn refresh(&mut self) -> Result<()> {
        self.outline.refresh(&self.db).map_err(|error| error.about(&self.path))
    }

    /// It is another after each placement in a round, and after each admin command.
    pub fn version_of(&self, round: Round) -> (u64, Option<WallTime>) {
        (round.end, self.outline.last_command_at)
    }

    /// What the host has to be told about the file.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    pub fn board(&self) -> &Board {
        &self.outline.board
    }

    pub fn len(&self) -> u64 {
        self.outline.len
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
        pages(0, self.outline.len)
            .try_for_each(|page| self.page(page).and_then(|_| may_go_on()))?;
        self.latest().map(|_| self.outline.len)
    }

    /// With `hides_banned`, a banned player has no name.
    pub(super) fn layer(&self, row: Placement, hides_banned: bool) -> Result<Layer> {
        self.explained(|| {
            let is_named = !hides_banned || !players::is_banned(&self.db, row.author)?;
            let author =
                is_named.then(|| players::author_name(&self.db, row.author)).transpose()?;
            Ok(Layer { at: row.at, author, pixel: row.pixel })
        })
    }

    pub(super) fn row(&self, id: u64) -> Result<Placement> {
        self.explained(|| self.checked(rows::get(&self.db, id)?))
    }

    /// How many placements had been made by `time`.
    pub fn position_at(&self, time: WallTime) -> Result<u64> {
        self.explained(|| rows::position_at(&self.db, self.outline.len, time))
    }

    /// The size that the canvas had at `time`.
    pub fn size_at(&self, time: WallTime) -> Result<Size> {
        self.explained(|| board::size_at(&self.db, time))
    }

    /// What the host and the moderators have done.
    pub fn commands(&self) -> Result<Vec<PastCommand>> {
        self.explained(|| commands::list(&self.db))
    }

    pub fn has_rollbacks(&self) -> bool {
        self.outline
            .commands
            .repaints
            .iter()
            .any(|it| matches!(it.repaint, Repaint::Rollback { .. }) && it.undone.is_none())
    }

    /// The number of the round that is on.
    pub fn current_round(&self) -> u32 {
        self.outline.rounds.len() as u32
    }

    pub fn round(&self, number: u32) -> Result<Round> {
        let round = self.outline.rounds.get((number as usize).wrapping_sub(1)).copied();
        round.ok_or_else(|| Error::bad_input(no_such_round(number, self.current_round())))
    }

    /// A round's picture: that of its result, or else the newest.
    pub fn picture(&self, round: u32) -> Result<Canvas> {
        let round = self.round(round)?;
        if round.cutoff.is_none() {
            return self.latest();
        }
        self.recount(round, |_| {})
    }

    /// Works a round's picture out, and visits each row that is a player's work in it.
    pub(super) fn recount(&self, round: Round, mut visit: impl FnMut(&Row)) -> Result<Canvas> {
        let mut recount = Recount::new(self.revisions(round), round.size);
        for page in pages(recount.floor(), round.end).rev() {
            self.rows_back(page)?.filter(|row| recount.add(row)).for_each(|row| visit(&row));
        }
        Ok(recount.finish(self.board().palette.blank()).0)
    }

    pub fn standings(&self, round: u32) -> Result<Standings> {
        self.with_figures(round, None, |view| view.standings(round))
    }

    pub fn quizzes(&self, round: u32) -> Result<Vec<QuizRecord>> {
        self.round(round)?;
        let read = || super::tables::quizzes::records(&*self.db.unchecked_transaction()?, round);
        read().map_err(|error| error::FileError::from(error).about(&self.path))
    }

    /// The standings, and each team's template in their order.
    pub fn standings_with_templates(
        &self,
        round: u32,
    ) -> Result<(Standings, Vec<Option<Template>>)> {
        self.with_figures(round, None, |view| (view.standings(round), view.templates()))
    }

    /// `log` spares it loading the checkpoint, and must be up to date.
    pub(super) fn with_figures<T>(
        &self,
        round: u32,
        log: Option<&PlacementLog>,
        read: impl FnOnce(View) -> T,
    ) -> Result<T> {
        self.round(round)?;
        self.explained(|| {
            let (db, mut scoreboard) = (self.db.unchecked_transaction()?, Scoreboard::default());
            let needs_log = log.is_none() && Scoreboard::result_of(&db, round)?.is_none();
            let loaded =
                needs_log.then(|| PlacementLog::load(&db, &board::read(&db)?)).transpose()?;
            let log = log.or(loaded.as_ref().map(|it| &it.0));
            loop {
                self.check_wanted()?;
                if let Poll::Ready(view) = scoreboard.view(&db, round, log)? {
                    return Ok(read(view));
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
            Some(cutoff) => Revisions::of_result(&self.outline.commands, cutoff.at),
            None => Revisions::present(&self.outline.commands),
        }
    }

    /// The rows with ids in `after + 1..=last`, from the last backwards.
    pub(super) fn rows_back(&self, page: (u64, u64)) -> Result<impl Iterator<Item = Row> + use<>> {
        Ok(self.page(page)?.into_iter().rev().map(Placement::to_row))
    }

    /// Visits the pixels that take the picture from position `from` on to position `to`.
    pub fn travel(&self, from: u64, to: u64, mut visit: impl FnMut(Pixel)) -> Result<()> {
        self.explained(|| {
            pages(from, to).try_for_each(|(after, last)| {
                self.check_wanted()?;
                rows::for_each(&self.db, after, last, |row| {
                    self.checked(row).map(|row| visit(row.pixel))
                })
            })
        })
    }

    /// The rows with ids in `after + 1..=last`.
    fn page(&self, (after, last): (u64, u64)) -> Result<Vec<Placement>> {
        self.explained(|| {
            self.check_wanted()?;
            rows::range(&self.db, after, last)?.into_iter().map(|row| self.checked(row)).collect()
        })
    }

    fn checked(&self, row: Placement) -> error::Result<Placement> {
        if row.id.is_multiple_of(ROWS_PER_YIELD) {
            std::thread::yield_now();
        }
        match self.outline.board.fits(row.pixel) {
            true => Ok(row),
            false => {
                Err(FileError::damaged(format!("placement {} does not fit the canvas", row.id)))
            }
        }
    }

    fn check_wanted(&self) -> error::Result<()> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(FileError::InUse) } else { Ok(()) }
    }

    /// Runs `read`, and names the file in its error.
    pub(super) fn explained<T>(&self, read: impl FnOnce() -> error::Result<T>) -> Result<T> {
        read().map_err(|error| error.about(&self.path))
    }
}

pub(super) fn pages(from: u64, to: u64) -> impl DoubleEndedIterator<Item = (u64, u64)> {
    let starts =
        (0..to.saturating_sub(from).div_ceil(PAGE_ROWS)).map(move |n| from + n * PAGE_ROWS);
    starts.map(move |after| (after, to.min(after + PAGE_ROWS)))
}
