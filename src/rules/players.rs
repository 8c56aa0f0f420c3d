//! Everyone who has ever joined a canvas.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::net::IpAddr;

use crate::model::{Name, PlayerId, RequestId, TokenHash, Turns, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub name: Name,
    pub token: TokenHash,
    /// Where the player first joined from; `None` for the host's own machine.
    pub address: Option<IpAddr>,
    pub account: Account,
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
pub struct Receipts(pub Vec<RequestId>);

pub enum Seen {
    Latest,
    Older,
}

impl Receipts {
    /// `None` for a request that is new.
    pub fn check(&self, request: RequestId) -> Option<Seen> {
        let last = self.0.iter().find(|last| last.sender == request.sender)?;
        match request.number.cmp(&last.number) {
            Ordering::Greater => None,
            Ordering::Equal => Some(Seen::Latest),
            Ordering::Less => Some(Seen::Older),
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
    name_keys: HashSet<String>,
    per_address: HashMap<IpAddr, u32>,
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

    pub fn count_from(&self, address: IpAddr) -> u32 {
        self.per_address.get(&address).copied().unwrap_or(0)
    }

    /// The first of `wanted`'s series that nobody holds.
    pub fn free_name(&self, wanted: &Name) -> Name {
        // Past the numbers that a real room needs, the search jumps ahead, so that a flood of
        // namesakes does not make each join slower than the last.
        let numbers = (1..100).chain(self.len().max(100) as u32..);
        let mut series = numbers.map(|number| wanted.numbered(number));
        series.find(|name| !self.name_keys.contains(&name.key())).expect("the series is endless")
    }

    pub fn push(&mut self, player: Player) -> PlayerId {
        let id = PlayerId(self.len() as u32 + 1);
        self.by_token.insert(player.token, id);
        self.name_keys.insert(player.name.key());
        if let Some(address) = player.address {
            *self.per_address.entry(address).or_default() += 1;
        }
        self.all.push(player);
        id
    }

    /// Takes back the latest `push`.
    pub fn pop(&mut self) {
        let player = self.all.pop().expect("only a registered player is taken back");
        self.by_token.remove(&player.token);
        self.name_keys.remove(&player.name.key());
        if let Some(count) = player.address.and_then(|address| self.per_address.get_mut(&address)) {
            *count -= 1;
        }
    }

    pub fn replace_account(&mut self, id: PlayerId, account: Account) -> Account {
        std::mem::replace(&mut self.all[id.0 as usize - 1].account, account)
    }
}
