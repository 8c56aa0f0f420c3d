//! What the host's later rollbacks make of a result. The stored one is never changed, so taking such a
//! rollback back leaves it exactly as it was.

use std::collections::HashMap;

use rusqlite::Connection;

use super::ties::TieBreak;
use crate::model::{Area, Canvas, ColorIndex, PlayerId, Position, limits};
use crate::rules::{CommandHistory, Recount, Repaint, Revisions};
use crate::store::error::{FileError, Result};
use crate::store::tables::results::{self, Cutoff, Sheet};
use crate::store::tables::{board, commands, rows};

/// Reads the rows of a round that has a result, from its last backwards.
struct RoundScan {
    recount: Recount,
    /// The last row that has not been read.
    next_id: u64,
    blank: ColorIndex,
    /// The areas in which it notes the row of each pixel that a player has painted in the round.
    watched: Vec<Area>,
    rows: HashMap<Position, u64>,
}

impl RoundScan {
    pub fn new(db: &Connection, cutoff: Cutoff, history: &CommandHistory) -> Result<Self> {
        let recount =
            Recount::new(Revisions::of_result(history, cutoff.at), board::size_at(db, cutoff.at)?);
        let blank = board::read(db)?.palette.blank();
        Ok(Self {
            recount,
            next_id: cutoff.position,
            blank,
            watched: Vec::new(),
            rows: HashMap::new(),
        })
    }

    /// Reads some rows, and returns whether they were the last.
    pub fn advance(&mut self, db: &Connection) -> Result<bool> {
        let after =
            self.next_id.saturating_sub(limits::REPAINT_STEP_ROWS as u64).max(self.recount.floor());
        for placement in rows::range(db, after, self.next_id)?.into_iter().rev() {
            let (row, position) = (placement.to_row(), placement.pixel.position);
            if self.recount.add(&row) && self.watched.iter().any(|area| area.contains(position)) {
                self.rows.insert(position, row.id);
            }
        }
        self.next_id = after;
        Ok(after == self.recount.floor())
    }

    /// As [`Recount::finish`].
    pub fn finish(self) -> (Canvas, HashMap<PlayerId, u32>) {
        self.recount.finish(self.blank)
    }
}

pub struct Amendment {
    id: u32,
    sheet: Sheet,
    /// Whom each player without a line of their own was merged into.
    merged: HashMap<PlayerId, PlayerId>,
    /// `None` if no rollback concerns the result.
    scan: Option<RoundScan>,
    tie_break: TieBreak,
}

impl Amendment {
    pub fn start(db: &Connection, id: u32) -> Result<Self> {
        let cutoff =
            results::cutoff(db, id)?.ok_or_else(|| FileError::damaged("a result is missing"))?;
        let (sheet, history) = (results::read(db, id)?, commands::read_history(db)?);
        // Format 2 has carried later merges into its results too. The earliest merge of a player wins.
        let merges = history.merges.iter().rev().filter(|merge| {
            merge.undone_at.is_none_or(|at| at > cutoff.at)
                && matches!(sheet.lines.get(merge.from.index()), Some(None) | None)
        });
        let merged = merges.map(|merge| (merge.from, merge.into)).collect();
        let tie_break = TieBreak::new(Revisions::of_result(&history, cutoff.at));
        let mut amendment = Self { id, sheet, merged, scan: None, tie_break };

        let revisions = Revisions::of_result(&history, cutoff.at);
        let may_have_pixels = |author| {
            let line =
                amendment.sheet.lines.get(amendment.credited(author).index()).copied().flatten();
            revisions.floor < revisions.round_start
                || line.is_some_and(|line| line.score.placed > 0)
        };
        let is_amended =
            history.repaints.iter().filter(|past| past.amends(cutoff.at)).any(|past| {
                matches!(past.repaint, Repaint::Rollback { player, .. }
                if history.authors_of(player, past.given.at).into_iter().any(may_have_pixels))
            });
        let scan = is_amended.then(|| RoundScan::new(db, cutoff, &history)).transpose()?;
        let watched = amendment
            .sheet
            .teams
            .iter()
            .filter_map(|it| Some(it.template.as_ref()?.area()))
            .collect();
        amendment.scan = scan.map(|scan| RoundScan { watched, ..scan });
        Ok(amendment)
    }

    /// Does a step of the work, and returns whether it was the last.
    pub fn advance(&mut self, db: &Connection) -> Result<bool> {
        self.scan.as_mut().map_or(Ok(true), |scan| scan.advance(db))
    }

    /// The result's id, and its figures.
    pub fn finish(mut self, db: &Connection) -> Result<(u32, Sheet)> {
        if let Some(mut scan) = self.scan.take() {
            let (blank, rows) = (scan.blank, std::mem::take(&mut scan.rows));
            let (picture, standing) = scan.finish();
            let standing = Vec::from_iter(
                standing.into_iter().map(|(author, count)| (self.credited(author), count)),
            );
            let shown =
                |position| (picture.get(position).unwrap_or(blank), rows.get(&position).copied());
            self.sheet.set_pixels(standing.into_iter(), blank, shown);
            self.tie_break.settle(db, &mut self.sheet.teams, blank, shown)?;
        }
        Ok((self.id, self.sheet))
    }

    /// The player whose line has an author's pixels.
    fn credited(&self, author: PlayerId) -> PlayerId {
        let chain = std::iter::successors(Some(author), |id| self.merged.get(id).copied());
        chain.take(self.merged.len() + 1).last().unwrap_or(author)
    }
}
