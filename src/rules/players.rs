//! Everyone who has ever joined a canvas.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::net::IpAddr;

use smallvec::SmallVec;

use crate::model::{Name, PlayerId, Profile, RequestId, TokenHash, Turns, WallTime, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub name: Name,
    pub token: TokenHash,
    /// Where the player first joined from; `None` for the host's own machine.
    pub address: Option<IpAddr>,
    pub account: Account,
    pub seen: LastSeen,
    /// For a banned player, the addresses from which newcomers have to be admitted.
    pub ban: Option<Vec<IpAddr>>,
    pub membership: Option<Membership>,
    pub is_moderator: bool,
    /// The player who has this one's token and pixels now. That one has not been merged in turn.
    pub merged_into: Option<PlayerId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Membership {
    pub team: Name,
    /// For a team that the player picked, their count of pixels then. They may pick another until it changes.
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

    pub fn profile(&self) -> Profile {
        Profile { team: self.team().cloned(), is_moderator: self.is_moderator }
    }
}

/// When and from where a player last came, placed or went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastSeen {
    pub at: WallTime,
    pub address: Option<IpAddr>,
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
}

#[derive(Default)]
pub struct Players {
    all: Vec<Player>,
    by_token: HashMap<TokenHash, PlayerId>,
    by_name: HashMap<String, PlayerId>,
    /// How many have first joined from each address, without those who are banned.
    per_address: HashMap<IpAddr, u32>,
    bans_per_address: HashMap<IpAddr, u32>,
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
        &self.all[id.0 as usize - 1]
    }

    pub fn by_token(&self, token: TokenHash) -> Option<PlayerId> {
        self.by_token.get(&token).copied()
    }

    pub fn by_name(&self, name: &Name) -> Option<PlayerId> {
        self.by_name.get(&name.key()).copied()
    }

    /// The player with a name, or else a message for the host.
    pub fn find(&self, name: &Name) -> Result<(PlayerId, &Player), String> {
        let unknown =
            || format!("no player is called {name}; `termplace admin players` lists them");
        self.by_name(name).map(|id| (id, self.get(id))).ok_or_else(unknown)
    }

    /// The player that an id stands for, after any merge.
    pub fn resolve(&self, id: PlayerId) -> PlayerId {
        self.get(id).merged_into.unwrap_or(id)
    }

    /// Without those who have been merged into others.
    pub fn iter(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        (1..).map(PlayerId).zip(&self.all).filter(|(_, player)| player.merged_into.is_none())
    }

    /// The first and the latest address of a player, and of each who has been merged into them.
    pub fn addresses(&self, id: PlayerId) -> impl Iterator<Item = IpAddr> {
        let merged = self.all.iter().filter(move |other| other.merged_into == Some(id));
        merged.chain([self.get(id)]).flat_map(|it| [it.address, it.seen.address]).flatten()
    }

    pub fn has_ban_at(&self, address: IpAddr) -> bool {
        self.bans_per_address.get(&address).is_some_and(|&bans| bans > 0)
    }

    pub fn count_from(&self, address: IpAddr) -> u32 {
        self.per_address.get(&address).copied().unwrap_or(0)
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
        self.by_token.insert(player.token, player.merged_into.unwrap_or(id));
        if player.merged_into.is_none() {
            self.by_name.insert(player.name.key(), id);
        }
        if let Some(address) = player.address {
            *self.per_address.entry(address).or_default() += 1;
        }
        self.all.push(player);
        self.set_ban(id, ban);
        id
    }

    /// Takes back the latest `push`.
    pub fn pop(&mut self) {
        let player = self.all.pop().expect("only a registered player is taken back");
        self.by_token.remove(&player.token);
        self.by_name.remove(&player.name.key());
        if let Some(count) = player.address.and_then(|address| self.per_address.get_mut(&address)) {
            *count -= 1;
        }
    }

    pub fn replace_account(&mut self, id: PlayerId, account: Account) -> Account {
        std::mem::replace(&mut self.get_mut(id).account, account)
    }

    pub fn set_turns(&mut self, id: PlayerId, turns: Turns) {
        self.get_mut(id).account.turns = turns;
    }

    pub fn seen_mut(&mut self, id: PlayerId) -> &mut LastSeen {
        &mut self.get_mut(id).seen
    }

    pub fn rename(&mut self, id: PlayerId, name: Name) {
        let old = std::mem::replace(&mut self.get_mut(id).name, name);
        self.by_name.remove(&old.key());
        self.by_name.insert(self.get(id).name.key(), id);
    }

    /// Gives all of `from`'s tokens to `into`, and frees its name.
    pub fn merge(&mut self, from: PlayerId, into: PlayerId) {
        self.by_name.remove(&self.get(from).name.key());
        for (id, player) in (1..).map(PlayerId).zip(&mut self.all) {
            if id == from || player.merged_into == Some(from) {
                player.merged_into = Some(into);
                self.by_token.insert(player.token, into);
            }
        }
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

    pub fn set_ban(&mut self, id: PlayerId, ban: Option<Vec<IpAddr>>) {
        let player = self.get(id);
        let was_banned = player.ban.is_some();
        if let Some(count) = player.address.and_then(|address| self.per_address.get_mut(&address)) {
            *count = *count + u32::from(was_banned) - u32::from(ban.is_some());
        }
        for &address in ban.iter().flatten() {
            *self.bans_per_address.entry(address).or_default() += 1;
        }
        for address in std::mem::replace(&mut self.get_mut(id).ban, ban).into_iter().flatten() {
            self.bans_per_address.entry(address).and_modify(|bans| *bans -= 1);
        }
    }

    fn get_mut(&mut self, id: PlayerId) -> &mut Player {
        &mut self.all[id.0 as usize - 1]
    }
}
