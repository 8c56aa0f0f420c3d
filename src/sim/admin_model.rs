//! What each of the host's commands should do, worked out naively and apart from the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::people_model::{People, handle};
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
    title: String,
    round: u32,
    /// Their handles, in the order of their ids.
    pub players: Vec<String>,
    pub people: People,
    pub banned: BTreeSet<String>,
    players_per_address: Option<u32>,
    /// The commands that an undo can take back, the latest last.
    undoable: Vec<(WallTime, Effect)>,
    /// The time of the command that banned each of `banned`.
    banned_at: BTreeMap<String, WallTime>,
}

/// What a command has done, apart from any ban.
#[derive(Clone, Debug, PartialEq)]
enum Effect {
    Painted,
    StartedRound,
    Banned,
    Admitted(String),
    RenamedFrom(Name),
    Protected(Vec<Area>),
}

/// A command that waits for its answer.
#[derive(Debug)]
pub struct SentCommand {
    pub command: AdminCommand,
    /// For `Admit`, whose code it carries.
    newcomer: Option<String>,
    was_valid: bool,
    people_changes: u32,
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
    /// How often a name, a role or a team has changed.
    people_changes: u32,
}

impl State {
    pub fn name(&self, id: PlayerId) -> &str {
        &self.players[id.0 as usize - 1]
    }

    pub fn unmerged(&self) -> impl Iterator<Item = &String> {
        self.players.iter().filter(|player| self.people.resolve(player) == **player)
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
            && (&board.settings.title, board.round, &board.teams)
                == (&self.title, self.round, &self.people.teams)
    }

    fn id(&self, name: &Name) -> Option<PlayerId> {
        let player = self.unmerged().find(|player| self.people.name(player) == *name)?;
        (1..).zip(&self.players).find(|(_, it)| *it == player).map(|(id, _)| PlayerId(id))
    }

    /// Whether the command's player is known, and its area or size suits the canvas.
    fn is_valid(&self, command: &AdminCommand) -> bool {
        use AdminCommand as C;
        match command {
            C::Undo => !self.undoable.is_empty(),
            C::Rollback { name, area: Some(area), .. } => {
                self.id(name).is_some() && self.is_valid(&C::Protect(*area))
            }
            C::Kick(name)
            | C::Ban { name, .. }
            | C::Unban(name)
            | C::Rollback { name, .. }
            | C::Rename { name, .. }
            | C::Moderator { name, .. }
            | C::Accept(name) => self.id(name).is_some(),
            C::Restore { area, .. }
            | C::Rewind { area, .. }
            | C::Fill { area, .. }
            | C::Protect(area)
            | C::Unprotect(area) => area.positions().all(|it| self.size.contains(it)),
            C::Template(Some(template)) => self.is_valid(&C::Protect(template.area())),
            C::Merge { from, into } => {
                let may_merge =
                    |name| self.id(name).is_some() && !self.banned.contains(&handle(name));
                from != into && may_merge(from) && may_merge(into)
            }
            C::RemoveTeam(team) => self.people.teams.contains(team),
            C::Assign { name, team } => self.id(name).is_some() && self.people.teams.contains(team),
            C::Shuffle { .. } => !self.people.teams.is_empty(),
            C::TeamTemplate { team, template } => {
                self.people.teams.contains(team) && self.is_valid(&C::Template(template.clone()))
            }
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
            AdminCommand::Undo => match self.undoable.last()? {
                &(since, Effect::Painted | Effect::StartedRound) => Some(Repaint::Undo { since }),
                _ => None,
            },
            AdminCommand::NewRound => {
                Some(Repaint::Restore { area: self.size.into(), to: WallTime::EARLIEST })
            }
            AdminCommand::Restore { area, to } => Some(Repaint::Restore { area, to }),
            AdminCommand::Rewind { area, by } => Some(Repaint::Restore { area, to: now.wall - by }),
            AdminCommand::Fill { area, color } => Some(Repaint::Fill { area, color }),
            _ => None,
        }
    }

    fn expected_after(&self, sent: &SentCommand, now: Moment, after: &People) -> Self {
        let mut next = self.clone();
        let unbanned = Vec::from_iter(self.unmerged().filter(|it| !self.banned.contains(*it)));
        next.people.expect(&sent.command, &unbanned, after);
        let conditions = &mut next.conditions;
        match &sent.command {
            AdminCommand::Ban { name, .. } => _ = next.banned.insert(handle(name)),
            AdminCommand::Unban(name) => _ = next.banned.remove(&handle(name)),
            AdminCommand::Undo => next.take_back_latest(),
            AdminCommand::Title(title) => next.title.clone_from(title),
            AdminCommand::NewRound => {
                (conditions.paused, conditions.ending, next.round) =
                    (false, Ending::None, self.round + 1)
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
            _ => {}
        }
        next
    }

    fn take_back_latest(&mut self) {
        let (at, effect) = self.undoable.pop().expect("an undo was valid");
        self.banned.retain(|name| self.banned_at.get(name) != Some(&at));
        let is_merged = |player: &str| self.people.resolve(player) != player;
        match effect {
            Effect::StartedRound => self.round -= 1,
            Effect::Admitted(player) if !is_merged(&player) => _ = self.banned.insert(player),
            Effect::RenamedFrom(name) if !is_merged(&handle(&name)) => {
                self.people.rename(&handle(&name), &name)
            }
            Effect::Protected(pixels) => {
                self.conditions.protected = single_pixels(&self.conditions.protected);
                self.conditions.protected.retain(|pixel| !pixels.contains(pixel));
            }
            _ => {}
        }
    }

    /// What a plan that has led here from `before` leaves for an undo.
    fn effect(&self, before: &Self, plan: &AdminPlan, result: &AdminResult) -> Option<Effect> {
        let has_banned = self.banned != before.banned;
        let mut protected = single_pixels(&self.conditions.protected);
        protected.retain(|pixel| !before.conditions.is_protected(pixel.corner));
        match &plan.change {
            Change::NewRound(_) => Some(Effect::StartedRound),
            _ if plan.repaint.is_some() => {
                let is_rollback = matches!(plan.repaint, Some(Repaint::Rollback { .. }));
                (result.pixels > 0 || has_banned || (is_rollback && self.round > 1))
                    .then_some(Effect::Painted)
            }
            _ if plan.moderator.is_none() => None,
            Change::Admit(id, _) => Some(Effect::Admitted(self.name(*id).to_owned())),
            Change::Rename(id, _) => Some(Effect::RenamedFrom(before.people.name(self.name(*id)))),
            _ if has_banned => Some(Effect::Banned),
            _ => (!protected.is_empty()).then_some(Effect::Protected(protected)),
        }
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
            title: String::new(),
            round: 1,
            players,
            people: People::default(),
            banned,
            players_per_address: None,
            undoable,
            banned_at,
        };
        Self { state, executions: BTreeMap::new(), finish: None, people_changes: 0 }
    }

    pub fn executed_count(&self) -> usize {
        self.executions.len()
    }

    pub fn sent(&self, command: AdminCommand, newcomer: Option<String>) -> SentCommand {
        let (was_valid, people_changes) = (self.state.is_valid(&command), self.people_changes);
        SentCommand { command, newcomer, was_valid, people_changes }
    }

    pub fn executed(&mut self, plan: &AdminPlan, result: &AdminResult) {
        let (before, state) = (self.state.clone(), &mut self.state);
        match &plan.change {
            Change::Ban(id, Some(_)) => _ = state.banned.insert(before.name(*id).to_owned()),
            Change::Ban(id, None) => _ = state.banned.remove(before.name(*id)),
            Change::Admit(_, player) => state.players.push(player.name.to_string()),
            Change::Conditions(conditions) | Change::NewRound(conditions) => {
                state.round += u32::from(matches!(plan.change, Change::NewRound(_)));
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
            Change::Title(title) => state.title.clone_from(title),
            Change::ResumeRound => state.round -= 1,
            other => state.people.executed(other, &before.players),
        }
        self.people_changes +=
            u32::from(state.people != before.people || state.banned != before.banned);
        state.banned_at.retain(|name, _| state.banned.contains(name));
        for name in &state.banned {
            state.banned_at.entry(name.clone()).or_insert(result.at);
        }
        if plan.is_undo {
            state.undoable.pop();
        } else if let Some(effect) = state.effect(&before, plan, result) {
            state.undoable.push((result.at, effect));
        }
        let execution = Execution { before, plan: plan.clone(), after: state.clone() };
        assert!(self.executions.insert(result.at, execution).is_none(), "{result:?} came twice");
    }

    /// A command whose sender is told that it was done is on disk, did what it says, and was theirs to give.
    pub fn check_done(&self, sent: &SentCommand, result: &AdminResult, moderator: Option<&str>) {
        use AdminCommand as C;
        let Execution { before, plan, after } = &self.executions[&result.at];
        assert_eq!(plan.moderator.is_some(), moderator.is_some(), "{sent:?}");
        if let Some(id) = plan.moderator {
            let (player, moderators) =
                (before.people.resolve(before.name(id)), &before.people.moderators);
            let is_allowed = match &sent.command {
                C::Ban { name, .. } => !moderators.contains(&handle(name)),
                other => matches!(
                    other,
                    C::Kick(_)
                        | C::Rollback { .. }
                        | C::Rename { .. }
                        | C::Admit(_)
                        | C::Protect(_)
                ),
            };
            assert!(is_allowed && moderators.contains(&player), "{player} was obeyed: {sent:?}");
            assert_eq!(moderator, Some(&*self.state.people.resolve(&player)));
        }
        assert_eq!(plan.is_undo, sent.command == C::Undo);
        assert!(before.is_valid(&sent.command), "{sent:?} was not refused");
        assert_eq!(plan.repaint, before.expected_repaint(&sent.command, plan.at), "{sent:?}");
        let expected = before.expected_after(sent, plan.at.moment, &after.people);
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
        use AdminCommand::{Accept, Admit, Kick, Merge, NewRound, Quiz, Undo};
        let is_sure = sent.was_valid
            && self.state.is_valid(&sent.command)
            && sent.people_changes == self.people_changes
            && !matches!(
                sent.command,
                Accept(_) | Merge { .. } | Admit(_) | Kick(_) | NewRound | Quiz(_) | Undo
            );
        assert!(!is_sure || error.kind() == ErrorKind::Failed, "{sent:?} was refused: {error}");
    }

    pub fn restarted(&mut self, saved: &StoredState, now: Now) {
        if let Some(finish) = self.finish {
            self.state.conditions.ending = Ending::At(now.to_moment(finish));
        }
        let players = &self.state.players;
        assert_eq!(saved.players.len(), players.len());
        let banned = players.iter().zip(&saved.players).filter(|(_, player)| player.ban.is_some());
        let loaded = State {
            size: saved.board.size,
            cooldown: saved.board.settings.pace.cooldown,
            conditions: saved.board.conditions.clone(),
            template: saved.template.clone(),
            title: saved.board.settings.title.clone(),
            round: saved.board.round,
            people: People::stored(saved, players),
            banned: banned.map(|(player, _)| player.clone()).collect(),
            players_per_address: saved.players_per_address,
            ..self.state.clone()
        };
        assert_eq!(loaded, self.state);
    }
}
