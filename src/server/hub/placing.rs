//! Placing a pixel.

use super::{Hub, commits};
use crate::model::{Now, Pixel, PlayerId, Reason, Refusal, RequestId, Turns};
use crate::rules::{Placement, Rules};
use crate::server::connection::ConnectionId;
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

impl Hub {
    pub(super) fn place(&mut self, id: ConnectionId, request: RequestId, pixel: Pixel, now: Now) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        let Some(player) = connection.player() else {
            connection.allowance.spend(now.moment);
            let refusal = Refusal::new(Reason::NotJoined, "join before placing a pixel");
            return self.answer(id, request, Err(refusal));
        };
        let outcome = self.rules.place(player, request, pixel, now);
        let turns = self.rules.turns(player, now.moment);
        let verdict = Verdict { player, request, outcome, turns };
        if verdict.outcome != Ok(Placement::Placed) {
            connection.allowance.spend(now.moment);
        }
        self.tell_when_committed(id, commits::Verdict::Place(verdict), now);
    }

    /// The turns go first, so that a client that has its answer also knows its lock.
    pub(super) fn tell_placement(&mut self, id: ConnectionId, verdict: Verdict, now: Now) {
        let turns = ServerMessage::Turns(self.turns_to_send(verdict.turns, now));
        let audience: Vec<ConnectionId> = match &verdict.outcome {
            Ok(Placement::Placed) => self.connections.of_player(verdict.player).collect(),
            _ => vec![id],
        };
        for listener in audience {
            self.reply(listener, &turns);
        }
        // A failing disk makes every placement a refusal, and those must not come free.
        if let Some(connection) = self.connections.get_mut(id)
            && verdict.outcome.as_ref().is_err_and(|refusal| refusal.reason == Reason::Storage)
        {
            connection.allowance.spend(now.moment);
        }
        self.answer(id, verdict.request, verdict.outcome);
    }

    pub(super) fn turns_to_send(&self, turns: Turns, now: Now) -> wire::Turns {
        wire::Turns::new(turns, now.moment, self.rules.board().settings.pace)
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
