//! The game behind the front: routing each message to the part that deals with it.
//!
//! Each part is a type that owns its state, for each connection too, and borrows a [`Context`] and
//! the other parts that it has to read. What one part's change means for another is said here
//! and in `announcing`.

mod admin;
mod aim_index;
mod announcing;
mod board;
mod commits;
mod context;
mod held_reply;
mod hosts;
mod inspections;
mod intents;
mod job_pacer;
mod placing;
mod players;
mod progress;
mod quiz;
mod reports;
mod roster;
mod scores;
mod teams;

use admin::Admin;
use commits::Commits;
pub use context::{Action, Context};
use held_reply::HeldReply;
use hosts::Hosts;
use inspections::Inspections;
use intents::Intents;
use placing::Placing;
use players::{JoinReply, OnlinePlayers};
use quiz::Quiz;
use reports::Reports;
use scores::Scores;
use teams::Teams;

use super::front::{ConnectionId, Front, Input};
use super::jobs::{JobResult, StoreJob, Topic};
use super::policy::Policy;
use super::repaint_task::RepaintLimits;
use crate::model::{
    BuzzRound, Invitation, Moment, Online, PlayerId, Position, QuizConfig, Reason, Refusal,
    Request, RequestId, Templates, Token, earliest,
};
use crate::rules::Rules;
use crate::wire::{ClientMessage, ServerMessage};

pub struct Game {
    commits: Commits<HeldReply>,
    players: OnlinePlayers,
    placing: Placing,
    hosts: Hosts,
    admin: Admin,
    intents: Intents,
    inspections: Inspections,
    reports: Reports,
    quiz: Quiz,
    scores: Scores,
    teams: Teams,
    is_stopping: bool,
}

impl Game {
    pub fn new(policy: &Policy, templates: &Templates) -> Self {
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
            inspections: Inspections::default(),
            reports: Reports::new(policy.invitation.clone()),
            quiz: Quiz::default(),
            scores: Scores::default(),
            teams: Teams::new(templates),
            is_stopping: false,
        }
    }

    pub fn host_quiz(&mut self, config: QuizConfig, seats: u8) {
        self.quiz = Quiz::standalone(config, seats);
    }

    pub fn set_invitation(&mut self, invitation: Invitation, cx: &mut Context) {
        self.reports.set_invitation(invitation, cx);
    }

    pub fn online(&self, front: &Front) -> Online {
        Online { players: self.players.count(), watchers: front.connections.watchers() }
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
            && !self.inspections.is_waiting(id)
            && !self.reports.is_waiting(id)
    }

    /// Whether a message that has been read has to be put back for now. A connection's requests take
    /// effect in the order that it sent them, so they also wait for its own admin command.
    pub fn must_wait(&self, id: ConnectionId, message: &ClientMessage) -> bool {
        match message {
            ClientMessage::Place { .. }
            | ClientMessage::PlaceIn { .. }
            | ClientMessage::Undo { .. } => {
                self.admin.holds_placing() || self.admin.is_asked_by(id)
            }
            ClientMessage::Pong(_) | ClientMessage::GotPiece | ClientMessage::CancelAdmin => false,
            _ => self.admin.is_asked_by(id),
        }
    }

    pub fn handle_stop(&mut self) {
        self.is_stopping = true;
    }

    pub fn handle_input(&mut self, id: ConnectionId, input: Input, cx: &mut Context) {
        match input {
            Input::Preamble => {
                cx.front.welcome(id, cx.rules.board(), self.online(cx.front), cx.now.moment);
                board::send_after_welcome(id, cx);
                self.quiz.handle_welcomed(id, cx);
                self.admin.handle_welcomed(id, cx);
            }
            Input::Message(message) => self.handle_message(id, message, cx),
        }
    }

    fn handle_message(&mut self, id: ConnectionId, message: ClientMessage, cx: &mut Context) {
        use ClientMessage as M;
        let now = cx.now.moment;
        match (message, self.players.player_of(id)) {
            (M::Follow { resume }, _) => cx.front.follow(id, resume),
            (M::UsePieces, _) => cx.front.use_pieces(id),
            (M::GotPiece, _) => cx.front.handle_got_piece(id),
            (M::Join { name, token }, _) => {
                if let Some(reply) = self.players.handle_join(id, &name, Token(token), cx) {
                    self.send_when_committed(Some(id), HeldReply::Join(reply), cx);
                }
            }
            (M::Place { sender, number, pixel }, _) => self.handle_request(
                id,
                RequestId { sender, number },
                Request::Place(pixel.into()),
                None,
                cx,
            ),
            (M::PlaceIn { round, sender, number, pixel }, _) => self.handle_request(
                id,
                RequestId { sender, number },
                Request::Place(pixel.into()),
                Some(round),
                cx,
            ),
            (M::Undo { sender, number }, _) => {
                self.handle_request(id, RequestId { sender, number }, Request::Undo, None, cx)
            }
            (M::AskFile, _) => self.reports.handle_ask_file(id, cx),
            (M::Inspect { x, y }, _) => {
                self.inspections.handle_inspect(id, Position::new(x, y), cx)
            }
            (M::AskActivity, _) => self.reports.handle_ask(id, Topic::Activity, cx),
            (M::AskHeat, _) => self.reports.handle_ask(id, Topic::Heat, cx),
            (M::Look(areas), _) => self.intents.handle_look(id, areas),
            (M::Intend(aim), Some(player)) => self.intents.handle_aim(player, aim, cx),
            (M::Unlock(proof), _) => self.hosts.handle_unlock(id, Token(proof), cx),
            (M::AskRoster(skipped), _) => {
                self.hosts.handle_ask_roster(id, skipped, roster::to_released, &self.players, cx)
            }
            (M::AskPeople(skipped), _) => {
                self.hosts.handle_ask_roster(id, skipped, ServerMessage::People, &self.players, cx)
            }
            (M::AskStandings { .. }, _) if self.quiz.is_standalone() => {
                cx.charge(id, 1);
                cx.reply(id, &ServerMessage::StandingsRefused(Quiz::no_canvas().into()));
            }
            (M::AskStandings { round, page }, _) => {
                self.reports.handle_ask_standings(id, round, page, cx)
            }
            (M::PickTeam(team), _) => {
                if let Some(reply) = self.teams.handle_pick(id, &team, &self.players, cx) {
                    self.send_when_committed(Some(id), HeldReply::Pick(reply), cx);
                }
            }
            (M::Admin(command), _) => {
                self.admin.handle_command(id, command, &self.hosts, &self.players, cx)
            }
            (M::CancelAdmin, _) => self.admin.handle_cancel(id, cx),
            (M::Compete(competes), _) => self.quiz.handle_compete(id, competes, &self.players, cx),
            (M::Pong(number), Some(player)) => {
                self.quiz.handle_pong(player, BuzzRound(number), now)
            }
            (M::Buzz { round }, Some(player)) => {
                self.quiz.handle_buzz(player, BuzzRound(round), now)
            }
            (M::Guess { round, text }, Some(player)) => {
                self.quiz.handle_guess(player, BuzzRound(round), &text, now);
                self.store_points(cx);
            }
            (M::Intend(_) | M::Pong(_) | M::Buzz { .. } | M::Guess { .. }, None) => {}
        }
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId, cx: &mut Context) {
        self.placing.handle_disconnect(id);
        self.hosts.handle_disconnect(id);
        self.intents.handle_disconnect(id);
        self.reports.handle_disconnect(id);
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
                    self.announce(plan.changes, cx);
                }
            }
            JobResult::Repaint(task) => self.admin.handle_step(task, self.is_stopping, cx),
            JobResult::Checkpoint { is_behind } => self.admin.continue_checkpoint(is_behind, cx),
            JobResult::Inspect(answers) => {
                self.inspections.finish(answers, self.players.count(), cx)
            }
            JobResult::Report { topic, report } => {
                self.reports.finish_report(topic, report, &self.players, cx);
            }
            JobResult::Standings { asker, page } => self.reports.finish_standings(asker, page, cx),
            JobResult::Locate(asker, path) => self.reports.finish_locating(asker, path, cx),
            JobResult::Pending(job) => cx.start(job),
            JobResult::Compress(frame) => cx.front.handle_compressed(frame),
        }
    }

    pub fn deadline(&self, rules: &Rules) -> Option<Moment> {
        earliest([
            self.commits.deadline(),
            self.inspections.deadline(),
            self.intents.deadline(),
            self.quiz.deadline(),
            self.scores.deadline().filter(|_| self.takes_changes()),
            self.admin.countdown_deadline(rules).filter(|_| self.takes_changes()),
            self.admin.can_advance(rules).then_some(Moment::START),
        ])
    }

    pub fn handle_time(&mut self, cx: &mut Context) {
        self.commits.handle_time(cx.now.moment);
        self.inspections.handle_time(cx);
        self.quiz.handle_time(&self.players, cx);
        self.store_points(cx);
        self.is_stopping |= self.quiz.has_standalone_ended();
        if self.is_drained(cx.rules) {
            let why = Refusal::new(Reason::Stopping, "the host stopped the server");
            cx.front.connections.close_all(&why);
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

    fn handle_request(
        &mut self,
        id: ConnectionId,
        request_id: RequestId,
        request: Request,
        round: Option<u32>,
        cx: &mut Context,
    ) {
        if let Some(reply) =
            self.placing.handle_request(id, request_id, request, round, &self.players, cx)
        {
            self.send_when_committed(Some(id), HeldReply::Request(reply), cx);
        }
    }

    fn store_points(&mut self, cx: &mut Context) {
        self.scores.add(std::iter::from_fn(|| self.quiz.poll_points()));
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
            HeldReply::Request(reply) => reply.send(&self.players, cx),
            HeldReply::Score(reply) => self.scores.finish(reply, &self.players, cx),
            HeldReply::Pick(reply) => self.teams.finish_pick(reply, &self.players, cx),
        }
    }

    fn finish_join(&mut self, mut reply: JoinReply, cx: &mut Context) {
        // Joining goes on during a rollback, so its ban can take effect while this reply is held.
        if let Ok(player) = reply.outcome
            && let Err(refusal) =
                cx.rules.check_ban(player).and_then(|()| self.quiz.claim_seat(reply.to, player, cx))
        {
            reply.outcome = Err(refusal);
        }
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
