//! Writing what an admin command changes.

use std::time::Duration;

use rusqlite::{Connection, Result};

use super::tables::results::{self, Cutoff, Sheet};
use super::tables::rounds::{self, EndedRound};
use super::tables::{
    board, commands, conditions, devices, key, players, quizzes, settings, teams, templates,
};
use crate::model::WallTime;
use crate::rules::{AdminPlan, Change, Finish};

/// A command whose pixels have been appended.
#[derive(Clone, Copy)]
pub struct Execution<'a> {
    pub plan: &'a AdminPlan,
    /// Its time in the history.
    pub at: WallTime,
    /// The last row before it, and its own last row.
    pub rows: (u64, u64),
    /// The standings before it, if it may have to store a result.
    pub sheet: Option<&'a Sheet>,
}

pub fn may_store_result(plan: &AdminPlan) -> bool {
    plan.changes.iter().any(|change| match change {
        Change::Finish(Finish::Over { result, .. }) => *result == plan.number,
        other => *other == Change::StartRound,
    })
}

impl Execution<'_> {
    pub fn write(&self, db: &Connection) -> Result<()> {
        let Self { plan, at, rows: (after_id, last_id), .. } = *self;
        if let Some(sheet) = self.sheet
            && conditions::result(db)?.is_none()
        {
            let cutoff = Cutoff { at: at - Duration::from_millis(1), position: after_id };
            results::write(db, plan.number, cutoff, sheet)?;
        }
        plan.changes.iter().try_for_each(|change| self.write_change(db, change))?;
        commands::insert(db, &plan.to_command(at, last_id - after_id), after_id)
    }

    fn write_change(&self, db: &Connection, change: &Change) -> Result<()> {
        let Self { plan, at, rows: (position, cleared), .. } = *self;
        match change {
            Change::Ban(id, ban) => players::set_ban(db, *id, ban.as_ref()),
            Change::Rename(id, name) => players::rename(db, *id, name),
            Change::Moderator(id, is_moderator) => players::set_moderator(db, *id, *is_moderator),
            Change::Admit(player, device) => {
                players::insert(db, device.owner, player, plan.at)?;
                devices::insert(db, device)
            }
            Change::Link(device) => devices::insert(db, device),
            Change::Revoked(id, by) => devices::set_revoked(db, *id, *by),
            Change::Merge { from, into } => players::merge(db, *from, *into, at),
            Change::Split(split) => players::split(db, split.from, &split.followers, at),
            Change::Assign(membership, ids) => {
                ids.iter().try_for_each(|&id| players::set_membership(db, id, membership.as_ref()))
            }
            Change::Points(id, points) => players::add_to_quiz_score(db, *id, *points),
            Change::Turns(id, turns) => players::set_turns(db, *id, *turns, plan.at),
            Change::Receipts(id, receipts) => players::set_receipts(db, *id, receipts),
            Change::AddTeam(team) => teams::add(db, team),
            Change::RemoveTeam(team) => teams::remove(db, team),
            Change::Template(team, template) => {
                templates::write(db, team.as_ref(), template.as_ref())
            }
            Change::Scoring(scoring) => settings::write(db, settings::SCORING, scoring),
            Change::TeamColors(colors) => settings::write(db, settings::TEAM_COLORS, colors),
            Change::Agenda(agenda) => settings::write(db, settings::AGENDA, agenda),
            Change::Size(size) => board::add_size(db, *size, at),
            Change::Invitation(new) => key::set_invite_key(db, *new),
            Change::Title(title) => board::set_title(db, title),
            Change::Cooldown(cooldown) => board::set_cooldown(db, *cooldown),
            Change::PlayersPerAddress(most) => board::set_players_per_address(db, Some(*most)),
            Change::Protect(_, all) => conditions::set_protected(db, all),
            Change::Banner(banner) => conditions::set(db, "banner", banner),
            Change::Paused(paused) => conditions::set(db, "paused", paused),
            Change::DoorsClosed(closed) => conditions::set(db, "doors_closed", closed),
            Change::Finish(finish) | Change::Clock(finish) => conditions::set_finish(db, *finish),
            Change::StartRound => {
                let result = conditions::result(db)?.unwrap_or(plan.number);
                rounds::end(db, EndedRound { at, position, cleared, result })
            }
            Change::ResumeRound { finish, counts } => rounds::resume(db, *finish, counts),
            Change::StartQuiz(config) => quizzes::start(db, plan.number, config),
            Change::Accept(answers, is_accepted) => {
                quizzes::set_accepted(db, answers, *is_accepted)
            }
            Change::StopQuiz => quizzes::call_off(db),
            Change::Kick(_) | Change::Settle(_) | Change::QuizStep(_) => Ok(()),
        }
    }
}
