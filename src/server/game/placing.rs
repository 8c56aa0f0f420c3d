//! Players' numbered requests, such as placing a pixel or picking a team. Each is applied once,
//! however often it is sent, and answered when it is on disk.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use tracing::trace;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{Outcome, PlayerId, Reason, Refusal, Request, RequestId, Turns, limits};
use crate::rules::RequestOutcome;
use crate::server::front::ConnectionId;
use crate::wire::ServerMessage;

/// A request that spends no turn is still a commit, and may send a template, so it counts as this many messages.
const EDIT_COST: u32 = 25;

/// The answer to a request, which waits for a commit.
pub struct RequestReply {
    to: ConnectionId,
    pub player: PlayerId,
    id: RequestId,
    pub request: Request,
    outcome: Result<RequestOutcome, Refusal>,
    /// The player's turns just after the request.
    turns: Turns,
}

impl RequestReply {
    /// After a failed commit, only the retry of an earlier success stands.
    pub fn correct_after_failure(&mut self, cx: &Context) {
        let earlier_outcome = cx.rules.earlier_outcome(self.player, self.id);
        self.outcome = earlier_outcome.unwrap_or(Err(Refusal::storage()));
        self.turns = cx.rules.turns(self.player, cx.now.moment);
    }

    pub fn is_applied(&self) -> bool {
        self.outcome == Ok(RequestOutcome::Applied)
    }

    /// The turns go first, so that a client that has its answer also knows its lock.
    pub fn send(self, players: &OnlinePlayers, cx: &mut Context) {
        match &self.outcome {
            Ok(RequestOutcome::Applied) => players.send_turns(self.player, self.turns, cx),
            _ => cx.reply(self.to, &cx.turns_message(self.turns)),
        }
        // A failing disk makes every placement a refusal, and those must not come free.
        if self.outcome.as_ref().is_err_and(|refusal| refusal.reason == Reason::Storage) {
            cx.charge(self.to, 1);
        }
        cx.reply(self.to, &answer(self.id, self.outcome));
    }
}

/// The clients that send requests through one connection, by their `sender` numbers.
#[derive(Default)]
struct Senders {
    current: Option<u64>,
    /// Those that have since used a newer connection, latest first.
    moved_on: VecDeque<u64>,
}

#[derive(Default)]
pub struct Placing {
    senders: FxHashMap<ConnectionId, Senders>,
}

impl Placing {
    /// `None` if the connection is no player's, which it is told at once. `round` is the one that the
    /// request is meant for, if its client says.
    pub fn handle_request(
        &mut self,
        id: ConnectionId,
        request_id: RequestId,
        request: Request,
        round: Option<u32>,
        players: &OnlinePlayers,
        cx: &mut Context,
    ) -> Option<RequestReply> {
        let (player, device) = match players.require(id) {
            Ok(joined) => joined,
            Err(refusal) => {
                cx.charge(id, 1);
                cx.reply(id, &answer(request_id, Err(refusal)));
                return None;
            }
        };
        let paints = request.paints();
        let outcome =
            self.check_sender(id, request_id.sender, players.connections_of(player)).and_then(
                |()| match !paints || round.is_none_or(|round| round == cx.rules.board().round) {
                    true => cx.rules.apply_once(device, request_id, &request, cx.now),
                    false => cx
                        .rules
                        .earlier_outcome(player, request_id)
                        .unwrap_or(Err(Refusal::other_round())),
                },
            );
        trace!(connection = id.number, player = player.0, ?request, ?outcome, "request");
        // A request that spends no turn counts against the rate limit instead.
        if !paints || outcome != Ok(RequestOutcome::Applied) {
            cx.charge(id, if paints { 1 } else { EDIT_COST });
        }
        let turns = cx.rules.turns(player, cx.now.moment);
        Some(RequestReply { to: id, player, id: request_id, request, outcome, turns })
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.senders.remove(&id);
    }

    /// Refuses a request on a connection that its client has given up for a newer one.
    ///
    /// Such a request can arrive after its retry was refused. It must not be applied then, because
    /// the player has been told no.
    fn check_sender(
        &mut self,
        id: ConnectionId,
        sender: u64,
        players_connections: impl Iterator<Item = ConnectionId>,
    ) -> Result<(), Refusal> {
        let senders = self.senders.entry(id).or_default();
        if senders.moved_on.contains(&sender) {
            return Err(Refusal::new(Reason::Superseded, "this client has a newer connection"));
        }
        if senders.current.replace(sender) != Some(sender) {
            for older in players_connections.take_while(|&other| other < id) {
                let moved_on = &mut self.senders.entry(older).or_default().moved_on;
                moved_on.truncate(limits::RECEIPTS_PER_PLAYER - 1);
                moved_on.push_front(sender);
            }
        }
        Ok(())
    }
}

fn answer(request: RequestId, outcome: Result<RequestOutcome, Refusal>) -> ServerMessage {
    let outcome = match outcome {
        Ok(RequestOutcome::Applied | RequestOutcome::Repeated) => Outcome::Applied,
        Ok(RequestOutcome::Unchanged) => Outcome::Unchanged,
        Err(refusal) => Outcome::Refused(refusal),
    };
    ServerMessage::Answer { number: request.number, outcome }
}
