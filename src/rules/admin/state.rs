//! All that admin commands change: what each change does to it, and what takes the change back.

use std::collections::BTreeMap;

use super::change::{Change, Finish, Split, Team};
use crate::model::{
    Agenda, Board, Cause, DeviceId, DeviceKind, Ending, InviteKey, Name, Now, PlayerId, Position,
    Refusal, Scoring, Template, Templates, limits,
};
use crate::rules::admission::Admission;
use crate::rules::devices::{Device, Devices, Revoker};
use crate::rules::link_codes::LinkCodes;
use crate::rules::players::{Ban, Membership, Players};
use crate::rules::waiting::Waiting;

pub struct State {
    pub board: Board,
    pub players: Players,
    pub devices: Devices,
    pub admission: Admission,
    pub invite_key: InviteKey,
    pub link_codes: LinkCodes,
    pub templates: Templates,
    pub scoring: Scoring,
    pub agenda: Agenda,
    /// While the round is finished, the number of the command that stored its result.
    pub result: Option<u32>,
    /// No pixel has ever been painted to the right of this or below it.
    pub farthest_painted: Position,
}

impl State {
    /// The changes that would take `change` back, if command `number` made it now. `None` if nothing can.
    pub fn inverse(&self, change: &Change, number: u32, now: Now) -> Option<Vec<Change>> {
        let Self { board, players, .. } = self;
        let inverse = match change {
            Change::Ban(id, _) => Change::Ban(*id, players.get(*id).ban.clone()),
            Change::Rename(id, _) => Change::Rename(*id, players.get(*id).name.clone()),
            Change::Moderator(id, _) => Change::Moderator(*id, players.get(*id).is_moderator),
            Change::Link(device) => Change::Revoked(device.id, Some(Revoker::Undo)),
            Change::Revoked(id, _) => Change::Revoked(*id, self.devices.get(*id).revoked),
            // Nobody stops being a player, so the way to put one out again is a ban.
            Change::Admit(_, device) => {
                Change::Ban(device.owner, Some(Ban { addresses: Vec::new(), since: number }))
            }
            &Change::Merge { from, into } => {
                let account = &players.get(into).account;
                let turns = account.turns.at(now.moment, board.settings.pace);
                Change::Split(Split {
                    from,
                    into,
                    followers: players.followers(from).collect(),
                    banked: turns.banked,
                    next_turn: now.to_wall(turns.next_at),
                    placed: account.placed,
                })
            }
            Change::Assign(_, ids) => {
                let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
                for &id in ids {
                    groups.entry(players.get(id).membership.clone()).or_default().push(id);
                }
                return Some(
                    groups.into_iter().map(|(old, ids)| Change::Assign(old, ids)).collect(),
                );
            }
            Change::AddTeam(team) => Change::RemoveTeam(team.name.clone()),
            Change::RemoveTeam(name) => Change::AddTeam(self.team(name)),
            Change::Template(team, _) => {
                Change::Template(team.clone(), self.templates.get(team).cloned())
            }
            Change::Protect(area, _) => Change::Protect(*area, board.conditions.protected.clone()),
            Change::Scoring(_) => Change::Scoring(self.scoring),
            Change::TeamColors(_) => Change::TeamColors(board.team_colors.clone()),
            // An undo must not make the next start repeat the whole plan.
            Change::Agenda(new) => {
                Change::Agenda(Agenda { applied: new.applied.clone(), ..self.agenda.clone() })
            }
            Change::Size(_) => Change::Size(board.size),
            Change::Invitation(_) => Change::Invitation(self.invite_key),
            Change::Title(_) => Change::Title(board.settings.title.clone()),
            Change::Banner(_) => Change::Banner(board.conditions.banner.clone()),
            Change::Paused(_) => Change::Paused(board.conditions.paused),
            Change::DoorsClosed(_) => Change::DoorsClosed(board.conditions.doors_closed),
            Change::Cooldown(_) => Change::Cooldown(board.settings.pace.cooldown),
            Change::PlayersPerAddress(_) => {
                Change::PlayersPerAddress(self.admission.players_per_address)
            }
            Change::Finish(_) => Change::Finish(self.finish(now)),
            Change::StartRound => {
                Change::ResumeRound { finish: self.finish(now), counts: players.round_counts() }
            }
            Change::Points(id, points) => Change::Points(*id, -points),
            Change::Accept(answers, is_accepted) => Change::Accept(answers.clone(), !is_accepted),
            Change::StartQuiz(_) => Change::StopQuiz,
            // A kick is over at once, a claim can be made again, and the others follow again from what takes their cause back.
            Change::Kick(_)
            | Change::Settle(_)
            | Change::Turns(..)
            | Change::Receipts(..)
            | Change::Clock(_) => {
                return Some(Vec::new());
            }
            // A quiz never goes back, and only an undo makes the other two.
            Change::StopQuiz
            | Change::QuizStep(_)
            | Change::Split(_)
            | Change::ResumeRound { .. } => return None,
        };
        Some(vec![inverse])
    }

    pub fn apply(&mut self, change: &Change, now: Now) {
        let Self { board, players, .. } = self;
        match change.clone() {
            Change::Ban(id, ban) => players.set_ban(id, ban),
            Change::Rename(id, name) => players.rename(id, name),
            Change::Moderator(id, is_moderator) => players.set_moderator(id, is_moderator),
            Change::Admit(player, device) => {
                players.push(*player);
                self.add_device(device);
            }
            Change::Link(device) => self.add_device(device),
            Change::Settle(token) => _ = self.admission.claims.remove(token),
            Change::Revoked(id, revoked) => self.devices.get_mut(id).revoked = revoked,
            Change::Merge { from, into } => players.merge(from, into),
            Change::Split(split) => players.split(split.from, &split.followers),
            Change::Assign(membership, ids) => {
                for id in ids {
                    players.replace_membership(id, membership.clone());
                }
            }
            Change::AddTeam(Team { name, index, members, template }) => {
                board.teams.insert(index, name.clone());
                for (id, picked_at) in members {
                    players
                        .replace_membership(id, Some(Membership { team: name.clone(), picked_at }));
                }
                self.set_template(Some(name), template);
            }
            Change::RemoveTeam(name) => {
                board.teams.retain(|other| *other != name);
                players.disband(&name);
                self.set_template(Some(name), None);
            }
            Change::Template(team, template) => self.set_template(team, template),
            Change::Protect(_, all) => board.conditions.protected = all,
            Change::Scoring(scoring) => self.scoring = scoring,
            Change::TeamColors(colors) => board.team_colors = colors,
            Change::Agenda(agenda) => self.agenda = agenda,
            Change::Size(size) => board.size = size,
            Change::Invitation(key) => self.invite_key = key,
            Change::Title(title) => board.settings.title = title,
            Change::Banner(banner) => board.conditions.banner = banner,
            Change::Paused(paused) => board.conditions.paused = paused,
            Change::DoorsClosed(closed) => board.conditions.doors_closed = closed,
            Change::Cooldown(cooldown) => board.settings.pace.cooldown = cooldown,
            Change::PlayersPerAddress(most) => self.admission.players_per_address = most,
            Change::Finish(finish) | Change::Clock(finish) => self.set_finish(finish, now),
            Change::StartRound => {
                board.round += 1;
                players.start_round();
                self.set_finish(Finish::None, now);
            }
            Change::ResumeRound { finish, counts } => {
                board.round = board.round.saturating_sub(1).max(1);
                players.resume_round(&counts);
                self.set_finish(finish, now);
            }
            Change::Points(id, points) => players.add_points(id, points),
            Change::Turns(id, turns) => players.set_turns(id, turns),
            Change::Receipts(id, receipts) => players.set_receipts(id, receipts),
            Change::Kick(_)
            | Change::Accept(..)
            | Change::StartQuiz(_)
            | Change::QuizStep(_)
            | Change::StopQuiz => {}
        }
    }

    pub fn player_of(&self, device: DeviceId) -> PlayerId {
        self.players.resolve(self.devices.get(device).owner)
    }

    /// A device's player, unless the device is revoked or the player is banned.
    pub fn check_device(&self, id: DeviceId) -> Result<PlayerId, Refusal> {
        self.devices.get(id).check_live()?;
        let player = self.player_of(id);
        match self.players.get(player).ban {
            Some(_) => Err(Cause::Banned.refusal("the host has banned you from this canvas")),
            None => Ok(player),
        }
    }

    /// With the revoked ones, and with those of whoever has been merged into the player.
    pub fn devices_of(&self, player: PlayerId) -> impl Iterator<Item = &Device> {
        self.players.followers(player).chain([player]).flat_map(|id| self.devices.owned_by(id))
    }

    /// The devices of a player's that some others have added, directly or in turn, and that are not revoked.
    pub fn offspring(&self, player: PlayerId, mut givers: Vec<DeviceId>) -> Vec<DeviceId> {
        let (mut devices, count) = (Vec::from_iter(self.devices_of(player)), givers.len());
        devices.sort_by_key(|device| device.id);
        for device in devices {
            if device.giver.is_some_and(|it| givers.contains(&it)) && !givers.contains(&device.id) {
                givers.push(device.id);
            }
        }
        givers.drain(count..).filter(|&id| self.devices.get(id).revoked.is_none()).collect()
    }

    pub fn find_device(&self, player: PlayerId, id: DeviceId) -> Result<&Device, String> {
        let found = self.devices_of(player).find(|device| device.id == id);
        found.ok_or_else(|| format!("{} has no device {id}", self.players.get(player).name))
    }

    /// A token that has leaked must not make others that outlive it. So a bot manages a player only if
    /// that player has nothing but bots.
    pub fn check_may_manage(&self, id: DeviceId) -> Result<(), Refusal> {
        let is_bot = |device: &Device| device.kind == DeviceKind::Bot;
        if is_bot(self.devices.get(id)) && !self.devices_of(self.player_of(id)).all(is_bot) {
            return Err(Refusal::other(
                "a bot's token only plays; use another of the player's devices",
            ));
        }
        Ok(())
    }

    pub fn check_room_for_device(&self, player: PlayerId) -> Result<(), Refusal> {
        let (name, most) = (&self.players.get(player).name, limits::DEVICES_PER_PLAYER);
        if self.devices_of(player).count() >= most {
            return Err(Cause::TooManyDevices.refusal(format!(
                "{name} has had {most} devices, and only the host can add another"
            )));
        }
        Ok(())
    }

    /// The claims that are neither old nor settled, each with the player that it is to.
    pub fn open_claims(&self, now: Now) -> impl Iterator<Item = (&Waiting, PlayerId)> {
        self.admission.claims.iter().filter_map(move |claim| {
            let player = self.players.resolve(claim.claimed?);
            let is_settled =
                self.devices.by_token(claim.request.token).is_some_and(|it| match it.revoked {
                    None => self.player_of(it.id) == player,
                    Some(_) => it.kind != DeviceKind::SshKey,
                });
            let is_old = now.wall.since(claim.asked_at) >= limits::CLAIM_LIFE;
            (!is_settled && !is_old).then_some((claim, player))
        })
    }

    /// The other player that somebody plays as while their claim waits.
    pub fn stand_in(&self, claim: &Waiting) -> Option<PlayerId> {
        let device = self.devices.by_token(claim.request.token).filter(|it| it.revoked.is_none());
        device.map(|device| self.player_of(device.id))
    }

    pub fn finish(&self, now: Now) -> Finish {
        match (self.result, self.board.conditions.ending) {
            (Some(result), _) => Finish::Over { result, placed: self.players.placed() },
            (None, Ending::At(end)) => Finish::At(now.to_exact_wall(end)),
            (None, Ending::Held(left)) => Finish::Held(left),
            (None, _) => Finish::None,
        }
    }

    pub fn note_painted(&mut self, position: Position) {
        self.farthest_painted = self.farthest_painted.farthest(position);
    }

    /// A team as it is now.
    pub(super) fn team(&self, name: &Name) -> Team {
        let members = self.players.all().filter_map(|(id, player)| {
            Some((id, player.membership.as_ref().filter(|it| it.team == *name)?.picked_at))
        });
        Team {
            name: name.clone(),
            index: self.board.teams.iter().position(|team| team == name).unwrap_or_default(),
            members: members.collect(),
            template: self.templates.get(&Some(name.clone())).cloned(),
        }
    }

    fn add_device(&mut self, device: Device) {
        self.admission.newcomers.remove(device.token);
        self.devices.push(device);
    }

    fn set_finish(&mut self, finish: Finish, now: Now) {
        self.board.conditions.ending = finish.to_ending(now);
        self.result = if let Finish::Over { result, .. } = finish { Some(result) } else { None };
    }

    fn set_template(&mut self, team: Option<Name>, template: Option<Template>) {
        match template {
            Some(template) => self.templates.insert(team, template),
            None => self.templates.remove(&team),
        };
    }
}
