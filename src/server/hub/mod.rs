//! The server's centre. Inputs are `handle_*`, outputs are `poll_*`, and time is an argument.
//!
//! This file routes. Each kind of request has a file of its own beside it.

mod commits;
mod following;
mod governing;
mod inspecting;
mod intents;
mod joining;
mod placing;
mod quizzing;
mod reports;
mod upkeep;

use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;

use super::backlog::Backlog;
use super::connection::{Flushed, Stage};
use super::connections::Connections;
use super::feed::Feed;
use super::work::{Job, JobResult, LogLine, Topic, template_frame};
use super::write_scheduler::WriteScheduler;
use super::{ConnectionId, Peer};
use crate::model::{
    Board, BuzzRound, Moment, Now, Position, Reason, Refusal, RequestId, RunId, TokenHash, limits,
};
use crate::rules::Rules;
use crate::store::StoredState;
use crate::wire::{ClientMessage, Malformed, ServerMessage, Welcome, discovery};

/// What differs from one server to another, and is not stored.
#[derive(Clone, Debug)]
pub struct Policy {
    pub connections: usize,
    pub players_per_address: u32,
    pub backlog_frames: usize,
    pub most_deltas: usize,
    pub heavy_sweep_writes: usize,
    /// The ways in to this server, for a projector to show.
    pub invitations: Vec<String>,
    /// Of the pass that makes a local connection the host's. With none, nobody is the host.
    pub host_proof: Option<TokenHash>,
}

#[cfg(test)]
impl Policy {
    pub const EXAMPLE_KEY: crate::model::HostKey =
        crate::model::HostKey(crate::model::Token([99; 32]));

    /// For a server on port 0 that takes the example key.
    pub fn example(run: RunId) -> Self {
        Self {
            connections: 99,
            players_per_address: 9,
            backlog_frames: limits::BACKLOG_FRAMES,
            most_deltas: limits::REPAINT_DELTAS,
            heavy_sweep_writes: WriteScheduler::HEAVY_WRITES,
            invitations: vec!["termplace join 192.0.2.7".to_owned()],
            host_proof: Some(Self::EXAMPLE_KEY.proof(run, 0).hash()),
        }
    }
}

/// Something for the edge to do.
pub enum Action {
    Start(Job),
    /// A connection that did not want input wants it again.
    Resume(ConnectionId),
    Log(LogLine),
}

pub struct Server {
    policy: Policy,
    run: RunId,
    rules: Rules,
    feed: Feed,
    connections: Connections,
    commits: commits::Commits,
    orders: governing::Orders,
    awaiting_snapshot: Vec<ConnectionId>,
    /// The shared template's frame.
    template: Option<Arc<[u8]>>,
    intents: intents::Intents,
    reports: reports::Reports,
    quiz: quizzing::Quiz,
    actions: VecDeque<Action>,
    next_upkeep: Moment,
    stopping: bool,
}

impl Server {
    pub fn new(saved: StoredState, policy: Policy, run: RunId) -> Self {
        let StoredState { board, canvas, players, template, position } = saved;
        Self {
            run,
            rules: Rules::new(board, canvas.clone(), players, policy.players_per_address),
            feed: Feed::new(canvas, Backlog::new(position, policy.backlog_frames)),
            connections: Connections::new(WriteScheduler::new(policy.heavy_sweep_writes)),
            commits: commits::Commits::default(),
            orders: governing::Orders::default(),
            awaiting_snapshot: Vec::new(),
            template: template.map(|template| template_frame(Some(&template))),
            actions: VecDeque::new(),
            next_upkeep: Moment::START,
            stopping: false,
            intents: intents::Intents::default(),
            reports: reports::Reports::default(),
            quiz: quizzing::Quiz::default(),
            policy,
        }
    }

    /// A connection that there is no room for is told so by its first and last flush.
    pub fn handle_connect(&mut self, peer: Peer, now: Now) -> ConnectionId {
        let refusal = self.check_room(peer).err();
        let id = self.connections.insert(peer, now.moment);
        if let Some(refusal) = refusal {
            self.turn_away(id, refusal);
        }
        id
    }

    /// While this is false, the connection's bytes stay in its socket until [`Action::Resume`].
    pub fn wants_input(&self, id: ConnectionId) -> bool {
        let wanted =
            self.connections.get(id).is_some_and(|it| !it.paused && it.stage != Stage::Closing);
        wanted && !self.stopping
    }

    pub fn handle_bytes(&mut self, id: ConnectionId, bytes: &[u8], now: Now) {
        if let Some(connection) = self.connections.get_mut(id) {
            connection.inbox.push(bytes);
            self.read_inbox(id, now);
        }
    }

    pub fn handle_writable(&mut self, id: ConnectionId) {
        self.connections.unblock(id);
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId, now: Now) {
        self.unseat(id, now);
        self.connections.remove(id);
    }

    pub fn handle_job_result(&mut self, done: JobResult, now: Now) {
        match done {
            JobResult::Commit(Ok(events)) => self.finish_commit(&events, now),
            JobResult::Commit(Err(error)) => self.fail_commit(&error, now),
            JobResult::Execute(plan, outcome) => self.finish_order(&plan, outcome, now),
            JobResult::Inspect { asker, found } => self.finish_inspect(asker, found, now),
            JobResult::Report { topic, report } => self.finish_report(topic, report, now),
            JobResult::Compress(frame) => self.finish_snapshot(frame),
        }
    }

    /// Takes no more requests. Those already taken are still committed and answered.
    pub fn handle_stop(&mut self) {
        self.stopping = true;
    }

    /// Whether a stop is complete: all is committed, and everyone has been told and has gone.
    pub fn has_stopped(&self) -> bool {
        self.is_drained() && self.connections.len() == 0
    }

    /// What to tell a client that looks for servers.
    pub fn describe(&self, port: u16) -> discovery::Reply {
        let Board { size, settings, .. } = self.rules.board();
        let (width, height, players) =
            (size.width(), size.height(), self.connections.online().players);
        discovery::Reply {
            run: self.run.0,
            port,
            width,
            height,
            players,
            title: settings.title.clone(),
        }
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front().or_else(|| self.start_commit().map(Action::Start))
    }

    /// The next connection to give to [`Server::flush`].
    pub fn poll_flush(&mut self, now: Moment) -> Option<ConnectionId> {
        self.connections.next_to_flush(self.feed.backlog(), now)
    }

    /// Makes one write to a connection's socket, which must not block.
    pub fn flush(&mut self, id: ConnectionId, socket: &mut impl Write) -> Flushed {
        self.connections.flush(id, socket, self.feed.backlog())
    }

    /// Whether it is stopping, and all that it has taken on is on disk.
    fn is_drained(&self) -> bool {
        self.stopping && self.rules.pending() == 0 && self.orders.is_idle()
    }

    fn read_inbox(&mut self, id: ConnectionId, now: Now) {
        loop {
            match self.next_message(id, now) {
                Ok(Some(message)) => self.route(id, message, now),
                Ok(None) => return,
                Err(problem) => return self.reject(id, &problem),
            }
        }
    }

    /// `None` when there is no whole message, or the connection has to wait.
    fn next_message(
        &mut self,
        id: ConnectionId,
        now: Now,
    ) -> Result<Option<ClientMessage>, Malformed> {
        self.welcome(id, now)?;
        let has_room = self.commits.has_room() && self.orders.is_idle() && !self.stopping;
        let Some(connection) = self.connections.get_mut(id).filter(|it| it.is_welcomed()) else {
            return Ok(None);
        };
        loop {
            let was_paused = connection.paused;
            connection.paused = !(has_room && connection.may_speak(now.moment));
            if connection.paused {
                return Ok(None);
            }
            if was_paused {
                self.actions.push_back(Action::Resume(id));
            }
            let Some(frame) = connection.inbox.pop_frame()? else { return Ok(None) };
            (connection.stage, connection.last_heard) = (Stage::Open, now.moment);
            // A placement is charged only if it turns out to place nothing.
            if !matches!(frame, Some(ClientMessage::Place { .. } | ClientMessage::Undo { .. })) {
                connection.rate_limiter.spend(now.moment);
            }
            if frame.is_some() {
                return Ok(frame);
            }
        }
    }

    fn route(&mut self, id: ConnectionId, message: ClientMessage, now: Now) {
        match message {
            ClientMessage::Join { name, token } => self.join(id, &name, token, now),
            ClientMessage::Follow { resume } => self.follow(id, resume),
            ClientMessage::Place { sender, number, pixel } => {
                self.place(id, RequestId { sender, number }, Some(pixel.into()), now);
            }
            ClientMessage::Undo { sender, number } => {
                self.place(id, RequestId { sender, number }, None, now)
            }
            ClientMessage::Inspect { x, y } => self.inspect(id, Position::new(x, y), now),
            ClientMessage::Intend(aim) => self.intend(id, aim, now),
            ClientMessage::Look(areas) => self.look(id, areas),
            ClientMessage::AskActivity => self.ask(id, Topic::Activity, now),
            ClientMessage::AskHeat => self.ask(id, Topic::Heat, now),
            ClientMessage::Unlock(pass) => self.unlock(id, pass),
            ClientMessage::Admin(command) => self.take_order(id, command),
            ClientMessage::AskRoster(skipped) => self.list_players(id, skipped, now),
            ClientMessage::Compete(competes) => self.compete(id, competes, now),
            ClientMessage::Buzz { round } => self.buzz(id, BuzzRound(round), now),
            ClientMessage::Guess { round, text } => self.guess(id, BuzzRound(round), &text, now),
            ClientMessage::Pong(number) => self.echo(id, BuzzRound(number), now),
        }
    }

    /// Answers a preamble that has just arrived.
    fn welcome(&mut self, id: ConnectionId, now: Now) -> Result<(), Malformed> {
        let online = self.connections.online();
        let greeting = self.connections.get_mut(id).filter(|it| it.stage == Stage::Greeting);
        if let Some(connection) = greeting
            && connection.inbox.greet()?
        {
            (connection.stage, connection.told_online) = (Stage::Welcomed, online);
            let position = self.feed.backlog().head().position;
            let welcome = Welcome::new(self.rules.board(), self.run, online, position, now.moment);
            self.reply(id, &ServerMessage::Welcome(Box::new(welcome)));
            self.introduce_quiz(id, now);
        }
        Ok(())
    }

    fn check_room(&self, peer: Peer) -> Result<(), Refusal> {
        let Policy { connections: most, players_per_address, .. } = self.policy;
        let share = (players_per_address as usize).saturating_mul(limits::CONNECTIONS_PER_PLAYER);
        let share = share.min(most / 2);
        let message = match peer.remote_address() {
            _ if self.connections.len() >= most => {
                format!("the server is full, at its limit of {most} connections")
            }
            Some(address) if self.connections.count_from(address) >= share => format!(
                "{address} has its limit of {share} connections; \
                 the host can raise --players-per-address"
            ),
            _ => return Ok(()),
        };
        Err(Refusal::new(Reason::Full, message))
    }

    /// Takes up a paused connection's messages again, if it may speak.
    fn resume(&mut self, id: ConnectionId, now: Now) {
        if self.connections.get(id).is_some_and(|connection| connection.paused) {
            self.read_inbox(id, now);
        }
    }

    /// Ends a connection's wait for the store.
    fn answer_query(&mut self, id: ConnectionId, answer: Option<&ServerMessage>, now: Now) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        connection.querying = false;
        answer.inspect(|answer| self.reply(id, answer));
        self.resume(id, now);
    }

    fn reply(&mut self, id: ConnectionId, message: &ServerMessage) {
        self.connections.reply(id, message, self.feed.backlog());
    }

    fn reject(&mut self, id: ConnectionId, problem: &Malformed) {
        let reason = match problem {
            Malformed::Version(_) => Reason::Version,
            _ => Reason::Protocol,
        };
        self.turn_away(id, Refusal::new(reason, problem.to_string()));
    }

    fn turn_away(&mut self, id: ConnectionId, refusal: Refusal) {
        if let Some(peer) = self.connections.get(id).map(|connection| connection.peer) {
            self.log(LogLine::TurnedAway { peer, why: refusal.message.clone() });
        }
        self.connections.close(id, refusal, self.feed.backlog());
    }

    fn log(&mut self, line: LogLine) {
        self.actions.push_back(Action::Log(line));
    }
}

#[cfg(test)]
impl Server {
    /// Panics if a queue has outgrown its bound.
    pub fn assert_bounded(&mut self, largest_read: usize) {
        assert!(self.feed.backlog().frames() <= self.policy.backlog_frames);
        assert!(self.rules.pending() <= limits::HELD_REPLIES);
        for (_, connection) in self.connections.iter_mut() {
            assert!(connection.inbox.len() <= limits::CLIENT_FRAME_BYTES + largest_read);
            assert!(connection.outbox.own_bytes() <= 2 * limits::UNREAD_REPLY_BYTES);
            assert!(connection.in_flight <= limits::REQUESTS_IN_FLIGHT);
        }
    }
}
