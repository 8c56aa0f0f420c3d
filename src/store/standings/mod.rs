//! How players and teams are doing: in the round that is on, or by a stored result.
//!
//! Both are kept in memory once they have been asked for, so that the panel and each page of the standings
//! cost the same however many rounds there have been.

mod amendment;
mod present;
mod ties;
mod view;

use std::collections::BTreeMap;
use std::task::Poll;

use amendment::Amendment;
use present::Present;
use rusqlite::Connection;
use ties::TieBreak;
pub use view::View;

use super::error::Result;
use super::log::PlacementLog;
use super::tables::results::{self, Sheet};
use super::tables::{commands, rounds};
use crate::model::{WallTime, limits};
use crate::rules::{AdminPlan, Event, Revisions};

/// So many results are kept in memory.
const KEPT_RESULTS: usize = 8;

#[derive(Default)]
pub struct Scoreboard {
    present: Option<Present>,
    tie_break: Option<TieBreak>,
    /// By their ids, as they are after any rollbacks since.
    results: BTreeMap<u32, Sheet>,
    amendment: Option<Amendment>,
    recounted_at: Option<WallTime>,
}

impl Scoreboard {
    /// Takes in events that are on disk.
    pub fn handle_events(&mut self, events: &[Event]) {
        if let Some(present) = &mut self.present {
            events.iter().for_each(|event| present.handle_event(event));
        }
    }

    /// Takes in an admin command that is on disk.
    pub fn handle_command(&mut self, plan: &AdminPlan) {
        self.present = None;
        if plan.repaint.is_some() {
            *self = Self::default();
        }
    }

    pub fn is_counted(&self) -> bool {
        self.present.is_some()
    }

    /// Whether the pixels have to be counted for a player's score. If so, they are taken to be.
    pub fn take_recount(&mut self, now: WallTime) -> bool {
        let is_fresh = |at| (at..at + limits::SCORE_LIFE).contains(&now);
        let is_due = !self.is_counted() || !self.recounted_at.is_some_and(is_fresh);
        if is_due {
            self.recounted_at = Some(now);
        }
        is_due
    }

    /// The round that is on, whether or not it has finished. With `log` its pixels are counted anew.
    pub fn present(&mut self, db: &Connection, log: Option<&PlacementLog>) -> Result<&Sheet> {
        let present = match &mut self.present {
            Some(present) => present,
            none => none.insert(Present::read(db)?),
        };
        if let Some(log) = log {
            let tie_break = match &mut self.tie_break {
                Some(tie_break) => tie_break,
                none => {
                    none.insert(TieBreak::new(Revisions::present(&commands::read_history(db)?)))
                }
            };
            present.count_pixels(db, log, tie_break)?;
        }
        Ok(&present.sheet)
    }

    /// Whether a round's standings are a stored result, and so do not need the pixels.
    pub fn result_of(db: &Connection, round: u32) -> Result<Option<u32>> {
        let Some(id) = rounds::result(db, round)? else { return Ok(None) };
        Ok(results::cutoff(db, id)?.map(|_| id))
    }

    /// A result that a rollback has changed is counted again from the history, a step with each call.
    /// `log` is as for [`Self::present`].
    pub fn view(
        &mut self,
        db: &Connection,
        round: u32,
        log: Option<&PlacementLog>,
    ) -> Result<Poll<View<'_>>> {
        let result = Self::result_of(db, round)?;
        self.present(db, log.filter(|_| result.is_none() || !self.is_counted()))?;
        if let Some(id) = result
            && !self.results.contains_key(&id)
        {
            self.advance(db, id)?;
        }
        let Present { people, sheet } = self.present.as_ref().expect("it has just been read");
        let sheet = result.map_or(Some(sheet), |id| self.results.get(&id));
        Ok(sheet.map_or(Poll::Pending, |sheet| Poll::Ready(View { sheet, people, result })))
    }

    /// Works towards having result `id`, after any other that has been begun.
    fn advance(&mut self, db: &Connection, id: u32) -> Result<()> {
        let mut amendment = self.amendment.take().map_or_else(|| Amendment::start(db, id), Ok)?;
        if !amendment.advance(db)? {
            self.amendment = Some(amendment);
            return Ok(());
        }
        if self.results.len() >= KEPT_RESULTS {
            self.results.pop_first();
        }
        self.results.extend([amendment.finish(db)?]);
        Ok(())
    }
}
