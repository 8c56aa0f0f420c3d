//! Which layer of a pixel a rollback, a restore or an undo brings back.
//!
//! Each walks down a pixel's rows from the top, and they differ in where they stop.

use super::history::{Order, PastRepaint, PixelHistory, Repaint, Row, Top, owner_in_round};
use super::revisions::Revisions;
use crate::error::Result;
use crate::model::{Area, PlayerId, WallTime};

const NEXT_ORDER: Order = Order { at: WallTime::LATEST, by_host: true };

pub struct Rule {
    kind: Kind,
    /// As they will be once the repaint is stored.
    revisions: Revisions,
}

enum Kind {
    /// Stops at the layer that showed when this row was the last.
    Restore { last_id: u64 },
    /// Stops at the first layer that still counts.
    Rollback { authors: Vec<PlayerId> },
    /// Likewise. `last_id` is the row before the first command whose pixels may come back.
    Undo { last_id: u64 },
}

impl Rule {
    /// `None` for a fill, which needs no history.
    pub fn of(repaint: Repaint, history: &impl PixelHistory) -> Result<Option<Self>> {
        let mut commands = history.commands()?;
        let kind = match repaint {
            Repaint::Fill { .. } => return Ok(None),
            Repaint::Clear => Kind::Restore { last_id: 0 },
            Repaint::Restore { to, .. } => Kind::Restore { last_id: history.last_id_at(to)? },
            Repaint::Rollback { player, since, area } => {
                return Self::of_rollbacks(&[player], since, area, history).map(Some);
            }
            Repaint::Undo(number) => {
                let (mut last_id, mut since) = (history.last_id(), WallTime::LATEST);
                for past in commands.repaints.iter_mut().rev() {
                    if past.leader == number {
                        past.undone = Some(NEXT_ORDER);
                    }
                    // What an earlier command has painted over may have outlasted its undo because of this one.
                    if past.leader == number || past.undone.is_some_and(|undo| undo.at > since) {
                        (last_id, since) = (last_id.min(past.after_id), past.given.at);
                    }
                }
                Kind::Undo { last_id }
            }
        };
        Ok(Some(Self { kind, revisions: Revisions::present(&commands) }))
    }

    pub fn of_rollbacks(
        players: &[PlayerId],
        since: WallTime,
        area: Option<Area>,
        history: &impl PixelHistory,
    ) -> Result<Self> {
        let (mut commands, mut authors) = (history.commands()?, vec![PlayerId::EARLIER_ROUND]);
        for &player in players {
            commands.repaints.push(PastRepaint {
                leader: 0,
                repaint: Repaint::Rollback { player, since, area },
                given: NEXT_ORDER,
                undone: None,
                after_id: u64::MAX,
            });
            authors.extend(commands.authors_of(player, NEXT_ORDER.at));
        }
        Ok(Self { kind: Kind::Rollback { authors }, revisions: Revisions::present(&commands) })
    }

    /// Whether a pixel may have to change.
    pub fn concerns(&self, top: Top) -> bool {
        match &self.kind {
            Kind::Restore { last_id } | Kind::Undo { last_id } => top.id > *last_id,
            Kind::Rollback { authors } => top.owner.is_some_and(|owner| authors.contains(&owner)),
        }
    }

    /// The row to go on to, or `None` if `row` is the layer to bring back.
    pub fn next(&self, row: &Row, undone: &mut u32) -> Option<u64> {
        match self.kind {
            Kind::Restore { last_id: 0 } => Some(0),
            Kind::Restore { last_id } if row.id > last_id => Some(row.below),
            Kind::Restore { .. } => row.restores,
            Kind::Rollback { .. } | Kind::Undo { .. } => self.revisions.next(row, undone),
        }
    }

    pub fn owner(&self, layer: &Row) -> Option<PlayerId> {
        owner_in_round(layer.author, layer.id, self.revisions.round_start)
    }
}
