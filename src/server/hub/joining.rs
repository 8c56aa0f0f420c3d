//! Becoming a player.

use super::{Hub, commits};
use crate::model::{Name, Now, PlayerId, Reason, Refusal, Token, TokenHash};
use crate::rules::{Applicant, Rules};
use crate::server::connection::{ConnectionId, Role};
use crate::server::work::LogLine;
use crate::wire::{Malformed, ServerMessage};

pub struct Verdict {
    token: TokenHash,
    outcome: Result<PlayerId, Refusal>,
}

impl Verdict {
    /// After a failed commit, only those who were players before it get in.
    pub fn revise(&mut self, rules: &Rules) {
        self.outcome = rules.find(self.token).ok_or_else(Refusal::storage);
    }
}

impl Hub {
    pub(super) fn join(&mut self, id: ConnectionId, name: &str, token: [u8; 32], now: Now) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        if connection.role != Role::Visitor {
            return self.reject(id, &Malformed::content("this connection has joined already"));
        }
        connection.role = Role::Joining;
        let (token, address) = (Token(token).hash(), connection.peer.remote_address());
        let outcome = name
            .parse::<Name>()
            .map_err(|problem| Refusal::new(Reason::BadName, problem))
            .and_then(|name| self.rules.join(&Applicant { name, token, address }, now));
        self.tell_when_committed(id, commits::Verdict::Join(Verdict { token, outcome }), now);
    }

    pub(super) fn tell_join(&mut self, id: ConnectionId, verdict: Verdict, now: Now) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        let peer = connection.peer;
        match verdict.outcome {
            Ok(player) => {
                let name = self.rules.player(player).name.clone();
                let turns = self.turns_to_send(self.rules.turns(player, now.moment), now);
                self.reply(id, &ServerMessage::Joined { name: name.to_string(), turns });
                let is_first = self.connections.of_player(player).next().is_none();
                self.connections.seat(id, player);
                if is_first {
                    let online = self.connections.online().players;
                    self.log(LogLine::Joined { name, peer, online });
                }
            }
            Err(refusal) => {
                connection.role = Role::Visitor;
                self.log_refusal(id, &refusal);
                self.reply(id, &ServerMessage::JoinRefused(refusal.into()));
            }
        }
    }
}
