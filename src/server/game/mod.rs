//! The game behind the front: routing each message to the part that deals with it.
//!
//! Each part is a type that owns its state, for each connection too, and borrows a [`Context`] and
//! the other parts that it has to read. What one part's change means for another is said here
//! and in `announcing`.

mod admin;
mod aim_index;
mod announcing;
mod commits;
mod context;
mod devices;
mod gate;
mod held_reply;
mod hosts;
mod intents;
mod job_pacer;
mod past;
mod placing;
mod players;
mod progress;
mod queries;
mod quiz;
mod roster;
mod scores;
mod teams;

use std::time::Duration;

use admin::Admin;
use commits::Commits;
pub use context::{Action, Context};
use gate::Gate;
use held_reply::HeldReply;
use hosts::Hosts;
use intents::Intents;
use past::Past;
use placing::{Placing, RequestReply};
use players::{JoinReply, OnlinePlayers};
use queries::{Queries, Sources};
use quiz::Quiz;
use scores::Scores;
use teams::Teams;

use super::front::{ConnectionId, Front, Held, Input, Picture};
use super::jobs::{JobResult, StoreJob};
use super::log::LogLine;
use super::policy::Policy;
use super::repaint_task::RepaintLimits;
use crate::model::{
    BuzzRound, Cause, Edit, Invitation, Moment, Online, PlayerId, Query, QuizConfig, Refusal,
    Request, StoredQuiz, earliest,
};
use crate::rules::Rules;
use crate::wire::{ClientMessage, ServerMessage};

/// Forgetting addresses is in no hurry, so it has no deadline. The loop wakes often enough by itself.
const FORGETTING_INTERVAL: Duration = Duration::from_secs(60 * 60);

pub struct Game {
    commits: Commits<HeldReply>,
    players: OnlinePlayers,
    placing: Placing,
    hosts: Hosts,
    admin: Admin,
    intents: Intents,
    queries: Queries,
    past: Past,
    quiz: Quiz,
    scores: Scores,
    teams: Teams,
    gate: Gate,
    next_forgetting: Moment,
    is_stopping: bool,
}

impl Game {
    pub fn new(policy: &Policy, rules: &Rules, quiz: Option<StoredQuiz>) -> Self {
        Self {
            commits: Commits::new(),
            players: OnlinePlayers::default(),
            placing: Placing::default(),
            hosts: Hosts::new(policy.host_proof),
            admin: Admin::new(RepaintLimits {
                step_rows: policy.repaint_step_rows,
                most_deltas: policy.most_deltas,
            }),
            intents: Intents::default(),
            queries: Queries::default(),
            past: Past::default(),
            quiz: Quiz::restored(quiz, rules),
            scores: Scores::default(),
            teams: Teams::new(rules.templates()),
            gate: Gate::new(policy.invitation.clone()),
            next_forgetting: Moment::START,
            is_stopping: false,
        }
    }

    pub fn host_quiz(&mut self, config: QuizConfig, seats: u8) {
        self.quiz = Quiz::standalone(config, seats);
    }

    pub fn set_invitation(&mut self, invitation: Invitation, cx: &mut Context) {
        self.gate.set_ways(invitation);
        self.gate.announce(cx);
        self.gate.invitation(cx).into_iter().for_each(|it| cx.log(LogLine::NewInvitation(it)));
    }

    pub fn online(&self, front: &Front) -> Online {
        Online { players: self.players.count(), watchers: front.watchers() }
    }

    pub fn is_committing(&self) -> bool {
        self.commits.is_in_progress()
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping
    }

    /// Whether it is stopping, and all that it has taken on is on disk.
    pub fn is_drained(&self, rules: &Rules) -> bool {
        self.is_stopping && rules.pending() == 0 && self.admin.is_idle()
    }

    /// Whether it can take a connection's next message. A join or a question for the store holds
    /// back the messages after it.
    pub fn is_ready_for(&self, id: ConnectionId) -> bool {
        self.takes_changes()
            && self.commits.has_room_for(id)
            && !self.players.is_joining(id)
            && !self.queries.is_waiting(id)
    }

    /// Whether a message that has been read has to be put back for now. A connection's requests take
    /// effect in the order that it sent them, so they also wait for its own admin command.
    pub fn must_wait(&self, id: ConnectionId, message: &ClientMessage) -> bool {
        match message {
            ClientMessage::Request { .. } => {
                self.admin.holds_placing() || self.admin.is_asked_by(id)
            }
            ClientMessage::Pong(_) | ClientMessage::GotPiece | ClientMessage::CancelCommand => {
                false
            }
            _ => self.admin.is_asked_by(id),
        }
    }

    pub fn handle_stop(&mut self) {
        self.is_stopping = true;
    }

    pub fn handle_input(&mut self, id: ConnectionId, input: Input, cx: &mut Context) {
        match input {
            Input::Preamble if cx.front.peer(id).is_some_and(|peer| peer.is_stranger) => cx.reply(
                id,
                &ServerMessage::Gate { canvas: cx.rules.board().id, run: cx.front.run() },
            ),
            Input::Preamble => self.welcome(id, cx),
            Input::Message(ClientMessage::UsePieces) => cx.front.use_pieces(id),
            Input::Message(message) if cx.front.is_welcomed(id) => {
                self.handle_message(id, message, cx)
            }
            Input::Message(ClientMessage::Knock { keys, tokens }) => {
                if self.gate.handle_knock(id, (&keys, &tokens), &self.hosts, cx) {
                    self.welcome(id, cx);
                }
            }
            Input::Message(_) => cx.front.turn_away(id, Refusal::uninvited(false)),
        }
    }

    fn welcome(&mut self, id: ConnectionId, cx: &mut Context) {
        cx.front.welcome(id, cx.rules.board(), self.online(cx.front), cx.now.moment);
        if let Some(invitation) = self.gate.invitation(cx) {
            cx.reply(id, &ServerMessage::Invitation(invitation));
        }
        self.quiz.handle_welcomed(id, cx);
        self.admin.handle_welcomed(id, cx);
    }

    fn handle_message(&mut self, id: ConnectionId, message: ClientMessage, cx: &mut Context) {
        use ClientMessage as M;
        let now = cx.now.moment;
        match (message, self.players.player_of(id)) {
            (M::Holds { tag, bytes, is_template }, _) => {
                let picture = if is_template { Picture::Template } else { Picture::Canvas };
                cx.front.handle_held(id, picture, Held { tag, bytes });
            }
            (M::Follow { resume }, _) => cx.front.follow(id, resume),
            (M::GotPiece, _) => cx.front.handle_got_piece(id),
            (M::Join { name, token, arrival }, _) => {
                if let Some(reply) = self.players.handle_join(id, (&name, token, &arrival), cx) {
                    self.send_when_committed(Some(id), HeldReply::Join(reply), cx);
                }
            }
            (M::Request { id: request_id, round, request }, _) => {
                let Self { placing, players, .. } = self;
                if let Some(it) =
                    placing.handle_request(id, request_id, request, round, players, cx)
                {
                    self.send_when_committed(Some(id), HeldReply::Request(it), cx);
                }
            }
            (M::Ask { id: number, query }, _) => {
                let Self { players, hosts, quiz, .. } = self;
                let (asker, from) = ((id, number), Sources { players, hosts, quiz });
                match query {
                    Query::Past(query) => self.past.handle_ask(asker, query, from, cx),
                    Query::NextPart => self.past.handle_next_part(asker, cx),
                    query => self.queries.handle_ask(asker, query, from, cx),
                }
            }
            (M::Look(areas), _) => {
                cx.front.set_view(id, areas.first().copied());
                self.intents.handle_look(id, areas)
            }
            (M::Intend(aim), Some(player)) => self.intents.handle_aim(player, aim, cx),
            (M::Unlock(proof), _) => self.hosts.handle_unlock(id, proof, cx),
            (M::Command { number, command }, _) => {
                self.admin.handle_command((id, number), command, &self.hosts, &self.players, cx)
            }
            (M::CancelCommand, _) => self.admin.handle_cancel(id, cx),
            (M::Compete(competes), _) => self.quiz.handle_compete(id, competes, &self.players, cx),
            (M::Pong(number), Some(player)) => {
                self.quiz.handle_pong(player, BuzzRound(number), now)
            }
            (M::Move(quiz_move), Some(player)) => {
                self.quiz.handle_move(player, quiz_move, now);
                self.store_quiz(cx);
            }
            (M::Intend(_) | M::Pong(_) | M::Move(_), None)
            | (M::UsePieces | M::Knock { .. } | M::Unknown, _) => {}
        }
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId, cx: &mut Context) {
        self.placing.handle_disconnect(id);
        self.hosts.handle_disconnect(id);
        self.gate.handle_disconnect(id);
        self.intents.handle_disconnect(id);
        self.queries.handle_disconnect(id);
        self.past.handle_disconnect(id);
        self.quiz.handle_disconnect(id);
        self.teams.handle_disconnect(id, cx);
        if let Some(player) = self.players.handle_disconnect(id, cx) {
            self.update_presence(player, cx);
        }
    }

    pub fn handle_job_result(&mut self, result: JobResult, cx: &mut Context) {
        match result {
            JobResult::Commit(Ok(events)) => {
                for reply in self.commits.handle_success(&events, self.players.count(), cx) {
                    self.send(reply, cx);
                }
            }
            JobResult::Commit(Err(error)) => {
                for mut reply in self.commits.handle_failure(&error, cx) {
                    reply.correct_after_failure(cx);
                    self.send(reply, cx);
                }
            }
            JobResult::Execute(plan, outcome) => {
                if self.admin.handle_outcome(&plan, outcome, cx) {
                    self.announce(*plan, cx);
                }
            }
            JobResult::Repaint(task) => self.admin.handle_step(task, self.is_stopping, cx),
            JobResult::Checkpoint { is_behind } => self.admin.continue_checkpoint(is_behind, cx),
            JobResult::Answer(pages) => self.queries.handle_answers(pages, &self.players, cx),
            JobResult::History(result) => self.past.handle_result(result, cx),
            JobResult::KeyFrameSaved => self.past.handle_saved(cx),
            JobResult::Compress(frame) => cx.front.handle_compressed(frame),
        }
    }

    pub fn deadline(&self, rules: &Rules, front: &Front) -> Option<Moment> {
        earliest([
            self.commits.deadline(),
            self.queries.deadline(),
            self.past.deadline(front.position()),
            self.intents.deadline(),
            self.quiz.deadline(),
            self.scores.deadline().filter(|_| self.takes_changes()),
            self.admin.countdown_deadline(rules).filter(|_| self.takes_changes()),
            self.admin.can_advance(rules).then_some(Moment::START),
        ])
    }

    pub fn handle_time(&mut self, cx: &mut Context) {
        if cx.now.moment >= self.next_forgetting {
            self.next_forgetting = cx.now.moment + FORGETTING_INTERVAL;
            cx.rules.forget_addresses(cx.now);
        }
        self.commits.handle_time(cx.now.moment);
        self.queries.handle_time(cx);
        self.past.handle_time(cx);
        self.quiz.handle_time(&self.players, cx);
        self.store_quiz(cx);
        self.is_stopping |= self.quiz.has_standalone_ended();
        if self.is_drained(cx.rules) {
            let why = Cause::Stopping.refusal("the host stopped the server");
            cx.front.outbox().close_all(&why);
        }
        self.intents.handle_time(&self.players, cx);
        if self.takes_changes() {
            self.admin.record_countdown_end(cx);
        }
        self.admin.advance(&self.players, &self.quiz, !self.scores.is_empty(), cx);
    }

    pub fn poll_commit(&mut self, rules: &mut Rules) -> Option<StoreJob> {
        self.commits.poll_job(rules)
    }

    /// Whether the rules may be changed now.
    fn takes_changes(&self) -> bool {
        !self.admin.is_exclusive() && !self.is_stopping
    }

    fn store_quiz(&mut self, cx: &mut Context) {
        self.scores.add(std::iter::from_fn(|| self.quiz.poll_note()));
        while self.takes_changes()
            && let Some(reply) = self.scores.poll(cx)
        {
            self.send_when_committed(None, HeldReply::Score(reply), cx);
        }
    }

    fn send_when_committed(
        &mut self,
        asker: Option<ConnectionId>,
        reply: HeldReply,
        cx: &mut Context,
    ) {
        if let Some(reply) = self.commits.hold(asker, reply, cx.rules) {
            self.send(reply, cx);
        }
    }

    fn send(&mut self, reply: HeldReply, cx: &mut Context) {
        match reply {
            HeldReply::Join(reply) => self.finish_join(reply, cx),
            HeldReply::Request(reply) => self.finish_request(reply, cx),
            HeldReply::Score(reply) => self.scores.finish(reply, &self.players, cx),
        }
    }

    fn finish_request(&mut self, reply: RequestReply, cx: &mut Context) {
        let (player, is_edit) = (reply.player, matches!(reply.request, Request::Edit(_)));
        // Also after a refusal, since a connection that has joined meanwhile may have heard of a change
        // that the disk has not taken.
        match &reply.request {
            Request::PickTeam(_) => self.send_profile(player, cx),
            Request::Edit(Edit::Rename(name)) => {
                let old =
                    cx.rules.state().players.former_name(player).filter(|_| reply.is_applied());
                if let Some(old) = old.cloned() {
                    cx.log(LogLine::Renamed { old, new: name.clone() });
                    self.queries.forget_reports();
                }
                self.announce_name(player, cx);
            }
            _ => {}
        }
        reply.send(&self.players, cx);
        if is_edit {
            self.close_revoked(player, cx);
        }
    }

    fn finish_join(&mut self, mut reply: JoinReply, cx: &mut Context) {
        // Joining goes on during a rollback, so its ban can take effect while this reply is held.
        reply.outcome = reply.outcome.and_then(|device| {
            let player = cx.rules.state().check_device(device)?;
            self.quiz.claim_seat(reply.to, player, cx).map(|()| device)
        });
        reply.former_player.into_iter().for_each(|player| self.close_revoked(player, cx));
        if let Some(player) = self.players.finish_join(reply, cx) {
            self.teams.send_template(player, &self.players, cx);
            self.update_presence(player, cx);
        }
    }

    /// Follows a change in which connections are a player's.
    fn update_presence(&mut self, player: PlayerId, cx: &Context) {
        self.quiz.update_presence(player, &self.players, cx);
        if !self.players.contains(player) {
            self.intents.withdraw(player);
        }
    }

    #[cfg(test)]
    pub fn assert_bounded(&self) {
        self.commits.assert_bounded();
    }
}
