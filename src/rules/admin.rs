//! What an admin command does. Each is decided while nothing is pending, is stored, and only then
//! applied, so none ever has to be taken back.

use std::net::IpAddr;

use super::command_stack::CommandRecord;
use super::history::Repaint;
use super::players::Player;
use crate::model::text::count;
use crate::model::{
    AdminResult, Conditions, Now, Pace, PlayerId, QuizConfig, Size, Template, Turns,
};

/// An admin command that can be done, with all of its outcome that the rules know.
#[derive(Clone, Debug, PartialEq)]
pub struct AdminPlan {
    pub change: Change,
    pub repaint: Option<Repaint>,
    /// What [`AdminPlan::report`] says, apart from what only the repaint can tell.
    pub(super) summary: String,
    /// A player whom it bans, and who is not banned yet.
    pub(super) new_ban: Option<PlayerId>,
    pub at: Now,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Nothing,
    Kick(PlayerId),
    /// With the addresses to bar, or `None` to lift the ban.
    Ban(PlayerId, Option<Vec<IpAddr>>),
    Admit(PlayerId, Box<Player>),
    Conditions(Conditions),
    /// With the new turns of the players whose banks were not full.
    Pace(Pace, Vec<(PlayerId, Turns)>),
    PlayersPerAddress(u32),
    Grow(Size),
    Template(Option<Template>),
    Quiz(Option<QuizConfig>),
}

impl AdminPlan {
    pub fn record(&self, result: &AdminResult) -> CommandRecord {
        let is_undo = matches!(self.repaint, Some(Repaint::Undo { .. }));
        let has_effect = result.pixels > 0 || self.new_ban.is_some();
        CommandRecord {
            at: result.at,
            report: result.report.clone(),
            is_undoable: self.repaint.is_some() && has_effect && !is_undo,
            is_undo,
            banned: self.new_ban,
            unbanned: match self.change {
                Change::Ban(player, None) => Some(player),
                _ => None,
            },
        }
    }

    /// What was done, once it is known how many pixels that took.
    pub fn report(&self, pixels: u64) -> String {
        let (summary, pixels) = (&self.summary, count(pixels, "pixel"));
        match self.repaint {
            None => summary.clone(),
            Some(Repaint::Rollback { .. } | Repaint::Undo { .. }) => {
                format!("{summary}: restored {pixels}")
            }
            Some(Repaint::Restore { area, to }) => {
                format!("restored {pixels} in {area}, as they were at {to}")
            }
            Some(Repaint::Fill { area, .. }) => format!("filled {pixels} in {area} with {summary}"),
        }
    }
}
