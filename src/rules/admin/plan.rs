//! An admin command once it is decided, and what is kept and reported of it.

use super::change::Change;
use super::log::{Command, Effect};
use crate::model::text::count;
use crate::model::{AdminResult, Now, PlayerId, WallTime};
use crate::rules::history::Repaint;

/// An admin command that can be done, with all of its outcome that the rules know.
#[derive(Clone, Debug, PartialEq)]
pub struct AdminPlan {
    pub number: u32,
    pub changes: Vec<Change>,
    pub repaint: Option<Repaint>,
    /// What its report says, apart from what only the repaint can tell.
    pub(super) summary: String,
    pub(super) spelling: String,
    /// Its effect if it turns out to paint nothing.
    pub(super) unpainted_effect: Effect,
    /// Who gave it, unless the host did.
    pub moderator: Option<PlayerId>,
    pub at: Now,
    /// What the report ends with.
    pub(super) remark: Option<String>,
}

impl AdminPlan {
    /// Whether it starts a round or takes one back. Either rests on the counts at the time of the
    /// plan, so nobody may place until it is stored.
    pub fn changes_round(&self) -> bool {
        let changes_round = |it: &_| matches!(it, Change::StartRound | Change::ResumeRound { .. });
        self.changes.iter().any(changes_round)
    }

    /// What is kept of it, once it is known when it was stored and how many pixels it took.
    pub fn to_command(&self, at: WallTime, pixels: u64) -> Command {
        let effect = match self.unpainted_effect.clone() {
            Effect::Confirmed(inverse) | Effect::Repeated { inverse, .. } if pixels > 0 => {
                Effect::Changed(inverse)
            }
            effect => effect,
        };
        let repaint =
            self.repaint.filter(|_| matches!(effect, Effect::Changed(_) | Effect::Repeated { .. }));
        let (number, moderator, report) = (self.number, self.moderator, self.report(pixels));
        Command {
            number,
            at,
            moderator,
            report,
            spelling: self.spelling.clone(),
            repaint,
            effect,
            undone_by: None,
        }
    }

    pub fn to_result(&self, at: WallTime, pixels: u64) -> AdminResult {
        let Command { number, report, effect, .. } = self.to_command(at, pixels);
        AdminResult { number, can_undo: matches!(effect, Effect::Changed(_)), report, pixels, at }
    }

    fn report(&self, pixels: u64) -> String {
        let (summary, pixels) = (&self.summary, count(pixels, "pixel"));
        let report = match self.repaint {
            None => summary.clone(),
            Some(Repaint::Clear) => format!("{summary}: cleared {pixels}"),
            Some(Repaint::Rollback { .. } | Repaint::Undo(_)) => {
                format!("{summary}: restored {pixels}")
            }
            Some(Repaint::Restore { area, to }) => {
                format!("restored {pixels} in {area}, as they were at {to}")
            }
            Some(Repaint::Fill { area, .. }) => format!("filled {pixels} in {area} with {summary}"),
        };
        match &self.remark {
            Some(remark) => format!("{report}; {remark}"),
            None => report,
        }
    }
}
