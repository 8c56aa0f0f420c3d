//! Which newcomers become players at once, and which have to wait for the host.

use std::collections::VecDeque;
use std::net::IpAddr;

use super::devices::Device;
use super::players::{Account, LastSeen, Player, Players, Receipts};
use crate::model::{
    AddressGroup, Conditions, DeviceId, DeviceKind, Name, Now, Pace, PlayerId, Reason, Refusal,
    TokenHash, Turns, WallTime, limits, text,
};

/// No two of these are easily mistaken, in print or across a room.
const CODE_CHARACTERS: &[u8] = b"ACEFHJKLQRUWXY3479";
const CODE_LENGTH: usize = 4;

/// Someone asking to be a player.
#[derive(Clone, Debug)]
pub struct JoinRequest {
    pub name: Name,
    pub token: TokenHash,
    /// `None` on the host's own machine.
    pub address: Option<IpAddr>,
    pub kind: DeviceKind,
    /// Whether the token has come in a way that nobody else can read or imitate.
    pub is_secure: bool,
}

impl JoinRequest {
    /// The player that it would make, with a name that none of `others` has.
    pub(super) fn to_player(&self, others: &Players, pace: Pace, now: Now) -> Player {
        Player {
            name: others.free_name(&self.name),
            address: self.address,
            account: Account { turns: Turns::full(pace), receipts: Receipts::default(), placed: 0 },
            seen: LastSeen { at: now.wall, address: self.address },
            ban: None,
            membership: None,
            is_moderator: false,
            merged_into: None,
            quiz_score: 0,
            before_round: (0, 0),
        }
    }

    pub(super) fn to_device(&self, id: DeviceId, owner: PlayerId, now: Now) -> Device {
        let Self { token, kind, is_secure, .. } = *self;
        let is_trusted = is_secure && kind != DeviceKind::Bot;
        Device { id, owner, token, kind, is_trusted, seen_at: now.wall, revoked: None }
    }
}

pub struct Waiting {
    pub code: String,
    pub request: JoinRequest,
    pub asked_at: WallTime,
}

pub struct Admission {
    players_per_address: u32,
    /// The one who asked last is at the back. This is not stored: a code follows from its token, so
    /// a client that asks again after a restart gets the same one.
    waiting: VecDeque<Waiting>,
}

impl Admission {
    pub fn new(players_per_address: u32) -> Self {
        Self { players_per_address, waiting: VecDeque::new() }
    }

    /// Lets a newcomer in, or refuses. One who has to be admitted is put on the waiting list.
    pub fn check(
        &mut self,
        request: &JoinRequest,
        players: &Players,
        conditions: &Conditions,
        now: Now,
    ) -> Result<(), Refusal> {
        check_room(players)?;
        let most = self.players_per_address;
        let why = match request.address {
            Some(address) if players.has_ban_at(address) => {
                "a player at this address is banned".to_owned()
            }
            Some(address) if players.count_from(address) >= most => {
                format!("{address} has its limit of players ({most})")
            }
            _ if conditions.doors_closed => "the doors are closed".to_owned(),
            _ => {
                self.remove_waiting(request.token);
                return Ok(());
            }
        };
        let code = self.add_waiting(request, now.wall);
        Err(Refusal::new(Reason::Waiting, format!("{why}; ask the host to admit the code {code}")))
    }

    pub fn players_per_address(&self) -> u32 {
        self.players_per_address
    }

    pub fn set_players_per_address(&mut self, most: u32) {
        self.players_per_address = most;
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Waiting> {
        self.waiting.iter()
    }

    /// The newcomer with a code, or else the only one with that name.
    pub fn find_waiting(&self, code_or_name: &str) -> Result<&JoinRequest, String> {
        if let Some(found) = self.with_code(code_or_name) {
            return Ok(&found.request);
        }
        let name = text::clean(code_or_name, limits::NAME_COLUMNS);
        let key = name.parse::<Name>()?.key();
        match Vec::from_iter(self.waiting().filter(|it| it.request.name.key() == key))[..] {
            [] => Err(format!("nobody is waiting with the code {name}, or with that name")),
            [only] => Ok(&only.request),
            ref all => Err(format!(
                "{} are waiting as {name}; give the code on the right one's screen",
                all.len()
            )),
        }
    }

    fn with_code(&self, code: &str) -> Option<&Waiting> {
        self.waiting.iter().find(|it| it.code.eq_ignore_ascii_case(code.trim()))
    }

    pub fn with_token(&self, token: TokenHash) -> Option<&Waiting> {
        self.waiting.iter().rfind(|it| it.request.token == token)
    }

    /// Returns the code that the token had.
    pub fn remove_waiting(&mut self, token: TokenHash) -> Option<String> {
        let index = self.waiting.iter().position(|it| it.request.token == token)?;
        self.waiting.remove(index).map(|it| it.code)
    }

    /// Returns the newcomer's code. One address that floods the list pushes out only its own.
    fn add_waiting(&mut self, request: &JoinRequest, asked_at: WallTime) -> String {
        let code =
            self.remove_waiting(request.token).unwrap_or_else(|| self.free_code(request.token));
        let group = |request: &JoinRequest| request.address.map(AddressGroup::from);
        let is_neighbour = |other: &Waiting| group(&other.request) == group(request);
        let neighbours = self.waiting.iter().filter(|other| is_neighbour(other)).count();
        if neighbours >= self.players_per_address.max(limits::DEFAULT_PLAYERS_PER_ADDRESS) as usize
            && let Some(oldest) = self.waiting.iter().position(is_neighbour)
        {
            self.waiting.remove(oldest);
        } else if self.waiting.len() >= limits::WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(Waiting { code: code.clone(), request: request.clone(), asked_at });
        code
    }

    /// Whoever has a code keeps it, and a later token that gives the same gets a longer one.
    fn free_code(&self, token: TokenHash) -> String {
        let character =
            |byte: u8| char::from(CODE_CHARACTERS[usize::from(byte) % CODE_CHARACTERS.len()]);
        let longest = String::from_iter(token.0.map(character));
        let mut codes = (CODE_LENGTH..longest.len()).map(|length| &longest[..length]);
        codes.find(|code| self.with_code(code).is_none()).unwrap_or(&longest).to_owned()
    }
}

/// Not even the host can admit somebody to a canvas that is full.
pub fn check_room(players: &Players) -> Result<(), Refusal> {
    if players.len() < limits::PLAYERS {
        return Ok(());
    }
    let message = format!("this canvas has its limit of {} players", limits::PLAYERS);
    Err(Refusal::new(Reason::Full, message))
}

#[cfg(test)]
impl JoinRequest {
    /// From a terminal on the host's machine.
    pub fn example(name: &str, secret: u8) -> Self {
        let (name, token) = (Name::lossy(name), crate::model::Token([secret; 32]).hash());
        Self { name, token, address: None, kind: DeviceKind::Terminal, is_secure: true }
    }
}
