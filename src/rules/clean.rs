//! Which placements a history that is fit to publish has: the layers of paint that still count.

use std::collections::HashMap;

use super::history::{CommandHistory, PastRepaint, Repaint, Row};
use super::repaint::Revisions;
use crate::error::Result;
use crate::model::Position;

/// Where the walk down one pixel's rows is.
struct Walk {
    next_id: u64,
    /// See [`Revisions::next`].
    undone: u32,
}

/// Takes one round's rows from its last backwards.
pub struct CleanFilter {
    revisions: Revisions,
    walks: HashMap<Position, Walk>,
    /// The canvas was blank after this row.
    start: u64,
    /// No row before this one is needed. Only a restore to an earlier round takes it back past `start`.
    first_needed: u64,
}

impl CleanFilter {
    /// For the rows after `start`, up to `end`. A later round's rollback reaches back into them, while
    /// the restore that has cleared the canvas for it must not.
    pub fn new(start: u64, end: u64, history: &impl CommandHistory) -> Result<Self> {
        let counts = |past: &PastRepaint| {
            past.after_id < end || !matches!(past.repaint, Repaint::Restore { .. })
        };
        let revisions = Revisions::new(history.repaints()?.into_iter().filter(counts), history)?;
        Ok(Self { revisions, walks: HashMap::new(), start, first_needed: start + 1 })
    }

    pub fn needs(&self, id: u64) -> bool {
        id >= self.first_needed
    }

    pub fn keeps(&mut self, position: Position, row: &Row) -> bool {
        if row.id > self.start {
            self.walks.entry(position).or_insert(Walk { next_id: row.id, undone: 0 });
        }
        let Some(walk) = self.walks.get_mut(&position).filter(|walk| walk.next_id == row.id) else {
            return false;
        };
        let next = self.revisions.next(position, row, &mut walk.undone);
        walk.next_id = next.unwrap_or(row.below);
        let has_left_round = row.id > self.start && walk.next_id <= self.start;
        if has_left_round && row.restores != Some(walk.next_id) {
            walk.next_id = 0;
        } else if walk.next_id > 0 {
            self.first_needed = self.first_needed.min(walk.next_id);
        }
        next.is_none()
    }
}
