//! Everyone who has ever joined a canvas.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::model::{
    AddressGroup, Board, Cause, Moment, Name, PlayerId, Profile, Refusal, RequestId, Turns,
    WallTime, limits,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub name: Name,
    pub joined_at: WallTime,
    /// Where the player first joined from; `None` for the host's own machine, and once it is forgotten.
    pub address: Option<IpAddr>,
    pub account: Account,
    pub seen: LastSeen,
    pub ban: Option<Ban>,
    pub membership: Option<Membership>,
    pub is_moderator: bool,
    /// The player who has this one's devices and pixels now. That one has not been merged in turn.
    pub merged_into: Option<PlayerId>,
    /// Over all rounds.
    pub quiz_score: i32,
    /// The count of pixels and the quiz score when the present round began.
    pub before_round: (u32, i32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ban {
    /// Newcomers from these have to be admitted.
    pub addresses: Vec<IpAddr>,
    /// It shows only in results that were stored after the command with this number. A moderator's ban
    /// has its own number here, and the host's has 0.
    pub since: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Membership {
    pub team: Name,
    /// For a team that the player picked, their count of pixels then.
    pub picked_at: Option<u32>,
}

impl Membership {
    pub fn assigned(team: &Name) -> Self {
        Self { team: team.clone(), picked_at: None }
    }
}

impl Player {
    pub fn team(&self) -> Option<&Name> {
        self.membership.as_ref().map(|membership| &membership.team)
    }

    /// A player may mend a slip, but not take the pixels that they have placed for one team in this
    /// round to another.
    pub fn pick_team(
        &self,
        board: &Board,
        team: &Name,
        now: Moment,
    ) -> Result<Membership, Refusal> {
        let (team, placed) =
            (board.find_team(team).map_err(Refusal::other)?.clone(), self.account.placed);
        match &self.membership {
            Some(same) if same.team == team => Ok(same.clone()),
            _ if board.conditions.is_over(now) => Err(Refusal::finished()),
            Some(Membership { team, picked_at: None }) => {
                let message = format!("the host has put you in {team}");
                Err(Cause::TeamSetByHost { team: team.clone() }.refusal(message))
            }
            Some(Membership { team, picked_at: Some(then) })
                if placed > self.before_round.0.max(*then) =>
            {
                let message =
                    format!("you have placed a pixel for {team}, so only the host can move you");
                Err(Cause::TeamFixed { team: team.clone() }.refusal(message))
            }
            _ => Ok(Membership { team, picked_at: Some(placed) }),
        }
    }

    pub fn profile(&self) -> Profile {
        Profile { team: self.team().cloned(), is_moderator: self.is_moderator }
    }
}

/// A player, with their pixels placed and their quiz points in one round.
pub type RoundCount = (PlayerId, u32, i32);

/// When and from where a player last came, placed or went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastSeen {
    pub at: WallTime,
    pub address: Option<IpAddr>,
}

impl LastSeen {
    /// Stands for an address that is forgotten.
    pub const FORGOTTEN: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);
}

/// The part of a player that a placement changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub turns: Turns,
    pub receipts: Receipts,
    /// Pixels placed and not undone.
    pub placed: u32,
}

/// The last applied request of each of a player's most recent clients, newest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Receipts(pub SmallVec<[RequestId; 2]>);

/// How a request that is not new compares with its client's last applied one.
pub enum RequestAge {
    Latest,
    Older,
}

impl Receipts {
    /// `None` for a request that is new.
    pub fn check(&self, request: RequestId) -> Option<RequestAge> {
        let last = self.0.iter().find(|last| last.sender == request.sender)?;
        match request.number.cmp(&last.number) {
            Ordering::Greater => None,
            Ordering::Equal => Some(RequestAge::Latest),
            Ordering::Less => Some(RequestAge::Older),
        }
    }

    pub fn with(&self, request: RequestId) -> Self {
        let others = self.0.iter().copied().filter(|last| last.sender != request.sender);
        Self([request].into_iter().chain(others).take(limits::RECEIPTS_PER_PLAYER).collect())
    }

    /// Two players' in turn, so that the newest of both are kept. A client that both have keeps its later one.
    pub fn merged(&self, other: &Self) -> Self {
        let ranks = (0..limits::RECEIPTS_PER_PLAYER).rev();
        let oldest_first = ranks.flat_map(|rank| [other.0.get(rank), self.0.get(rank)]).flatten();
        oldest_first.fold(Self::default(), |all, &request| match all.check(request) {
            Some(RequestAge::Older) => all,
            _ => all.with(request),
        })
    }
}

#[derive(Default)]
pub struct Players {
    all: Vec<Player>,
    by_name: HashMap<String, PlayerId>,
    /// How many have first joined from each address, without those who are banned.
    per_address: HashMap<AddressGroup, u32>,
    bans_per_address: HashMap<AddressGroup, u32>,
    /// Each player who has been merged into another, after that other.
    merged: BTreeSet<(PlayerId, PlayerId)>,
    /// The name that each player last gave up by themselves, and when. It is not stored.
    former_names: BTreeMap<PlayerId, (Name, Moment)>,
}

impl Players {
    pub fn new(saved: Vec<Player>) -> Self {
        let mut players = Self::default();
        for player in saved {
            players.push(player);
        }
        players
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, id: PlayerId) -> &Player {
        &self.all[id.index()]
    }

    pub fn by_name(&self, name: &Name) -> Option<PlayerId> {
        self.by_name.get(&name.key()).copied()
    }

    /// The player with a name, or else a message for the host.
    pub fn find(&self, name: &Name) -> Result<(PlayerId, &Player), String> {
        let unknown = || match self.former_names.iter().find(|(_, it)| it.0.key() == name.key()) {
            Some((&id, _)) => format!("{name} is now called {}", self.get(self.resolve(id)).name),
            None => format!("no player is called {name}; `termplace admin players` lists them"),
        };
        self.by_name(name).map(|id| (id, self.get(id))).ok_or_else(unknown)
    }

    pub fn check_name_is_free(&self, name: &Name, wanted_by: PlayerId) -> Result<(), String> {
        if self.by_name(name).is_some_and(|other| other != wanted_by) || name.key() == Name::HOST {
            return Err(format!("the name {name} is taken"));
        }
        Ok(())
    }

    /// How long until a player may change their own name.
    pub fn rename_wait(&self, id: PlayerId, now: Moment) -> Duration {
        let latest = self.former_names.get(&id);
        latest.map(|&(_, at)| (at + limits::RENAME_INTERVAL).since(now)).unwrap_or_default()
    }

    pub fn former_name(&self, id: PlayerId) -> Option<&Name> {
        self.former_names.get(&id).map(|(name, _)| name)
    }

    /// The player that an id stands for, after any merge.
    pub fn resolve(&self, id: PlayerId) -> PlayerId {
        self.get(id).merged_into.unwrap_or(id)
    }

    pub fn all(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        (1..).map(PlayerId).zip(&self.all)
    }

    /// Without those who have been merged into others.
    pub fn iter(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.all().filter(|(_, player)| player.merged_into.is_none())
    }

    /// Those who have been merged into a player.
    pub fn followers(&self, id: PlayerId) -> impl Iterator<Item = PlayerId> {
        self.merged.range((id, PlayerId(0))..=(id, PlayerId(u32::MAX))).map(|&(_, from)| from)
    }

    /// A player, and each who has been merged into them.
    pub fn with_followers(&self, id: PlayerId) -> impl Iterator<Item = &Player> {
        self.followers(id).chain([id]).map(|id| self.get(id))
    }

    /// The first and the latest address of a player, and of each who has been merged into them.
    pub fn addresses(&self, id: PlayerId) -> impl Iterator<Item = IpAddr> {
        let all = self.with_followers(id).flat_map(|it| [it.address, it.seen.address]).flatten();
        all.filter(|&address| address != LastSeen::FORGOTTEN)
    }

    /// Forgets where players came from before a time. A ban keeps its own. Returns whether there was any.
    pub fn forget_addresses(&mut self, before: WallTime) -> bool {
        let mut has_forgotten = false;
        for Player { address, joined_at, seen, ban, .. } in &mut self.all {
            if let Some(address) = address.take_if(|_| *joined_at < before) {
                self.per_address
                    .entry(address.into())
                    .and_modify(|it| *it -= u32::from(ban.is_none()));
                has_forgotten = true;
            }
            if let Some(address) = seen.address.as_mut().filter(|_| seen.at < before) {
                has_forgotten |=
                    std::mem::replace(address, LastSeen::FORGOTTEN) != LastSeen::FORGOTTEN;
            }
        }
        has_forgotten
    }

    /// How many pixels all players have placed in all rounds.
    pub fn placed(&self) -> u64 {
        self.all.iter().map(|player| u64::from(player.account.placed)).sum()
    }

    /// Those who have placed or scored in the present round.
    pub fn round_counts(&self) -> Vec<RoundCount> {
        let counts = self.all().map(|(id, player)| {
            let (placed, quiz) = player.before_round;
            (
                id,
                player.account.placed.saturating_sub(placed),
                player.quiz_score.saturating_sub(quiz),
            )
        });
        counts.filter(|&(_, placed, quiz)| placed != 0 || quiz != 0).collect()
    }

    pub fn start_round(&mut self) {
        for player in &mut self.all {
            player.before_round = (player.account.placed, player.quiz_score);
        }
    }

    pub fn resume_round(&mut self, counts: &[RoundCount]) {
        for &(id, placed, quiz) in counts {
            let before = &mut self.get_mut(id).before_round;
            *before = (before.0.saturating_sub(placed), before.1.saturating_sub(quiz));
        }
    }

    pub fn has_ban_at(&self, address: IpAddr) -> bool {
        self.bans_per_address.get(&address.into()).is_some_and(|&bans| bans > 0)
    }

    pub fn count_from(&self, address: IpAddr) -> u32 {
        self.per_address.get(&address.into()).copied().unwrap_or(0)
    }

    /// `wanted`, with the lowest number added that makes it a name that nobody has.
    pub fn free_name(&self, wanted: &Name) -> Name {
        // Past the numbers that a real room needs, the search jumps ahead, so that a flood of
        // namesakes does not make each join slower than the last.
        let numbers = (1..100).chain(self.len().max(100) as u32..);
        let mut series = numbers.map(|number| wanted.numbered(number));
        series
            .find(|name| self.by_name(name).is_none() && name.key() != Name::HOST)
            .expect("the series is endless")
    }

    pub fn next_id(&self) -> PlayerId {
        PlayerId(self.len() as u32 + 1)
    }

    pub fn push(&mut self, mut player: Player) -> PlayerId {
        let (id, ban) = (self.next_id(), player.ban.take());
        match player.merged_into {
            Some(into) => _ = self.merged.insert((into, id)),
            None => _ = self.by_name.insert(player.name.key(), id),
        }
        if let Some(address) = player.address {
            *self.per_address.entry(address.into()).or_default() += 1;
        }
        self.all.push(player);
        self.set_ban(id, ban);
        id
    }

    /// Takes back the latest `push`.
    pub fn pop(&mut self) {
        let player = self.all.pop().expect("only a registered player is taken back");
        self.by_name.remove(&player.name.key());
        if let Some(count) = player.address.and_then(|it| self.per_address.get_mut(&it.into())) {
            *count -= 1;
        }
    }

    pub fn replace_account(&mut self, id: PlayerId, account: Account) -> Account {
        std::mem::replace(&mut self.get_mut(id).account, account)
    }

    pub fn set_turns(&mut self, id: PlayerId, turns: Turns) {
        self.get_mut(id).account.turns = turns;
    }

    pub fn set_receipts(&mut self, id: PlayerId, receipts: Receipts) {
        self.get_mut(id).account.receipts = receipts;
    }

    pub fn add_points(&mut self, id: PlayerId, points: i32) {
        let score = &mut self.get_mut(id).quiz_score;
        *score = score.saturating_add(points);
    }

    pub fn seen_mut(&mut self, id: PlayerId) -> &mut LastSeen {
        &mut self.get_mut(id).seen
    }

    pub fn rename(&mut self, id: PlayerId, name: Name) {
        let old = std::mem::replace(&mut self.get_mut(id).name, name);
        // The name of a player who is merged is free, and may be somebody else's.
        if self.get(id).merged_into.is_none() {
            self.by_name.remove(&old.key());
            self.by_name.insert(self.get(id).name.key(), id);
        }
    }

    pub fn rename_self(&mut self, id: PlayerId, name: Name, now: Moment) {
        self.former_names.insert(id, (self.get(id).name.clone(), now));
        self.rename(id, name);
    }

    /// Gives all of `from`'s devices to `into`, and frees its name.
    pub fn merge(&mut self, from: PlayerId, into: PlayerId) {
        self.by_name.remove(&self.get(from).name.key());
        for id in Vec::from_iter(self.followers(from).chain([from])) {
            self.set_merged_into(id, Some(into));
        }
    }

    /// Makes `from` a player of their own again, with those who had been merged into them.
    pub fn split(&mut self, from: PlayerId, followers: &[PlayerId]) {
        self.by_name.insert(self.get(from).name.key(), from);
        self.set_merged_into(from, None);
        for &id in followers {
            self.set_merged_into(id, Some(from));
        }
    }

    fn set_merged_into(&mut self, id: PlayerId, into: Option<PlayerId>) {
        if let Some(old) = std::mem::replace(&mut self.get_mut(id).merged_into, into) {
            self.merged.remove(&(old, id));
        }
        self.merged.extend(into.map(|into| (into, id)));
    }

    pub fn set_moderator(&mut self, id: PlayerId, is_moderator: bool) {
        self.get_mut(id).is_moderator = is_moderator;
    }

    pub fn replace_membership(
        &mut self,
        id: PlayerId,
        membership: Option<Membership>,
    ) -> Option<Membership> {
        std::mem::replace(&mut self.get_mut(id).membership, membership)
    }

    pub fn disband(&mut self, team: &Name) {
        for player in &mut self.all {
            player.membership.take_if(|membership| membership.team == *team);
        }
    }

    pub fn set_ban(&mut self, id: PlayerId, ban: Option<Ban>) {
        let player = self.get(id);
        let was_banned = player.ban.is_some();
        if let Some(count) = player.address.and_then(|it| self.per_address.get_mut(&it.into())) {
            *count = *count + u32::from(was_banned) - u32::from(ban.is_some());
        }
        for &address in ban.iter().flat_map(|ban| &ban.addresses) {
            *self.bans_per_address.entry(address.into()).or_default() += 1;
        }
        for address in std::mem::replace(&mut self.get_mut(id).ban, ban)
            .into_iter()
            .flat_map(|old| old.addresses)
        {
            self.bans_per_address.entry(address.into()).and_modify(|bans| *bans -= 1);
        }
    }

    fn get_mut(&mut self, id: PlayerId) -> &mut Player {
        &mut self.all[id.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_merge_keeps_the_newest_receipts_of_both_players() {
        let request = |sender| RequestId { sender, number: 1 };
        let full =
            |first| (first..first + 16).fold(Receipts::default(), |all, it| all.with(request(it)));
        let merged = full(0).merged(&full(100));
        let kept = (0..200).filter(|&sender| merged.check(request(sender)).is_some());
        assert!(kept.eq((8..16).chain(108..116)));
    }
}
