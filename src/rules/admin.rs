//! What an admin command does. Each is decided while nothing is pending, is stored, and only then
//! applied, so none ever has to be taken back.

use std::net::IpAddr;

use super::admission::Admission;
use super::command_stack::{CommandRecord, UndoAction};
use super::history::Repaint;
use super::players::{Account, Membership, Player, Players};
use super::undo::Undos;
use crate::model::text::count;
use crate::model::{
    AdminResult, Board, Conditions, Name, Now, Pace, PlayerId, QuizConfig, Size, Template, Turns,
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
    /// How to take back more than its pixels.
    pub(super) undo: Option<UndoAction>,
    pub is_undo: bool,
    /// Who gave it, unless the host did.
    pub moderator: Option<PlayerId>,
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
    Rename(PlayerId, Name),
    Merge(Box<Merger>),
    Moderator(PlayerId, bool),
    Title(String),
    AddTeam(Name),
    RemoveTeam(Name),
    /// Each player's new team.
    Assign(Vec<(PlayerId, Name)>),
    TeamTemplate(Name, Option<Template>),
    /// With the conditions in which it starts.
    NewRound(Conditions),
    /// The round before goes on, as if the present one had never begun.
    ResumeRound,
    /// With the player's turns, which have the bonus pixel.
    Accept(PlayerId, Turns),
}

/// Two players becoming one, and what that one then has.
#[derive(Clone, Debug, PartialEq)]
pub struct Merger {
    pub from: PlayerId,
    pub into: PlayerId,
    pub account: Account,
    pub membership: Option<Membership>,
}

impl Change {
    pub(super) fn apply(
        &self,
        board: &mut Board,
        players: &mut Players,
        admission: &mut Admission,
        undos: &mut Undos,
    ) {
        match self {
            Self::Nothing
            | Self::Kick(_)
            | Self::Template(_)
            | Self::TeamTemplate(..)
            | Self::Quiz(_) => {}
            Self::Ban(id, ban) => players.set_ban(*id, ban.clone()),
            Self::Admit(_, player) => {
                admission.remove_waiting(player.token);
                players.push(Player::clone(player));
            }
            Self::Conditions(conditions) => {
                if conditions.protected != board.conditions.protected {
                    undos.clear();
                }
                board.conditions = conditions.clone();
            }
            Self::Pace(pace, turns) => {
                board.settings.pace = *pace;
                for &(id, turns) in turns {
                    players.set_turns(id, turns);
                }
            }
            Self::PlayersPerAddress(most) => admission.set_players_per_address(*most),
            Self::Grow(size) => board.size = *size,
            Self::Rename(id, name) => players.rename(*id, name.clone()),
            Self::Merge(merger) => {
                players.merge(merger.from, merger.into);
                players.replace_account(merger.into, merger.account.clone());
                players.replace_membership(merger.into, merger.membership.clone());
                // An undo would give back a turn that the other of the two has spent.
                undos.clear();
            }
            Self::Moderator(id, is_moderator) => players.set_moderator(*id, *is_moderator),
            Self::Title(title) => board.settings.title.clone_from(title),
            Self::AddTeam(team) => board.teams.push(team.clone()),
            Self::RemoveTeam(team) => {
                board.teams.retain(|other| other != team);
                players.disband(team);
            }
            Self::Assign(teams) => {
                for (id, team) in teams {
                    players.replace_membership(*id, Some(Membership::assigned(team)));
                }
            }
            Self::NewRound(conditions) => {
                (board.round, board.conditions) = (board.round + 1, conditions.clone())
            }
            Self::ResumeRound => board.round = board.round.saturating_sub(1).max(1),
            Self::Accept(id, turns) => players.set_turns(*id, *turns),
        }
    }
}

impl AdminPlan {
    pub fn record(&self, result: &AdminResult) -> CommandRecord {
        let has_effect = result.pixels > 0 || self.new_ban.is_some();
        let repaint = (self.repaint.is_some() && has_effect).then_some(UndoAction::Repaint);
        CommandRecord {
            at: result.at,
            report: result.report.clone(),
            undo: self.undo.clone().or(repaint).filter(|_| !self.is_undo),
            is_undo: self.is_undo,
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
            _ if matches!(self.change, Change::NewRound(_)) => {
                format!("{summary}: cleared {pixels}")
            }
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
