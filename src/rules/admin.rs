//! What an admin command does. Each is decided while nothing is pending, is stored, and only then
//! applied, so none ever has to be taken back.

use std::net::IpAddr;

use super::history::Repaint;
use super::players::Player;
use crate::model::text::count;
use crate::model::{Conditions, Now, Pace, PlayerId, QuizConfig, Size, Template, Turns};

/// An admin command that can be done, with all of its outcome that the rules know.
#[derive(Clone, Debug, PartialEq)]
pub struct AdminPlan {
    pub change: Change,
    pub repaint: Option<Repaint>,
    /// The report, or with a repaint the part of it that needs names.
    pub(super) summary: String,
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
    Grow(Size),
    Template(Option<Template>),
    Quiz(Option<QuizConfig>),
}

impl AdminPlan {
    /// What was done, once it is known how many pixels that took.
    pub fn report(&self, pixels: u64) -> String {
        let (summary, pixels) = (&self.summary, count(pixels, "pixel"));
        match self.repaint {
            None => summary.clone(),
            Some(Repaint::Rollback { .. }) => format!("{summary}: restored {pixels}"),
            Some(Repaint::Restore { area, to }) => {
                format!("restored {pixels} in {area}, as they were at {to}")
            }
            Some(Repaint::Fill { area, .. }) => format!("filled {pixels} in {area} with {summary}"),
        }
    }
}
