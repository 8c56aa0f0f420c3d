//! What each of the host's commands should do, worked out naively and apart from the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::error::{Error, ErrorKind};
use crate::model::{
    AdminCommand, AdminResult, Area, Board, Conditions, Ending, Moment, Name, Now, PlayerId,
    Position, Size, Template, WallTime,
};
use crate::rules::{AdminPlan, Change, Repaint};
use crate::store::StoredState;

/// All that is on disk and that commands can change, apart from pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub size: Size,
    pub cooldown: Duration,
    pub conditions: Conditions,
    pub template: Option<Template>,
    /// In the order of their ids.
    pub players: Vec<String>,
    pub banned: BTreeSet<String>,
    players_per_address: Option<u32>,
    /// The times of the commands that an undo can take back, the latest last.
    undoable: Vec<WallTime>,
    /// The time of the command that banned each of `banned`.
    banned_at: BTreeMap<String, WallTime>,
}

/// A command that waits for its answer.
#[derive(Debug)]
pub struct SentCommand {
    pub command: AdminCommand,
    /// For `Admit`, whose code it carries.
    newcomer: Option<String>,
    was_valid: bool,
}

/// A plan that is on disk, kept until it is known which command it came from.
struct Execution {
    before: State,
    plan: AdminPlan,
    after: State,
}

pub struct AdminModel {
    pub state: State,
    /// By the time in their results, which no two share.
    executions: BTreeMap<WallTime, Execution>,
    /// The end of the countdown by the calendar, which is all that a restart has to go by.
    finish: Option<WallTime>,
}

impl State {
    pub fn name(&self, id: PlayerId) -> &str {
        &self.players[id.0 as usize - 1]
    }

    /// Whether a join is sure to succeed. A ban also holds up newcomers from its addresses.
    pub fn lets_in(&self, player: &str) -> bool {
        match self.players.iter().any(|name| name == player) {
            true => !self.banned.contains(player),
            false => !self.conditions.doors_closed && self.banned.is_empty(),
        }
    }

    /// A countdown travels as time remaining, so a client's may end late, but never early.
    pub fn is_shown_by(&self, board: &Board, (server_now, client_now): (Moment, Moment)) -> bool {
        let (ours, theirs) = (&self.conditions, &board.conditions);
        let has_ending = match (ours.time_left(server_now), theirs.time_left(client_now)) {
            (Some(_), Some(shown)) if ours.ending == Ending::Over => shown.is_zero(),
            (Some(left), Some(shown)) => shown >= left,
            (left, shown) => left == shown,
        };
        has_ending
            && Conditions { ending: ours.ending, ..theirs.clone() } == *ours
            && board.settings.pace.cooldown == self.cooldown
    }

    fn id(&self, name: &Name) -> Option<PlayerId> {
        (1..).zip(&self.players).find(|(_, it)| *it == name.as_str()).map(|(id, _)| PlayerId(id))
    }

    /// Whether the command's player is known, and its area or size suits the canvas.
    fn is_valid(&self, command: &AdminCommand) -> bool {
        use AdminCommand as C;
        match command {
            C::Undo => !self.undoable.is_empty(),
            C::Rollback { name, area: Some(area), .. } => {
                self.id(name).is_some() && self.is_valid(&C::Protect(*area))
            }
            C::Kick(name) | C::Ban { name, .. } | C::Unban(name) | C::Rollback { name, .. } => {
                self.id(name).is_some()
            }
            C::Restore { area, .. }
            | C::Rewind { area, .. }
            | C::Fill { area, .. }
            | C::Protect(area)
            | C::Unprotect(area) => area.positions().all(|it| self.size.contains(it)),
            C::Template(Some(template)) => self.is_valid(&C::Protect(template.area())),
            C::Grow(size) => {
                size.width() >= self.size.width() && size.height() >= self.size.height()
            }
            _ => true,
        }
    }

    fn expected_repaint(&self, command: &AdminCommand, now: Now) -> Option<Repaint> {
        let rollback = |name, since: Option<WallTime>, area| {
            let since = since.unwrap_or(WallTime::EARLIEST);
            Some(Repaint::Rollback { player: self.id(name)?, since, area })
        };
        match *command {
            AdminCommand::Ban { ref name, rollback: true } => rollback(name, None, None),
            AdminCommand::Rollback { ref name, since, area } => rollback(name, since, area),
            AdminCommand::Undo => Some(Repaint::Undo { since: *self.undoable.last()? }),
            AdminCommand::Restore { area, to } => Some(Repaint::Restore { area, to }),
            AdminCommand::Rewind { area, by } => Some(Repaint::Restore { area, to: now.wall - by }),
            AdminCommand::Fill { area, color } => Some(Repaint::Fill { area, color }),
            _ => None,
        }
    }

    fn expected_after(&self, sent: &SentCommand, now: Moment) -> Self {
        let mut next = self.clone();
        let conditions = &mut next.conditions;
        match &sent.command {
            AdminCommand::Ban { name, .. } => _ = next.banned.insert(name.to_string()),
            AdminCommand::Unban(name) => _ = next.banned.remove(name.as_str()),
            AdminCommand::Undo => {
                next.banned.retain(|name| self.banned_at.get(name) != self.undoable.last())
            }
            AdminCommand::PlayersPerAddress(most) => next.players_per_address = Some(*most),
            AdminCommand::Protect(area) => conditions.protected.push(*area),
            AdminCommand::Unprotect(area) => {
                conditions.protected = single_pixels(&conditions.protected);
                conditions.protected.retain(|pixel| !area.contains(pixel.corner));
            }
            AdminCommand::Pause => conditions.paused = true,
            AdminCommand::Resume if conditions.paused && !conditions.is_over(now) => {
                conditions.paused = false;
            }
            AdminCommand::Resume => (conditions.paused, conditions.ending) = (false, Ending::None),
            AdminCommand::Cooldown(cooldown) => next.cooldown = *cooldown,
            AdminCommand::Grow(size) => next.size = *size,
            AdminCommand::Say(banner) => conditions.banner.clone_from(banner),
            AdminCommand::Doors { closed } => conditions.doors_closed = *closed,
            AdminCommand::Admit(_) => next.players.extend(sent.newcomer.clone()),
            AdminCommand::FinishIn(length) => conditions.ending = Ending::At(now + *length),
            AdminCommand::Template(template) => next.template.clone_from(template),
            AdminCommand::Kick(_)
            | AdminCommand::Rollback { .. }
            | AdminCommand::Restore { .. }
            | AdminCommand::Rewind { .. }
            | AdminCommand::Fill { .. }
            | AdminCommand::Quiz(_) => {}
        }
        next
    }

    /// The same state, whatever its history, and however protection is cut into rectangles.
    fn normalized(mut self) -> Self {
        self.conditions.protected = single_pixels(&self.conditions.protected);
        (self.undoable, self.banned_at) = Default::default();
        self
    }
}

fn single_pixels(areas: &[Area]) -> Vec<Area> {
    let positions: BTreeSet<Position> = areas.iter().flat_map(|area| area.positions()).collect();
    positions.into_iter().map(|position| Area::spanning(position, position)).collect()
}

impl AdminModel {
    pub fn new(size: Size, cooldown: Duration) -> Self {
        let (conditions, template, players, banned, undoable, banned_at) = Default::default();
        let state = State {
            size,
            cooldown,
            conditions,
            template,
            players,
            banned,
            players_per_address: None,
            undoable,
            banned_at,
        };
        Self { state, executions: BTreeMap::new(), finish: None }
    }

    pub fn executed_count(&self) -> usize {
        self.executions.len()
    }

    pub fn sent(&self, command: AdminCommand, newcomer: Option<String>) -> SentCommand {
        SentCommand { was_valid: self.state.is_valid(&command), command, newcomer }
    }

    pub fn executed(&mut self, plan: &AdminPlan, result: &AdminResult) {
        let (before, state) = (self.state.clone(), &mut self.state);
        match &plan.change {
            Change::Ban(id, Some(_)) => _ = state.banned.insert(before.name(*id).to_owned()),
            Change::Ban(id, None) => _ = state.banned.remove(before.name(*id)),
            Change::Admit(_, player) => state.players.push(player.name.to_string()),
            Change::Conditions(conditions) => {
                // The host's countdowns all have some length, so only the server ends one.
                let has_run_out = before.conditions.is_over(plan.at.moment);
                assert!(conditions.ending != Ending::Over || has_run_out, "finished early");
                self.finish = match conditions.ending {
                    Ending::At(end) => Some(plan.at.to_wall(end)),
                    Ending::None | Ending::Over => None,
                };
                state.conditions = conditions.clone();
            }
            Change::Pace(pace, _) => state.cooldown = pace.cooldown,
            Change::PlayersPerAddress(most) => state.players_per_address = Some(*most),
            Change::Grow(size) => state.size = *size,
            Change::Template(template) => state.template.clone_from(template),
            Change::Nothing | Change::Kick(_) | Change::Quiz(_) => {}
        }
        state.banned_at.retain(|name, _| state.banned.contains(name));
        for name in &state.banned {
            state.banned_at.entry(name.clone()).or_insert(result.at);
        }
        match plan.repaint {
            Some(Repaint::Undo { .. }) => _ = state.undoable.pop(),
            Some(_) if result.pixels > 0 || state.banned != before.banned => {
                state.undoable.push(result.at)
            }
            _ => {}
        }
        let execution = Execution { before, plan: plan.clone(), after: state.clone() };
        assert!(self.executions.insert(result.at, execution).is_none(), "{result:?} came twice");
    }

    /// A command that the host is told was done is on disk, and did what it says.
    pub fn check_done(&self, sent: &SentCommand, result: &AdminResult) {
        let Execution { before, plan, after } = &self.executions[&result.at];
        assert!(before.is_valid(&sent.command), "{sent:?} was not refused");
        assert_eq!(plan.repaint, before.expected_repaint(&sent.command, plan.at), "{sent:?}");
        let expected = before.expected_after(sent, plan.at.moment);
        assert_eq!(after.clone().normalized(), expected.normalized(), "{sent:?}");
        match &sent.command {
            AdminCommand::Kick(name) => {
                assert_eq!(Some(&plan.change), before.id(name).map(Change::Kick).as_ref());
            }
            AdminCommand::Quiz(config) => assert_eq!(plan.change, Change::Quiz(config.clone())),
            _ => {}
        }
    }

    /// Only a failing disk or a cancellation refuses a valid command, unless it depends on what is not
    /// stored, or on the commands ahead of it.
    pub fn check_refused(&self, sent: &SentCommand, error: &Error) {
        use AdminCommand::{Admit, Kick, Quiz, Undo};
        let is_sure = sent.was_valid
            && self.state.is_valid(&sent.command)
            && !matches!(sent.command, Admit(_) | Kick(_) | Quiz(_) | Undo);
        assert!(!is_sure || error.kind() == ErrorKind::Failed, "{sent:?} was refused: {error}");
    }

    pub fn restarted(&mut self, saved: &StoredState, now: Now) {
        if let Some(finish) = self.finish {
            self.state.conditions.ending = Ending::At(now.to_moment(finish));
        }
        let banned = saved.players.iter().filter(|player| player.ban.is_some());
        let loaded = State {
            size: saved.board.size,
            cooldown: saved.board.settings.pace.cooldown,
            conditions: saved.board.conditions.clone(),
            template: saved.template.clone(),
            players: saved.players.iter().map(|player| player.name.to_string()).collect(),
            banned: banned.map(|player| player.name.to_string()).collect(),
            players_per_address: saved.players_per_address,
            ..self.state.clone()
        };
        assert_eq!(loaded, self.state);
    }
}
