//! Which connections may give commands: the host's, and the moderators'.

use std::collections::BTreeSet;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{PlayerId, Reason, Refusal, Token, TokenHash, limits};
use crate::server::front::{ConnectionId, Peer};
use crate::wire::ServerMessage;

pub struct Hosts {
    /// The hash of the proof that makes a local connection the host's. With none, nobody is the host.
    proof: Option<TokenHash>,
    connections: BTreeSet<ConnectionId>,
}

impl Hosts {
    pub fn new(proof: Option<TokenHash>) -> Self {
        Self { proof, connections: BTreeSet::new() }
    }

    pub fn handle_unlock(&mut self, id: ConnectionId, proof: Token, cx: &mut Context) {
        // Hashes are compared, so the time that it takes tells nothing about the proof.
        if self.proof == Some(proof.hash()) && is_local(id, cx) {
            self.connections.insert(id);
            cx.front.outbox().allow_frames_of(id, limits::HOST_FRAME_BYTES);
        }
        let refusal = (!self.connections.contains(&id)).then(|| not_host(id, cx));
        cx.reply(id, &ServerMessage::Host { refusal });
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.connections.remove(&id);
    }

    /// The moderator whose connection it is, or `None` for the host's. Any other is refused.
    pub fn require(
        &self,
        id: ConnectionId,
        players: &OnlinePlayers,
        cx: &Context,
    ) -> Result<Option<PlayerId>, Refusal> {
        if self.connections.contains(&id) {
            return Ok(None);
        }
        let moderator = players.player_of(id).filter(|&it| cx.rules.player(it).is_moderator);
        moderator.map(Some).ok_or_else(|| not_host(id, cx))
    }
}

fn not_host(id: ConnectionId, cx: &Context) -> Refusal {
    let message = if is_local(id, cx) {
        "that is not this server's host key; use the user and TERMPLACE_HOME that run the server, and its own port"
    } else {
        "the host's commands work only on the host's own machine"
    };
    Refusal::new(Reason::NotHost, message)
}

fn is_local(id: ConnectionId, cx: &Context) -> bool {
    cx.front.peer(id).is_some_and(Peer::is_local)
}
