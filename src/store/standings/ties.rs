//! Which of the teams with equal shares of their templates got there first.
//!
//! A pixel dates from when a player first made it right, so that spoiling it cannot make a team later.

use std::collections::{BinaryHeap, HashMap};

use rusqlite::Connection;

use crate::model::{ColorIndex, Position, Template};
use crate::rules::Revisions;
use crate::store::error::Result;
use crate::store::tables::results::TeamLine;
use crate::store::tables::rows;

pub struct TieBreak {
    revisions: Revisions,
    /// For each row that has been asked about, the first with its colour.
    first_rows: HashMap<u64, u64>,
}

impl TieBreak {
    pub fn new(revisions: Revisions) -> Self {
        Self { revisions, first_rows: HashMap::new() }
    }

    /// `shown` is as for [`Progress::of`](crate::model::Progress::of).
    pub fn settle(
        &mut self,
        db: &Connection,
        teams: &mut [TeamLine],
        blank: ColorIndex,
        shown: impl Fn(Position) -> (ColorIndex, Option<u64>),
    ) -> Result<()> {
        let shares = Vec::from_iter(teams.iter().map(|team| team.progress.merit().0));
        let is_tied = |share| share > 0 && shares.iter().filter(|&&it| it == share).count() > 1;
        for team in teams.iter_mut().filter(|team| is_tied(team.progress.merit().0)) {
            let earned = team.template.iter().flat_map(Template::pixels).filter_map(|wanted| {
                let (color, row) = shown(wanted.position);
                Some((row.filter(|_| color == wanted.color && color != blank)?, color.0))
            });
            let (mut tops, mut reached) = (BinaryHeap::from_iter(earned), 0);
            while let Some((top, color)) = tops.pop().filter(|it| it.0 > reached) {
                reached = reached.max(self.first_row(db, top, ColorIndex(color))?);
            }
            team.progress.reached = reached;
        }
        Ok(())
    }

    /// Walks down the players' layers that still count.
    fn first_row(&mut self, db: &Connection, top: u64, color: ColorIndex) -> Result<u64> {
        if let Some(&first) = self.first_rows.get(&top) {
            return Ok(first);
        }
        let (mut id, mut undone, mut first) = (top, 0, top);
        while id > self.revisions.round_start {
            let row = rows::get(db, id)?.to_row();
            let skips_to = self.revisions.next(&row, &mut undone);
            if skips_to.is_none() && row.author.is_none() {
                break;
            }
            if skips_to.is_none() && row.pixel.color == color {
                first = self.first_rows.get(&id).copied().unwrap_or(id);
                if self.first_rows.contains_key(&id) {
                    break;
                }
            }
            id = skips_to.unwrap_or(row.below);
        }
        self.first_rows.insert(top, first);
        Ok(first)
    }
}
