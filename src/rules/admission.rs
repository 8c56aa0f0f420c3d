//! Coming and going: who gets in at once, who has to wait for the host, and who may only watch.

use std::collections::VecDeque;
use std::net::IpAddr;

use super::{Account, Event, LastSeen, Player, Receipts, Reversal, Rules};
use crate::model::{Name, Now, PlayerId, Reason, Refusal, TokenHash, Turns, limits};

/// No two of these are easily mistaken, in print or across a room.
const CODE_SIGNS: &[u8] = b"ACEFHJKLQRUWXY3479";
const CODE_LENGTH: usize = 4;

/// Someone asking to be a player.
#[derive(Clone, Debug)]
pub struct JoinRequest {
    pub name: Name,
    pub token: TokenHash,
    /// `None` on the host's own machine.
    pub address: Option<IpAddr>,
}

/// Newcomers with their codes, the one who asked last at the back. It is not stored: a code follows
/// from its token, so a client that asks again after a restart gets the same one.
#[derive(Default)]
pub struct WaitingList(VecDeque<(String, JoinRequest)>);

impl WaitingList {
    pub fn find(&self, code: &str) -> Option<&JoinRequest> {
        self.0.iter().find(|(held, _)| held.eq_ignore_ascii_case(code.trim())).map(|(_, it)| it)
    }

    pub fn remove(&mut self, token: TokenHash) -> Option<String> {
        let index = self.0.iter().position(|(_, it)| it.token == token)?;
        self.0.remove(index).map(|(code, _)| code)
    }

    /// One address that floods the lobby pushes out only its own.
    fn enter(&mut self, request: &JoinRequest, share: usize) -> String {
        let code = self.remove(request.token).unwrap_or_else(|| self.free_code(request.token));
        let mut neighbours =
            (0..self.0.len()).filter(|&index| self.0[index].1.address == request.address);
        if let Some(oldest) = neighbours.next().filter(|_| 1 + neighbours.count() >= share) {
            self.0.remove(oldest);
        } else if self.0.len() >= limits::WAITING {
            self.0.pop_front();
        }
        self.0.push_back((code.clone(), request.clone()));
        code
    }

    /// Whoever has a code keeps it, and a later token that gives the same gets a longer one.
    fn free_code(&self, token: TokenHash) -> String {
        let sign = |byte: u8| char::from(CODE_SIGNS[usize::from(byte) % CODE_SIGNS.len()]);
        let longest = String::from_iter(token.0.map(sign));
        let mut codes = (CODE_LENGTH..longest.len()).map(|length| &longest[..length]);
        codes.find(|code| self.find(code).is_none()).unwrap_or(&longest).to_owned()
    }
}

impl Rules {
    /// The player that holds the applicant's token, registered first if there is none.
    pub fn join(&mut self, request: &JoinRequest, now: Now) -> Result<PlayerId, Refusal> {
        if let Some(known) = self.find(request.token) {
            *self.players.seen_mut(known) = LastSeen { at: now.wall, address: request.address };
            return self.check_ban(known).map(|()| known);
        }
        self.check_room(request.address)?;
        self.check_admission(request)?;
        let player = self.new_player(request, now);
        let id = self.players.push(player.clone());
        self.record(
            Event::Registered { id, player: Box::new(player), at: now },
            Reversal::Unregister,
        );
        Ok(id)
    }

    /// The player's last connection has closed.
    pub fn leave(&mut self, id: PlayerId, now: Now) {
        self.players.seen_mut(id).at = now.wall;
        self.record(Event::Left { id, seen: self.player(id).seen }, Reversal::Nothing);
    }

    pub fn check_ban(&self, id: PlayerId) -> Result<(), Refusal> {
        match self.player(id).ban {
            Some(_) => {
                Err(Refusal::new(Reason::Banned, "the host has banned you from this canvas"))
            }
            None => Ok(()),
        }
    }

    pub(super) fn new_player(&self, request: &JoinRequest, now: Now) -> Player {
        Player {
            name: self.players.free_name(&request.name),
            token: request.token,
            address: request.address,
            account: Account {
                turns: Turns::full(self.pace()),
                receipts: Receipts::default(),
                placed: 0,
            },
            seen: LastSeen { at: now.wall, address: request.address },
            ban: None,
        }
    }

    fn check_admission(&mut self, request: &JoinRequest) -> Result<(), Refusal> {
        let why = match request.address {
            Some(address) if self.players.has_ban_at(address) => {
                "a player at this address is banned"
            }
            _ if self.board.conditions.doors_closed => "the doors are closed",
            _ => {
                self.waiting.remove(request.token);
                return Ok(());
            }
        };
        let code = self.waiting.enter(request, self.players_per_address as usize);
        Err(Refusal::new(Reason::Waiting, format!("{why}; ask the host to admit the code {code}")))
    }

    pub(super) fn check_room(&self, address: Option<IpAddr>) -> Result<(), Refusal> {
        let most = self.players_per_address;
        let message = match address {
            _ if self.players.len() >= limits::PLAYERS => {
                format!("this canvas has its limit of {} players", limits::PLAYERS)
            }
            Some(address) if self.players.count_from(address) >= most => format!(
                "{address} has its limit of players ({most}); \
                 the host can raise --players-per-address"
            ),
            _ => return Ok(()),
        };
        Err(Refusal::new(Reason::Full, message))
    }
}
