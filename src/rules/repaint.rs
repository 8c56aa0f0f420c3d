//! Which layer of a pixel a rollback or a restore brings back.
//!
//! Both walk down a pixel's rows from the top, and differ in where they stop.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::history::{PastRepaint, PixelHistory, Repaint, Row, Top};
use crate::error::Result;
use crate::model::{Area, PlayerId, Position, WallTime};

pub enum Rule {
    /// Stops at the layer that showed when this row was the last.
    Restore { last_id: u64 },
    /// Stops at the first layer that has not been rolled back, now or earlier.
    Rollback { player: PlayerId, revisions: Revisions },
}

impl Rule {
    /// `None` for a fill, which needs no history.
    pub fn of(repaint: Repaint, history: &impl PixelHistory) -> Result<Option<Self>> {
        Ok(match repaint {
            Repaint::Fill { .. } => None,
            Repaint::Restore { to, .. } => Some(Self::Restore { last_id: history.last_id_at(to)? }),
            Repaint::Rollback { player, .. } => {
                Some(Self::Rollback { player, revisions: Revisions::with(repaint, history)? })
            }
        })
    }

    /// Whether a pixel may have to change.
    pub fn concerns(&self, top: Top) -> bool {
        match *self {
            Self::Restore { last_id } => top.id > last_id,
            Self::Rollback { player, .. } => top.owner == Some(player),
        }
    }

    /// The row to go on to, or `None` if `row` is the layer to bring back.
    pub fn next(&self, position: Position, row: &Row) -> Option<u64> {
        match self {
            Self::Restore { last_id } if row.id > *last_id => Some(row.below),
            Self::Restore { .. } => row.restores,
            Self::Rollback { revisions, .. } => row
                .restores
                .or_else(|| revisions.is_rolled_back(position, row).then_some(row.below)),
        }
    }
}

enum Revision {
    Rollback { player: PlayerId, ids: RangeInclusive<u64> },
    Restore { area: Area, to: WallTime },
}

/// The admin commands that decide which layers count, with their times, newest first.
pub struct Revisions(Vec<(WallTime, Revision)>);

impl Revisions {
    /// All that are stored, and one that is about to be.
    fn with(newest: Repaint, history: &impl PixelHistory) -> Result<Self> {
        let newest = PastRepaint { repaint: newest, at: WallTime::EARLIEST, after_id: u64::MAX };
        let mut revisions = Vec::new();
        for PastRepaint { repaint, at, after_id } in [newest].into_iter().chain(history.repaints()?)
        {
            let revision = match repaint {
                Repaint::Fill { .. } => continue,
                Repaint::Restore { area, to } => Revision::Restore { area, to },
                Repaint::Rollback { player, since } => {
                    let first_id = history.last_id_at(since - Duration::from_millis(1))? + 1;
                    Revision::Rollback { player, ids: first_id..=after_id }
                }
            };
            revisions.push((at, revision));
        }
        Ok(Self(revisions))
    }

    fn is_rolled_back(&self, position: Position, row: &Row) -> bool {
        self.in_force(position).any(|revision| match revision {
            Revision::Rollback { player, ids } => {
                row.author == Some(*player) && ids.contains(&row.id)
            }
            Revision::Restore { .. } => false,
        })
    }

    /// Restoring a pixel to some time also cancels, for that pixel, the commands since that time.
    fn in_force(&self, position: Position) -> impl Iterator<Item = &Revision> {
        let mut cancelled_after = None;
        self.0.iter().filter_map(move |(at, revision)| {
            if cancelled_after.is_some_and(|time| *at > time) {
                return None;
            }
            if let Revision::Restore { area, to } = revision
                && area.contains(position)
            {
                cancelled_after = Some(*to);
            }
            Some(revision)
        })
    }
}
