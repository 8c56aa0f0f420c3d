//! Which layers of paint still count, after the admin commands that have been given and taken back.
//!
//! This is the one definition of that. The canvas, the clean timelapse and a round's picture all show
//! the topmost layer that counts.

use super::history::{CommandHistory, PastRepaint, Repaint, Row};
use crate::model::{PlayerId, WallTime};

#[derive(Hash)]
struct Revision {
    repaint: Repaint,
    at: WallTime,
    after_id: u64,
    undone_at: Option<WallTime>,
    /// For a rollback, whose rows it cancels.
    authors: Vec<PlayerId>,
}

#[derive(PartialEq)]
enum Verdict {
    Counts,
    /// It is rolled back, or is of a fill that has been taken back.
    Cancelled,
    /// A restore has gone back to before it.
    Forgotten,
    /// A new round has begun since, so no earlier row counts either.
    Cleared,
}

/// The commands that bear on one round, newest first.
#[derive(Hash)]
pub struct Revisions {
    revisions: Vec<Revision>,
    /// The last row before the round.
    pub round_start: u64,
    /// No row up to this one counts. Only a restore to an earlier round puts it below `round_start`.
    pub floor: u64,
}

impl Revisions {
    /// For the canvas as it is.
    pub fn present(history: &CommandHistory) -> Self {
        let undone_at = |past: &PastRepaint| past.undone.map(|undo| undo.at);
        Self::new(history.repaints.iter().map(|past| (past, undone_at(past))), history)
    }

    /// For a result that was stored at `time`. Nothing later bears on it, unless it [amends](PastRepaint::amends) it.
    pub fn of_result(history: &CommandHistory, time: WallTime) -> Self {
        let bearing =
            history.repaints.iter().filter(|past| past.given.at <= time || past.amends(time));
        let undone_at = |past: &PastRepaint| {
            let undo = past.undone.filter(|undo| undo.at <= time || past.amends(time));
            undo.map(|undo| undo.at.min(time))
        };
        Self::new(bearing.map(|past| (past, undone_at(past))), history)
    }

    /// Takes repaints oldest first, each with the time of its undo, and keeps as few as it needs.
    fn new<'a>(
        repaints: impl DoubleEndedIterator<Item = (&'a PastRepaint, Option<WallTime>)>,
        history: &CommandHistory,
    ) -> Self {
        let (mut revisions, mut round_start, mut floor) = (Vec::new(), None, 0);
        let mut reached = WallTime::LATEST;
        for (&PastRepaint { repaint, given, after_id, .. }, undone_at) in repaints.rev() {
            let authors = match repaint {
                Repaint::Rollback { player, .. } => history.authors_of(player, given.at),
                _ => Vec::new(),
            };
            revisions.push(Revision { repaint, at: given.at, after_id, undone_at, authors });
            if let Repaint::Restore { to, .. } = repaint {
                reached = reached.min(to);
            } else if repaint == Repaint::Clear && undone_at.is_none() {
                round_start.get_or_insert(after_id);
                if given.at <= reached {
                    floor = after_id;
                    break;
                }
            }
        }
        Self { revisions, round_start: round_start.unwrap_or(0), floor }
    }

    /// For a walk down one pixel's rows: the row to go on to, or `None` if `row` is a layer that counts.
    /// `undone` counts the players' undos that the walk has passed and whose placements are still below it.
    pub fn next(&self, row: &Row, undone: &mut u32) -> Option<u64> {
        // What a correction brought back may have shown only because of a command that no longer counts.
        // So the walk passes over it, and decides again below.
        match (self.verdict(row), row.author, row.restores) {
            (Verdict::Cleared, ..) => return Some(0),
            (Verdict::Forgotten, ..) => {}
            (_, Some(_), Some(_)) => *undone += 1,
            (_, Some(_), None) if *undone > 0 => *undone -= 1,
            (Verdict::Counts, _, None) => return None,
            _ => {}
        }
        Some(row.below)
    }

    /// Goes back through the commands since `row`. A fill or a restore is a decision about its area, so
    /// there no later undo reaches the commands before it.
    fn verdict(&self, row: &Row) -> Verdict {
        let (mut commands_until, mut undos_until) = (WallTime::LATEST, WallTime::LATEST);
        let mut verdict = Verdict::Counts;
        for revision @ &Revision { repaint, at, .. } in &self.revisions {
            let is_undone = revision.undone_at.is_some_and(|undone| undone <= undos_until);
            if revision.after_id < row.id {
                let is_its_row = at == row.at && row.author.is_none();
                return if is_its_row && is_undone { Verdict::Cancelled } else { verdict };
            }
            if is_undone
                || at > commands_until
                || repaint.area().is_some_and(|it| !it.contains(row.pixel.position))
            {
                continue;
            }
            match repaint {
                Repaint::Clear => return Verdict::Cleared,
                Repaint::Restore { to, .. } if row.at > to => return Verdict::Forgotten,
                Repaint::Restore { to, .. } => {
                    (commands_until, undos_until) = (to.min(at), to.min(at))
                }
                Repaint::Fill { .. } => undos_until = at,
                Repaint::Rollback { since, .. }
                    if row.at >= since
                        && row.author.is_some_and(|it| revision.authors.contains(&it)) =>
                {
                    verdict = Verdict::Cancelled;
                }
                Repaint::Rollback { .. } | Repaint::Undo(_) => {}
            }
        }
        verdict
    }
}
