//! Which layer of a pixel a rollback, a restore or an undo brings back.
//!
//! Each walks down a pixel's rows from the top, and they differ in where they stop.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::history::{CommandHistory, PastMerge, PastRepaint, Repaint, Row, Top};
use crate::error::Result;
use crate::model::{Area, PlayerId, Position, WallTime};

pub enum Rule {
    /// Stops at the layer that showed when this row was the last.
    Restore { last_id: u64 },
    /// Stops at the first layer that still counts.
    Rollback { authors: Authors, revisions: Revisions },
    /// Likewise. `last_id` is the row before the command that is taken back.
    Undo { last_id: u64, revisions: Revisions },
}

impl Rule {
    /// `None` for a fill, which needs no history.
    pub fn of(repaint: Repaint, history: &impl CommandHistory) -> Result<Option<Self>> {
        Ok(Some(match repaint {
            Repaint::Fill { .. } => return Ok(None),
            Repaint::Restore { to, .. } => Self::Restore { last_id: history.last_id_at(to)? },
            Repaint::Rollback { player, .. } => {
                let authors = authors_of(player, WallTime::LATEST, &history.merges()?);
                Self::Rollback { authors, revisions: Revisions::with(repaint, history)? }
            }
            Repaint::Undo { since } => Self::Undo {
                last_id: history.last_id_at(just_before(since))?,
                revisions: Revisions::with(repaint, history)?,
            },
        }))
    }

    /// Whether a pixel may have to change.
    pub fn concerns(&self, top: Top) -> bool {
        match self {
            Self::Restore { last_id } | Self::Undo { last_id, .. } => top.id > *last_id,
            Self::Rollback { authors, .. } => authors.contains(&top.owner),
        }
    }

    /// The row to go on to, or `None` if `row` is the layer to bring back.
    pub fn next(&self, position: Position, row: &Row, undone: &mut u32) -> Option<u64> {
        match self {
            Self::Restore { last_id: 0 } => Some(0),
            Self::Restore { last_id } if row.id > *last_id => Some(row.below),
            Self::Restore { .. } => row.restores,
            Self::Rollback { revisions, .. } | Self::Undo { revisions, .. } => {
                revisions.next(position, row, undone)
            }
        }
    }
}

/// Authors of rows, with `None` for the host.
type Authors = Vec<Option<PlayerId>>;

/// A player, and all who had been merged into them by `time`.
fn authors_of(player: PlayerId, time: WallTime, merges: &[PastMerge]) -> Authors {
    let mut authors = vec![Some(player)];
    for merge in merges.iter().filter(|merge| merge.at < time) {
        if authors.contains(&Some(merge.into)) {
            authors.push(Some(merge.from));
        }
    }
    authors
}

/// What one admin command does to the rows and the commands before it.
struct Revision {
    at: WallTime,
    /// `None` for the whole canvas.
    area: Option<Area>,
    /// Rows that no longer count: their authors and their ids.
    cancels_rows: Option<(Authors, RangeInclusive<u64>)>,
    /// Commands later than this time no longer count.
    cancels_commands_after: Option<WallTime>,
}

/// The admin commands that decide which layers count, newest first.
pub struct Revisions(Vec<Revision>);

impl Revisions {
    /// All that are stored, and one that is about to be.
    fn with(newest: Repaint, history: &impl CommandHistory) -> Result<Self> {
        let newest = PastRepaint { repaint: newest, at: WallTime::LATEST, after_id: u64::MAX };
        Self::new([newest].into_iter().chain(history.repaints()?), history)
    }

    pub fn new(
        repaints: impl Iterator<Item = PastRepaint>,
        history: &impl CommandHistory,
    ) -> Result<Self> {
        let merges = history.merges()?;
        let first_id_since = |time| history.last_id_at(just_before(time)).map(|id| id + 1);
        let mut revisions = Vec::new();
        for PastRepaint { repaint, at, after_id } in repaints {
            let (area, cancels_rows, cancels_commands_after) = match repaint {
                Repaint::Fill { .. } => continue,
                Repaint::Restore { area, to } => (Some(area), None, Some(to)),
                Repaint::Rollback { player, since, area } => (
                    area,
                    Some((authors_of(player, at, &merges), first_id_since(since)?..=after_id)),
                    None,
                ),
                // An undo's own rows only showed what is below the rows that it cancels.
                Repaint::Undo { since } => {
                    let ids = first_id_since(since)?..=history.last_id_at(at)?;
                    (None, Some((vec![None], ids)), Some(just_before(since)))
                }
            };
            revisions.push(Revision { at, area, cancels_rows, cancels_commands_after });
        }
        Ok(Self(revisions))
    }

    /// The row to go on to, or `None` if `row` is a layer that counts. `undone` counts the players'
    /// undos that the walk has passed and whose placements are still below it.
    pub fn next(&self, position: Position, row: &Row, undone: &mut u32) -> Option<u64> {
        // What a player's undo brought back may have shown only because of a command that no longer
        // counts. So the walk passes over the undo and its placement, and decides again below them.
        match (row.author, row.restores) {
            (Some(_), Some(_)) => *undone += 1,
            (Some(_), None) if *undone > 0 => *undone -= 1,
            _ if self.cancel(position, row) => {}
            _ => return row.restores,
        }
        Some(row.below)
    }

    /// Whether a command that still counts at `position` has cancelled `row`.
    fn cancel(&self, position: Position, row: &Row) -> bool {
        let mut counts_until = WallTime::LATEST;
        for revision in &self.0 {
            if revision.at > counts_until || revision.area.is_some_and(|it| !it.contains(position))
            {
                continue;
            }
            if let Some((authors, ids)) = &revision.cancels_rows
                && authors.contains(&row.author)
                && ids.contains(&row.id)
            {
                return true;
            }
            counts_until = revision.cancels_commands_after.unwrap_or(counts_until);
        }
        false
    }
}

fn just_before(time: WallTime) -> WallTime {
    time - Duration::from_millis(1)
}
