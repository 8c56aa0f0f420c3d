//! Becoming a player, and ceasing to be one.

use super::{Server, commits};
use crate::model::{Name, Now, PlayerId, Reason, Refusal, Token, TokenHash};
use crate::rules::{JoinRequest, Rules};
use crate::server::connection::Role;
use crate::server::work::LogLine;
use crate::server::{ConnectionId, Transport};
use crate::wire::{Malformed, ServerMessage};

pub struct Verdict {
    name: Name,
    token: TokenHash,
    outcome: Result<PlayerId, Refusal>,
}

impl Verdict {
    /// After a failed commit, only those who were players before it get in.
    pub fn revise(&mut self, rules: &Rules) {
        if self.outcome.is_ok() {
            self.outcome = rules.find(self.token).ok_or_else(Refusal::storage);
        }
    }
}

impl Server {
    pub(super) fn join(&mut self, id: ConnectionId, name: &str, token: [u8; 32], now: Now) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        if connection.role != Role::Visitor {
            return self.reject(id, &Malformed::content("this connection has joined already"));
        }
        connection.role = Role::Joining;
        let (token, address) = (Token(token), connection.peer.remote_address());
        let token = if connection.peer.transport == Transport::Ssh {
            token.vouched_hash()
        } else {
            token.hash()
        };
        let outcome = name
            .parse::<Name>()
            .map_err(|problem| Refusal::new(Reason::BadName, problem))
            .and_then(|name| self.rules.join(&JoinRequest { name, token, address }, now));
        let verdict = Verdict { name: Name::lossy(name), token, outcome };
        self.tell_when_committed(id, commits::Verdict::Join(verdict), now);
    }

    pub(super) fn tell_join(&mut self, id: ConnectionId, verdict: Verdict, now: Now) {
        let Some(peer) = self.connections.get(id).map(|connection| connection.peer) else { return };
        match verdict.outcome.and_then(|player| self.claim_seat(id, player, now).map(|()| player)) {
            Ok(player) => {
                let name = self.rules.player(player).name.clone();
                let turns = self.turns_to_send(self.rules.turns(player, now.moment), now);
                self.reply(id, &ServerMessage::Joined { name: name.to_string(), turns });
                let is_first = !self.connections.is_online(player);
                self.connections.seat(id, player);
                self.update_presence(player, now);
                if is_first {
                    let online = self.connections.online().players;
                    self.log(LogLine::Joined { name, peer, online });
                }
            }
            Err(refusal) => self.keep_out(id, verdict.name, refusal),
        }
    }

    /// Makes a banned player's connections those of a watcher.
    pub(super) fn expel(&mut self, player: PlayerId, now: Now) {
        let Err(refusal) = self.rules.check_ban(player) else { return };
        for id in Vec::from_iter(self.connections.of_player(player)) {
            self.unseat(id, now);
            self.keep_out(id, self.rules.player(player).name.clone(), refusal.clone());
        }
    }

    pub(super) fn unseat(&mut self, id: ConnectionId, now: Now) {
        let Some(player) = self.connections.unseat(id) else { return };
        self.update_presence(player, now);
        if !self.connections.is_online(player) {
            self.intents.withdraw(player);
            self.rules.leave(player, now);
            let name = self.rules.player(player).name.clone();
            self.log(LogLine::Left { name, online: self.connections.online().players });
        }
    }

    /// Clients ask again and again, so only a new answer is logged.
    fn keep_out(&mut self, id: ConnectionId, name: Name, refusal: Refusal) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        connection.role = Role::Visitor;
        if connection.refusal.replace(Box::new(refusal.clone())).as_deref() != Some(&refusal) {
            let line =
                LogLine::KeptOut { name, peer: connection.peer, why: refusal.message.clone() };
            self.log(line);
        }
        self.reply(id, &ServerMessage::JoinRefused(refusal.into()));
    }
}
