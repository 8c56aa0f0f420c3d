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

    /// Hashes are compared, so the time that it takes tells nothing about the proof.
    pub fn is_proof(&self, proof: Token, id: ConnectionId, cx: &Context) -> bool {
        self.proof == Some(proof.hash()) && is_local(id, cx)
    }

    pub fn handle_unlock(&mut self, id: ConnectionId, proof: Token, cx: &mut Context) {
        if self.is_proof(proof, id, cx) {
            self.connections.insert(id);
            cx.front.outbox().allow_frames_of(id, limits::HOST_FRAME_BYTES);
        }
        let refusal = self.require_host(id, cx).err();
        cx.reply(id, &ServerMessage::Host { refusal });
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.connections.remove(&id);
    }

    pub fn require_host(&self, id: ConnectionId, cx: &Context) -> Result<(), Refusal> {
        if self.connections.contains(&id) { Ok(()) } else { Err(not_host(id, cx)) }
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
        let moderator = players.require(id).ok().filter(|it| cx.rules.player(it.0).is_moderator);
        let (player, device) = moderator.ok_or_else(|| not_host(id, cx))?;
        let (state, why) = (
            cx.rules.state(),
            "this device only plays, since its secret could be read on the way; a moderator needs a \
             terminal or ssh with a key, linked with a code from the host",
        );
        state.check_device(device)?;
        let is_trusted = state.devices.get(device).is_trusted;
        is_trusted.then_some(Some(player)).ok_or_else(|| Refusal::new(Reason::NotHost, why))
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
