//! Which connections are the host's, and the list of players that only they may see.

use std::collections::BTreeSet;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{PlayerId, Reason, Refusal, Token, TokenHash, limits};
use crate::rules::Player;
use crate::server::front::{ConnectionId, Peer};
use crate::wire::{self, ServerMessage};

pub struct Hosts {
    /// The hash of the proof that makes a local connection the host's. With none, nobody is the host.
    proof: Option<TokenHash>,
    connections: BTreeSet<ConnectionId>,
}

impl Hosts {
    pub fn new(proof: Option<TokenHash>) -> Self {
        Self { proof, connections: BTreeSet::new() }
    }

    /// A wrong proof gets no answer.
    pub fn handle_unlock(&mut self, id: ConnectionId, proof: Token, cx: &mut Context) {
        // Hashes are compared, so the time that it takes tells nothing about the proof.
        if self.proof == Some(proof.hash()) && is_local(id, cx) {
            self.connections.insert(id);
            cx.front.connections.allow_frames_of(id, limits::HOST_FRAME_BYTES);
            cx.reply(id, &ServerMessage::KnownCommands(wire::AdminCommand::KNOWN_VARIANTS));
            cx.reply(id, &ServerMessage::Unlocked);
        }
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.connections.remove(&id);
    }

    /// Refuses a connection that is not the host's.
    pub fn require(&self, id: ConnectionId, cx: &Context) -> Result<(), Refusal> {
        let message = match (self.connections.contains(&id), is_local(id, cx)) {
            (true, _) => return Ok(()),
            (_, true) => {
                "that is not this server's host key; use the user and TERMPLACE_HOME that run the server"
            }
            _ => "the host's commands work only on the host's own machine",
        };
        Err(Refusal::new(Reason::NotHost, message))
    }

    /// Sends a page of all who have ever joined, leaving out the first `skipped`.
    pub fn handle_ask_roster(
        &self,
        id: ConnectionId,
        skipped: u32,
        online: &OnlinePlayers,
        cx: &mut Context,
    ) {
        if let Err(refusal) = self.require(id, cx) {
            return cx.reply(id, &ServerMessage::AdminRefused(refusal.into()));
        }
        let describe = |(id, player): (PlayerId, &Player)| wire::PlayerInfo {
            name: player.name.to_string(),
            online: online.contains(id),
            banned: player.ban.is_some(),
            address: player.seen.address.map(|address| address.to_string()),
            placed: player.account.placed,
            seen_ms: if online.contains(id) { cx.now.wall } else { player.seen.at }.unix_ms(),
        };
        let page = cx.rules.players().skip(skipped as usize).take(limits::ROSTER_PAGE);
        let page = page.map(describe).collect();
        cx.reply(id, &ServerMessage::Roster(page));
    }
}

fn is_local(id: ConnectionId, cx: &Context) -> bool {
    cx.front.connections.peer(id).is_some_and(Peer::is_local)
}
