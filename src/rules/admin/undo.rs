//! Deciding how much of a command can still be taken back.
//!
//! Each change of its inverse is applied, unless somebody has since decided about the same thing. If
//! that leaves nothing, or if a change would destroy something, the undo is refused.

use std::collections::BTreeMap;

use super::decision::{Decided, Decision};
use super::{
    Change, Command, CommandLog, Effect, Finish, Split, State, Subject, Team, areas, rounds, teams,
};
use crate::model::text::{self, count};
use crate::model::{Area, Conditions, DeviceId, Name, Now, PlayerId, Size, Turns, WallTime};
use crate::rules::devices::Revoker;
use crate::rules::history::Repaint;
use crate::rules::players::Membership;

/// A report that is quoted in another leaves room for the rest of that.
const QUOTED_COLUMNS: usize = 90;

type Checked = Result<(), String>;

pub fn take_back(
    number: Option<u32>,
    moderator: Option<PlayerId>,
    state: &State,
    log: &CommandLog,
    now: Now,
) -> Decided {
    let command = match number {
        Some(number) => log.get(number).ok_or_else(|| {
            format!("there is no command {number}; `termplace history --orders` lists them")
        })?,
        None => log.latest_before(log.next_number(), moderator).ok_or(
            "you have no command left to take back; `undo N` takes back the one with that number",
        )?,
    };
    let undone = check_undoable(command, moderator, state, log)
        .and_then(|()| Undo::new(command, state, log, now).decide());
    undone.map_err(|why| {
        let earlier = log.latest_before(command.number, moderator).filter(|_| number.is_none());
        let advice = earlier.map(|it| {
            format!("; `undo {}` takes back the one before it, {}", it.number, quote(it))
        });
        format!("cannot take back {}: {why}{}", describe(command), advice.unwrap_or_default())
    })
}

fn describe(command: &Command) -> String {
    format!("command {}, {}", command.number, quote(command))
}

fn quote(Command { report, .. }: &Command) -> String {
    let start = text::clean(report, QUOTED_COLUMNS);
    format!("\"{start}{}\"", if start.len() < report.len() { "…" } else { "" })
}

fn check_undoable(
    command: &Command,
    moderator: Option<PlayerId>,
    state: &State,
    log: &CommandLog,
) -> Checked {
    let is_in_result = || {
        let has_ended = log.decisions_after(command).any(|it| it.repaint == Some(Repaint::Clear));
        let would_show = command.repaint.is_some()
            || command.inverse().iter().any(|it| matches!(it, Change::Ban(..)));
        would_show && (has_ended || state.result > Some(command.number))
    };
    Err(match (&command.effect, command.undone_by) {
        _ if moderator.is_some() && command.moderator != moderator => {
            "a moderator takes back only their own commands".to_owned()
        }
        (_, Some(undo)) => format!("command {undo} has done that already"),
        (Effect::Confirmed(_), _) => "it changed nothing".to_owned(),
        (Effect::Repeated { number, .. }, _) => format!("it only repeated command {number}"),
        (Effect::Undid(_), _) => "it is an undo itself, so give the first command again".to_owned(),
        (Effect::Final, _) => {
            "a quiz never goes back, and one that was called off cannot go on".to_owned()
        }
        (Effect::Unknown, _) => "termplace 0.1 did not record what it replaced".to_owned(),
        (Effect::Automatic, _) => {
            "the countdown ran out, and `resume` reopens the canvas".to_owned()
        }
        _ if moderator.is_some() && is_in_result() => {
            "its round has a result now, which only the host can change".to_owned()
        }
        (Effect::Changed(_), _) => return Ok(()),
    })
}

struct Undo<'a> {
    command: &'a Command,
    state: &'a State,
    later: Vec<&'a Command>,
    /// Who has decided each subject since, in a few words.
    decided: BTreeMap<Subject, String>,
    now: Now,
    changes: Vec<Change>,
    /// With the protection as those changes leave it.
    conditions: Conditions,
    /// Who has decided about a part that is therefore left as it is.
    overruled_by: Option<String>,
    remark: Option<String>,
}

impl<'a> Undo<'a> {
    fn new(command: &'a Command, state: &'a State, log: &'a CommandLog, now: Now) -> Self {
        let later = Vec::from_iter(log.decisions_after(command));
        let mut decided = BTreeMap::new();
        for (subject, _) in log.flags.iter().filter(|&&(_, after)| after >= command.number) {
            decided.insert(subject.clone(), "a flag of `serve`".to_owned());
        }
        for later in &later {
            let (subjects, who) = (later.inverse().iter().flat_map(Change::subjects), who(later));
            decided.extend(subjects.map(|subject| (subject, who.clone())));
        }
        let (changes, overruled_by, remark) = Default::default();
        Self {
            command,
            state,
            later,
            decided,
            now,
            changes,
            conditions: state.board.conditions.clone(),
            overruled_by,
            remark,
        }
    }

    fn decide(mut self) -> Decided {
        let repaint = self.command.repaint.map(|it| self.check_repaint(it)).transpose()?;
        for change in self.command.inverse() {
            self.add(change.clone())?;
        }
        let remark = match self.overruled_by {
            Some(who) if self.changes.is_empty() && repaint.is_none() => {
                return Err(overruled(&who));
            }
            Some(who) => Some(format!("what {who} has decided since stays")),
            None => self.remark,
        };
        let (summary, undoes) =
            (format!("took back {}", describe(self.command)), Some(self.command.number));
        Ok(Decision { changes: self.changes, repaint, summary, remark, undoes })
    }

    /// The search leaves alone what later fills and restores cover, so only the whole is checked here.
    fn check_repaint(&self, repaint: Repaint) -> Result<Repaint, String> {
        let is_in_the_way = |later: &&&Command| match (repaint, later.repaint) {
            (Repaint::Rollback { .. }, _) | (_, None | Some(Repaint::Rollback { .. })) => false,
            (_, Some(later)) => match (repaint.area(), later.area()) {
                (Some(own), Some(theirs)) => own.overlap(theirs) == Some(own),
                _ => true,
            },
        };
        match self.later.iter().rfind(is_in_the_way) {
            Some(later) => Err(overruled(&who(later))),
            None => Ok(Repaint::Undo(self.command.number)),
        }
    }

    fn add(&mut self, change: Change) -> Checked {
        let State { board, players, .. } = self.state;
        match &change {
            Change::Assign(membership, ids) => return self.assign(membership.clone(), ids),
            Change::Protect(area, earlier) => return self.protect(*area, earlier),
            Change::AddTeam(team) => return self.add_team(team),
            Change::Split(split) => return self.split(split),
            Change::ResumeRound { .. } => self.check_round_is_unused()?,
            _ if change.subjects().iter().any(|it| self.is_decided(it)) => return Ok(()),
            Change::Rename(id, name) if players.by_name(name).is_some_and(|other| other != *id) => {
                return Err(format!("somebody else has the name {name} now"));
            }
            Change::Ban(id, ban) => {
                let state = if ban.is_some() { "banned" } else { "no longer banned" };
                self.remark = Some(format!("{} is {state}", players.get(*id).name));
            }
            Change::Revoked(id, Some(Revoker::Undo)) => {
                self.revoke_offspring(self.state.player_of(*id), vec![*id])
            }
            Change::RemoveTeam(team) => self.check_team_is_unused(team)?,
            Change::Template(team, template) => {
                team.iter().try_for_each(|team| board.find_team(team).map(drop))?;
                template.iter().try_for_each(|it| areas::check_template(board, it).map(drop))?;
            }
            Change::Size(size) => self.check_shrinking(*size)?,
            Change::Finish(finish) => self.check_finish(*finish)?,
            Change::Cooldown(cooldown) => {
                self.changes.extend(rounds::set_cooldown(self.state, *cooldown, self.now)?.changes);
                return Ok(());
            }
            Change::Points(id, _) => {
                self.require_undecided(&Subject::Round)?;
                let turns = players.get(*id).account.turns;
                self.changes.push(Change::Turns(
                    *id,
                    Turns { bonus: turns.bonus.saturating_sub(1), ..turns },
                ));
            }
            _ => {}
        }
        self.changes.push(change);
        Ok(())
    }

    /// Whoever stops being a player must not stay one by a device that they have added meanwhile.
    fn revoke_offspring(&mut self, player: PlayerId, givers: Vec<DeviceId>) {
        let offspring = self.state.offspring(player, givers).into_iter();
        self.changes.extend(offspring.map(|id| Change::Revoked(id, Some(Revoker::Host))));
    }

    /// Also notes that this part stays.
    fn is_decided(&mut self, subject: &Subject) -> bool {
        let who = self.decided.get(subject);
        self.overruled_by = self.overruled_by.take().or_else(|| who.cloned());
        who.is_some()
    }

    fn require_undecided(&self, subject: &Subject) -> Checked {
        self.decided.get(subject).map_or(Ok(()), |who| Err(overruled(who)))
    }

    /// A team that a player has picked since is a decision too.
    fn is_free_to_move(&mut self, id: PlayerId) -> bool {
        let player = self.state.players.get(id);
        if player.membership.as_ref().is_some_and(|it| it.picked_at.is_some()) {
            self.overruled_by.get_or_insert_with(|| player.name.to_string());
            return false;
        }
        !self.is_decided(&Subject::Membership(id))
    }

    fn assign(&mut self, membership: Option<Membership>, ids: &[PlayerId]) -> Checked {
        let membership = membership.filter(|it| self.state.board.teams.contains(&it.team));
        let ids = Vec::from_iter(ids.iter().copied().filter(|&id| self.is_free_to_move(id)));
        self.changes.extend((!ids.is_empty()).then_some(Change::Assign(membership, ids)));
        Ok(())
    }

    fn add_team(&mut self, team: &Team) -> Checked {
        let board = &self.state.board;
        self.require_undecided(&Subject::Team(team.name.clone()))?;
        if let Ok(namesake) = board.find_team(&team.name) {
            return Err(format!("there is a team {namesake} again"));
        }
        teams::check_room(board)?;
        team.template.iter().try_for_each(|it| areas::check_template(board, it).map(drop))?;
        let mut team = Team { index: team.index.min(board.teams.len()), ..team.clone() };
        team.members.retain(|&(id, _)| self.is_free_to_move(id));
        self.changes.push(Change::AddTeam(team));
        Ok(())
    }

    fn check_team_is_unused(&self, team: &Name) -> Checked {
        self.require_undecided(&Subject::Template(Some(team.clone())))?;
        match teams::members(self.state, team) {
            0 => Ok(()),
            members => Err(format!(
                "it has {} now; `team remove` removes it all the same",
                count(members, "member")
            )),
        }
    }

    fn protect(&mut self, area: Area, earlier: &[Area]) -> Checked {
        let mut pieces = vec![area];
        for later in &self.later {
            for change in later.inverse() {
                if let Change::Protect(theirs, _) = *change
                    && theirs.overlap(area).is_some()
                {
                    pieces = pieces.iter().flat_map(|piece| piece.without(theirs)).collect();
                    self.overruled_by = Some(who(later));
                }
            }
        }
        for &piece in &pieces {
            let parts = Vec::from_iter(earlier.iter().filter_map(|it| it.overlap(piece)));
            parts.iter().try_for_each(|&part| areas::check_area(&self.state.board, part))?;
            self.conditions.set_protection(piece, &parts);
        }
        if !pieces.is_empty() {
            self.changes.push(areas::set_protection(area, self.conditions.clone(), earlier)?);
        }
        Ok(())
    }

    /// Neither of the two gains a turn: if they have placed as one, both keep that lock.
    fn split(&mut self, split: &Split) -> Checked {
        let (State { board, players, .. }, now) = (self.state, self.now);
        self.require_undecided(&Subject::Identity(split.into))?;
        let (from, into, pace) =
            (players.get(split.from), players.get(split.into), board.settings.pace);
        if from.merged_into != Some(split.into) {
            return Err("the two are not merged".to_owned());
        }
        if into.ban.is_some() {
            return Err(format!("{} is banned, and has to be unbanned first", into.name));
        }
        let shared = into.account.turns.at(now.moment, pace);
        let (mut theirs, mut ours) = (shared, shared);
        if into.account.placed == split.placed {
            let next_at = now.to_moment(split.next_turn).min(now.moment + pace.cooldown);
            (theirs, ours) =
                (from.account.turns, Turns { banked: split.banked, next_at, bonus: 0 });
        }
        theirs.bonus = from.account.turns.bonus.min(shared.bonus);
        ours.bonus = shared.bonus - theirs.bonus;
        let owners = split.followers.iter().chain([&split.from]);
        let leaving =
            owners.flat_map(|&id| self.state.devices.owned_by(id)).map(|device| device.id);
        self.revoke_offspring(split.into, leaving.collect());
        let name = players.free_name(&from.name);
        self.remark =
            (name != from.name).then(|| format!("{} is taken, so they are now {name}", from.name));
        self.changes.extend([
            Change::Rename(split.from, name),
            Change::Split(split.clone()),
            Change::Turns(split.from, theirs),
            Change::Turns(split.into, ours),
            Change::Receipts(split.from, into.account.receipts.clone()),
        ]);
        Ok(())
    }

    fn check_round_is_unused(&mut self) -> Checked {
        let round = self.state.board.round;
        self.require_undecided(&Subject::Finish)?;
        if !self.state.players.round_counts().is_empty() {
            return Err(format!("people have played in round {round}, and that would be lost"));
        }
        self.remark = Some(format!("it is round {} again", round.saturating_sub(1)));
        Ok(())
    }

    fn check_shrinking(&self, size: Size) -> Checked {
        let State { board, templates, farthest_painted, .. } = self.state;
        let mut areas =
            templates.values().map(|it| it.area()).chain(board.conditions.protected.clone());
        if !size.contains(*farthest_painted) {
            Err("the new part has been painted on".to_owned())
        } else if !areas.all(|area| area.fits(size)) {
            Err("a template or a protected area reaches into the new part".to_owned())
        } else {
            Ok(())
        }
    }

    fn check_finish(&mut self, finish: Finish) -> Checked {
        self.remark = match (finish, self.state.result) {
            (Finish::Over { .. }, None) => Some("the round is finished again".to_owned()),
            (Finish::None | Finish::At(_), Some(_)) => Some("the canvas is open again".to_owned()),
            _ => None,
        };
        let has_passed = |end: WallTime| end <= self.now.wall;
        Err(match finish {
            Finish::Over { placed, .. } if placed != self.state.players.placed() => {
                "people have played since; `finish-in 0` finishes the round with their pixels"
            }
            Finish::At(end) if has_passed(end) && self.state.result.is_some() => {
                "the countdown before it has run out too; `resume` reopens the canvas"
            }
            _ => return Ok(()),
        }
        .to_owned())
    }
}

fn who(command: &Command) -> String {
    format!("command {}", command.number)
}

fn overruled(who: &str) -> String {
    format!("{who} has since decided about the same thing")
}
