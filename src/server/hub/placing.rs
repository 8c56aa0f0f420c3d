//! Placing a pixel, and taking it back.

use super::{Server, commits};
use crate::model::{Now, Pixel, PlayerId, Reason, Refusal, RequestId, Turns};
use crate::rules::{Placement, Rules};
use crate::server::ConnectionId;
use crate::server::connection::Connection;
use crate::wire::{self, Outcome, ServerMessage};

pub struct Verdict {
    player: PlayerId,
    request: RequestId,
    outcome: Result<Placement, Refusal>,
    /// The player's turns just after it.
    turns: Turns,
}

impl Verdict {
    /// After a failed commit, only the retry of an earlier success stands.
    pub fn revise(&mut self, rules: &Rules, now: Now) {
        self.outcome = rules.recall(self.player, self.request).unwrap_or(Err(Refusal::storage()));
        self.turns = rules.turns(self.player, now.moment);
    }
}

impl Server {
    /// With no pixel, this is an undo.
    pub(super) fn place(
        &mut self,
        id: ConnectionId,
        request: RequestId,
        pixel: Option<Pixel>,
        now: Now,
    ) {
        let Some(player) = self.connections.get(id).and_then(Connection::player) else {
            let refusal = self.connections.get(id).and_then(|it| it.refusal.as_deref().cloned());
            let refusal =
                refusal.unwrap_or(Refusal::new(Reason::NotJoined, "join before placing a pixel"));
            self.charge(id, now);
            return self.answer(id, request, Err(refusal));
        };
        let outcome = match (self.connections.admit_sender(id, player, request.sender), pixel) {
            (true, Some(pixel)) => self.rules.place(player, request, pixel, now),
            (true, None) => self.rules.undo(player, request, now),
            (false, _) => {
                Err(Refusal::new(Reason::Superseded, "this client has a newer connection"))
            }
        };
        if outcome != Ok(Placement::Placed) {
            self.charge(id, now);
        }
        let verdict =
            Verdict { player, request, outcome, turns: self.rules.turns(player, now.moment) };
        self.tell_when_committed(id, commits::Verdict::Place(verdict), now);
    }

    /// The turns go first, so that a client that has its answer also knows its lock.
    pub(super) fn tell_placement(&mut self, id: ConnectionId, verdict: Verdict, now: Now) {
        match verdict.outcome {
            Ok(Placement::Placed) => self.tell_turns(verdict.player, verdict.turns, now),
            _ => self.reply(id, &ServerMessage::Turns(self.turns_to_send(verdict.turns, now))),
        }
        // A failing disk makes every placement a refusal, and those must not come free.
        if verdict.outcome.as_ref().is_err_and(|refusal| refusal.reason == Reason::Storage) {
            self.charge(id, now);
        }
        self.answer(id, verdict.request, verdict.outcome);
    }

    pub(super) fn tell_turns(&mut self, player: PlayerId, turns: Turns, now: Now) {
        let message = ServerMessage::Turns(self.turns_to_send(turns, now));
        for id in Vec::from_iter(self.connections.of_player(player)) {
            self.reply(id, &message);
        }
    }

    pub(super) fn turns_to_send(&self, turns: Turns, now: Now) -> wire::Turns {
        wire::Turns::new(turns, now.moment, self.rules.board().settings.pace)
    }

    /// Counts a placement that placed nothing against the connection's allowance.
    fn charge(&mut self, id: ConnectionId, now: Now) {
        if let Some(connection) = self.connections.get_mut(id) {
            connection.rate_limiter.spend(now.moment);
        }
    }

    fn answer(
        &mut self,
        id: ConnectionId,
        request: RequestId,
        outcome: Result<Placement, Refusal>,
    ) {
        let outcome = match outcome {
            Ok(Placement::Placed | Placement::Repeated) => Outcome::Placed,
            Ok(Placement::Unchanged) => Outcome::Unchanged,
            Err(refusal) => Outcome::Refused(refusal.into()),
        };
        self.reply(id, &ServerMessage::Answer { number: request.number, outcome });
    }
}
