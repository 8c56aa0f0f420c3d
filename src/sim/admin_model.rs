//! What each of the host's commands should do, worked out naively and apart from the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::people_model::{People, handle};
use super::setting::PLAYERS_PER_ADDRESS;
use super::undo_model::{Facts, UndoModel};
use crate::error::{Error, ErrorKind};
use crate::model::{
    AdminCommand, AdminResult, Area, Board, Conditions, Ending, Moment, Name, Now, PlayerId,
    Position, Size, Template, WallTime,
};
use crate::rules::{AdminPlan, Change, Effect, Finish, Repaint, StoredState};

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
    /// Each with the number of the command after which the ban shows in results.
    pub banned: BTreeMap<String, u32>,
    players_per_address: u32,
    /// While the round is finished, the number of the command that finished it.
    pub result: Option<u32>,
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
    undos: UndoModel,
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
            true => !self.banned.contains_key(player),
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
            C::Rollback { name, area: Some(area), .. } => {
                self.id(name).is_some() && self.is_valid(&C::Protect(*area))
            }
            C::Kick(name)
            | C::Ban { name, .. }
            | C::Unban(name)
            | C::Rollback { name, .. }
            | C::Rename { name, .. }
            | C::Moderator { name, .. }
            | C::Accept { name, .. } => self.id(name).is_some(),
            C::Restore { area, .. }
            | C::Rewind { area, .. }
            | C::Fill { area, .. }
            | C::Protect(area)
            | C::Unprotect(area) => area.positions().all(|it| self.size.contains(it)),
            C::Template(Some(template)) => self.is_valid(&C::Protect(template.area())),
            C::Merge { from, into } => {
                let may_merge =
                    |name| self.id(name).is_some() && !self.banned.contains_key(&handle(name));
                from != into && may_merge(from) && may_merge(into)
            }
            C::RemoveTeam(team) => self.people.teams.contains(team),
            C::Assign { name, team } => self.id(name).is_some() && self.people.teams.contains(team),
            C::Deal | C::Shuffle { .. } => !self.people.teams.is_empty(),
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
            AdminCommand::NewRound => Some(Repaint::Clear),
            AdminCommand::Restore { area, to } => Some(Repaint::Restore { area, to }),
            AdminCommand::Rewind { area, by } => Some(Repaint::Restore { area, to: now.wall - by }),
            AdminCommand::Fill { area, color } => Some(Repaint::Fill { area, color }),
            _ => None,
        }
    }

    fn expected_after(&self, sent: &SentCommand, plan: &AdminPlan, after: &People) -> Self {
        let (mut next, now) = (self.clone(), plan.at.moment);
        let unbanned = Vec::from_iter(self.unmerged().filter(|it| !self.banned.contains_key(*it)));
        next.people.expect(&sent.command, &unbanned, after);
        let conditions = &mut next.conditions;
        match &sent.command {
            AdminCommand::Ban { name, .. } if plan.moderator.is_none() => {
                _ = next.banned.insert(handle(name), 0)
            }
            AdminCommand::Ban { name, .. } => {
                _ = next.banned.entry(handle(name)).or_insert(plan.number)
            }
            AdminCommand::Unban(name) => _ = next.banned.remove(&handle(name)),
            AdminCommand::Title(title) => next.title.clone_from(title),
            AdminCommand::NewRound => {
                (conditions.paused, conditions.ending, next.round) =
                    (false, Ending::None, self.round + 1)
            }
            AdminCommand::PlayersPerAddress(most) => next.players_per_address = *most,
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
            AdminCommand::FinishIn(Duration::ZERO) => {
                (conditions.ending, next.result) = (Ending::Over, self.result.or(Some(plan.number)))
            }
            AdminCommand::FinishIn(length) => conditions.ending = Ending::At(now + *length),
            AdminCommand::Template(template) => next.template.clone_from(template),
            _ => {}
        }
        next.conditions.ending = next.conditions.ending.following(next.conditions.paused, now);
        next.result = next.result.filter(|_| next.conditions.ending == Ending::Over);
        next
    }

    /// The same state, however protection is cut into rectangles.
    pub fn normalized(mut self) -> Self {
        self.conditions.protected = single_pixels(&self.conditions.protected);
        self
    }

    fn facts(&self) -> Facts {
        let Conditions { paused, ending, doors_closed, banner, protected } = &self.conditions;
        let ending = if matches!(ending, Ending::At(_) | Ending::Held(_)) {
            "soon".to_owned()
        } else {
            format!("{:?}", self.result)
        };
        let mut facts = Facts::from(
            [
                ("size", self.size.to_string()),
                ("cooldown", format!("{:?}", self.cooldown)),
                ("template", format!("{:?}", self.template)),
                ("title", self.title.clone()),
                ("round", self.round.to_string()),
                ("limit", self.players_per_address.to_string()),
                ("paused", paused.to_string()),
                ("doors", doors_closed.to_string()),
                ("message", banner.clone()),
                ("ending", ending),
            ]
            .map(|(key, value)| (key.to_owned(), value)),
        );
        facts.extend(
            single_pixels(protected).iter().map(|it| (format!("protected {it}"), String::new())),
        );
        facts.extend(
            self.banned.iter().map(|(player, since)| (format!("ban {player}"), since.to_string())),
        );
        self.people.add_facts(&mut facts);
        facts
    }
}

fn single_pixels(areas: &[Area]) -> Vec<Area> {
    let positions: BTreeSet<Position> = areas.iter().flat_map(|area| area.positions()).collect();
    positions.into_iter().map(|position| Area::spanning(position, position)).collect()
}

impl AdminModel {
    pub fn new(size: Size, cooldown: Duration) -> Self {
        let (conditions, template, title, players, people, banned, result) = Default::default();
        let players_per_address = PLAYERS_PER_ADDRESS;
        let state = State {
            size,
            cooldown,
            conditions,
            template,
            title,
            round: 1,
            players,
            people,
            banned,
            players_per_address,
            result,
        };
        let (executions, finish, people_changes, undos) = Default::default();
        Self { state, executions, finish, people_changes, undos }
    }

    pub fn executed_count(&self) -> usize {
        self.executions.len()
    }

    pub fn sent(&self, command: AdminCommand, newcomer: Option<String>) -> SentCommand {
        let (was_valid, people_changes) = (self.state.is_valid(&command), self.people_changes);
        SentCommand { command, newcomer, was_valid, people_changes }
    }

    pub fn executed(&mut self, plan: &AdminPlan, result: &AdminResult) {
        let before = self.state.clone();
        plan.changes.iter().for_each(|change| self.apply(change, plan.at));
        let (state, effect) = (&self.state, plan.to_command(result.at, result.pixels).effect);
        let has_run_out = before.conditions.is_over(plan.at.moment);
        assert_eq!(
            effect == Effect::Automatic,
            has_run_out && before.result.is_none(),
            "{plan:?} at the end of a countdown"
        );
        let is_undo = matches!(effect, Effect::Undid(_));
        self.people_changes +=
            u32::from(state.people != before.people || state.banned != before.banned || is_undo);
        self.undos.executed(plan, result, before.facts(), &state.facts());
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
                C::Kick(name) | C::Rollback { name, .. } | C::Rename { name, .. } => {
                    handle(name) == player || !moderators.contains(&handle(name))
                }
                other => matches!(other, C::Admit(_) | C::Protect(_) | C::Undo(_)),
            };
            assert!(is_allowed && moderators.contains(&player), "{player} was obeyed: {sent:?}");
            assert_eq!(moderator.map(|it| before.people.resolve(it)), Some(player));
        }
        if let C::Undo(named) = sent.command {
            return self.undos.check_target(result.number, named);
        }
        assert!(before.is_valid(&sent.command), "{sent:?} was not refused");
        assert_eq!(plan.repaint, before.expected_repaint(&sent.command, plan.at), "{sent:?}");
        let expected = before.expected_after(sent, plan, &after.people);
        assert_eq!(after.clone().normalized(), expected.normalized(), "{sent:?}");
        match &sent.command {
            AdminCommand::Kick(name) => {
                assert_eq!(plan.changes, Vec::from_iter(before.id(name).map(Change::Kick)));
            }
            AdminCommand::Quiz(config) => assert_eq!(
                plan.changes,
                [config.clone().map_or(Change::StopQuiz, Change::StartQuiz)]
            ),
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
                Accept { .. } | Merge { .. } | Admit(_) | Kick(_) | NewRound | Quiz(_) | Undo(_)
            );
        assert!(!is_sure || error.kind() == ErrorKind::Failed, "{sent:?} was refused: {error}");
    }

    pub fn restarted(&mut self, saved: &StoredState, now: Now) {
        if let Some(finish) = self.finish {
            self.state.conditions.ending = Ending::At(now.to_moment(finish));
        }
        let players = &self.state.players;
        assert_eq!(saved.players.len(), players.len());
        let banned = players.iter().zip(&saved.players);
        let loaded = State {
            size: saved.board.size,
            cooldown: saved.board.settings.pace.cooldown,
            conditions: saved.board.conditions.clone(),
            template: saved.templates.get(&None).cloned(),
            title: saved.board.settings.title.clone(),
            round: saved.board.round,
            people: People::stored(saved, players),
            banned: banned
                .filter_map(|(handle, player)| Some((handle.clone(), player.ban.as_ref()?.since)))
                .collect(),
            result: saved.result,
            players_per_address: saved.players_per_address.unwrap_or(PLAYERS_PER_ADDRESS),
            ..self.state.clone()
        };
        assert_eq!(loaded, self.state);
    }

    fn apply(&mut self, change: &Change, now: Now) {
        let state = &mut self.state;
        match change.clone() {
            Change::Ban(id, Some(ban)) => {
                _ = state.banned.insert(state.name(id).to_owned(), ban.since)
            }
            Change::Ban(id, None) => _ = state.banned.remove(&state.players[id.index()]),
            Change::Admit(player, _) => state.players.push(player.name.to_string()),
            Change::Protect(_, all) => state.conditions.protected = all,
            Change::Paused(paused) => state.conditions.paused = paused,
            Change::DoorsClosed(closed) => state.conditions.doors_closed = closed,
            Change::Banner(banner) => state.conditions.banner = banner,
            Change::Cooldown(cooldown) => state.cooldown = cooldown,
            Change::PlayersPerAddress(most) => state.players_per_address = most,
            Change::Size(size) => state.size = size,
            Change::Template(None, template) => state.template = template,
            Change::Title(title) => state.title = title,
            Change::Finish(finish) | Change::Clock(finish) => {
                (state.conditions.ending, state.result, self.finish) = match finish {
                    Finish::None => (Ending::None, None, None),
                    Finish::At(end) => (Ending::At(now.to_moment(end)), None, Some(end)),
                    Finish::Held(left) => (Ending::Held(left), None, None),
                    Finish::Over { result, .. } => (Ending::Over, Some(result), None),
                }
            }
            Change::StartRound => {
                state.round += 1;
                self.apply(&Change::Finish(Finish::None), now);
            }
            Change::ResumeRound { finish, .. } => {
                state.round -= 1;
                self.apply(&Change::Finish(finish), now);
            }
            other => state.people.executed(&other, &state.players),
        }
    }
}
