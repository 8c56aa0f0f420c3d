//! Someone asking to be a player.

use std::net::IpAddr;

use super::devices::Device;
use super::players::{Account, LastSeen, Player, Players, Receipts};
use crate::model::{DeviceId, DeviceKind, Name, Now, Pace, PlayerId, TokenHash, Turns};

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
            joined_at: now.wall,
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
        Device { id, owner, giver: None, token, kind, is_trusted, seen_at: now.wall, revoked: None }
    }
}

#[cfg(test)]
impl JoinRequest {
    /// From a terminal on the host's machine.
    pub fn example(name: &str, secret: u8) -> Self {
        let (name, token) = (Name::lossy(name), crate::model::Token([secret; 32]).hash());
        Self { name, token, address: None, kind: DeviceKind::Terminal, is_secure: true }
    }
}
