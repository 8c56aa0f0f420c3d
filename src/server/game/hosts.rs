//! Which connections may give commands: the host's, and the moderators'.

use std::collections::BTreeSet;

use super::context::Context;
use super::players::OnlinePlayers;
use super::roster;
use crate::model::{PlayerId, Reason, Refusal, Token, TokenHash, limits};
use crate::server::front::{ConnectionId, Peer};
use crate::wire::{self, Person, ServerMessage};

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

    /// The moderator whose connection it is, or `None` for the host's. Any other is refused.
    pub fn require(
        &self,
        id: ConnectionId,
        players: &OnlinePlayers,
        cx: &Context,
    ) -> Result<Option<PlayerId>, Refusal> {
        let moderator =
            players.player_of(id).filter(|&player| cx.rules.player(player).is_moderator);
        let message = match (self.connections.contains(&id), is_local(id, cx)) {
            (true, _) => return Ok(None),
            _ if moderator.is_some() => return Ok(moderator),
            (_, true) => {
                "that is not this server's host key; use the user and TERMPLACE_HOME that run the server"
            }
            _ => "the host's commands work only on the host's own machine",
        };
        Err(Refusal::new(Reason::NotHost, message))
    }

    /// `message` makes the answer from a page of the roster.
    pub fn handle_ask_roster(
        &self,
        id: ConnectionId,
        skipped: u32,
        message: fn(Vec<Person>) -> ServerMessage,
        players: &OnlinePlayers,
        cx: &mut Context,
    ) {
        let answer = match self.require(id, players, cx) {
            Ok(moderator) => message(roster::page(skipped, moderator.is_none(), players, cx)),
            Err(refusal) => ServerMessage::AdminRefused(refusal.into()),
        };
        cx.reply(id, &answer);
    }
}

fn is_local(id: ConnectionId, cx: &Context) -> bool {
    cx.front.connections.peer(id).is_some_and(Peer::is_local)
}
