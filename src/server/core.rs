//! The server without its sockets, threads or clock. Inputs are `handle_*`, outputs are `poll_*`, and
//! time is an argument.

use std::collections::VecDeque;
use std::io::Write;

use super::front::{ConnectionId, Flushed, Front, FrontConfig, FrontEvent, Input, Peer};
use super::game::{Action, Context, Game};
use super::jobs::{Job, JobResult};
use super::journal::Journal;
use super::log::LogLine;
use super::policy::Policy;
use crate::model::{Board, Invitation, Moment, Now, QuizConfig, RunId, WallTime, earliest};
use crate::rules::{Rules, StoredState};
use crate::wire::{Malformed, discovery};

/// Joins the front, which moves bytes, to the game, which decides.
pub struct Server {
    front: Front,
    game: Game,
    rules: Rules,
    actions: VecDeque<Action>,
    journal: Journal,
    /// The time of the latest input, for the journal.
    wall: WallTime,
}

impl Server {
    pub fn new(mut stored: StoredState, policy: Policy, run: RunId) -> Self {
        let (canvas, position, quiz) = (stored.canvas.clone(), stored.position, stored.quiz.take());
        let players_per_address = stored.players_per_address.unwrap_or(policy.players_per_address);
        let Policy { connections, backlog_frames, charge_per_write, .. } = policy;
        let config =
            FrontConfig { run, connections, players_per_address, backlog_frames, charge_per_write };
        let rules = Rules::new(stored, players_per_address);
        let front = Front::new(config, canvas, position, rules.templates().get(&None));
        Self {
            front,
            game: Game::new(&policy, &rules, quiz),
            rules,
            actions: VecDeque::new(),
            journal: Journal::default(),
            wall: WallTime::EARLIEST,
        }
    }

    /// Makes this a server for one quiz, which stops after it.
    pub fn host_quiz(&mut self, config: QuizConfig, seats: u8) {
        self.game.host_quiz(config, seats);
    }

    /// A connection that there is no room for is told so by its first and last flush.
    pub fn handle_connect(&mut self, peer: Peer, now: Now) -> ConnectionId {
        self.front.handle_connect(peer, now.moment)
    }

    /// While this is false, the connection's bytes stay in its socket until [`Action::Resume`].
    pub fn wants_input(&self, id: ConnectionId) -> bool {
        self.front.wants_input(id) && !self.game.is_stopping()
    }

    pub fn handle_bytes(&mut self, id: ConnectionId, bytes: &[u8], now: Now) {
        self.front.handle_bytes(id, bytes);
        self.with_game(now, |game, cx| read_input(id, game, cx));
    }

    /// Turns away a peer whose bytes have not come as far as the protocol.
    pub fn handle_malformed(&mut self, id: ConnectionId, problem: &Malformed) {
        self.front.reject(id, problem);
    }

    pub fn handle_writable(&mut self, id: ConnectionId) {
        self.front.handle_writable(id);
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId, now: Now) {
        self.front.handle_disconnect(id);
        self.with_game(now, |game, cx| game.handle_disconnect(id, cx));
    }

    pub fn handle_job_result(&mut self, result: JobResult, now: Now) {
        self.with_game(now, |game, cx| game.handle_job_result(result, cx));
    }

    /// When [`Server::handle_time`] is next needed, besides after any other input.
    pub fn deadline(&self) -> Option<Moment> {
        earliest([self.front.deadline(), self.game.deadline(&self.rules, &self.front)])
    }

    pub fn handle_time(&mut self, now: Now) {
        self.with_game(now, |game, cx| cx.front.handle_time(game.online(cx.front), now.moment));
        self.with_game(now, Game::handle_time);
    }

    /// Takes no more requests. Those already taken are still committed and answered.
    pub fn handle_stop(&mut self) {
        self.game.handle_stop();
    }

    /// Whether a stop is complete: all is committed, and everyone has been told and has gone.
    pub fn has_stopped(&self) -> bool {
        self.game.is_drained(&self.rules) && self.front.is_empty()
    }

    pub fn is_committing(&self) -> bool {
        self.game.is_committing()
    }

    pub fn players_per_address(&self) -> u32 {
        self.front.players_per_address()
    }

    /// How many pixels have been published in all of the canvas's history.
    pub fn position(&self) -> u64 {
        self.front.position()
    }

    pub fn set_invitation(&mut self, invitation: Invitation, now: Now) {
        self.with_game(now, |game, cx| game.set_invitation(invitation, cx));
    }

    /// Takes a line that another part of the program has written to the log.
    pub fn handle_logged(&mut self, line: &LogLine, now: Now) {
        self.journal.record(line, now.wall);
    }

    /// What to tell a client that looks for servers.
    pub fn describe(&self, port: u16) -> discovery::Reply {
        let Board { size, settings, .. } = self.rules.board();
        discovery::Reply {
            run: self.front.run(),
            port,
            size: *size,
            players: self.game.online(&self.front).players,
            title: settings.title.clone(),
        }
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        let from_front = |event| match event {
            FrontEvent::Compress(job) => Action::Start(Job::Compress(job)),
            FrontEvent::Resumed(id) => Action::Resume(id),
            FrontEvent::TurnedAway { peer, why } => Action::Log(LogLine::TurnedAway { peer, why }),
        };
        let commit = || self.game.poll_commit(&mut self.rules).map(Job::Store).map(Action::Start);
        let action = self
            .actions
            .pop_front()
            .or_else(|| self.front.poll_event().map(from_front))
            .or_else(commit)?;
        if let Action::Log(line) = &action {
            self.journal.record(line, self.wall);
        }
        Some(action)
    }

    /// The next connection to give to [`Server::flush`].
    pub fn poll_flush(&mut self, now: Moment) -> Option<ConnectionId> {
        self.front.poll_flush(now)
    }

    /// Makes one write to a connection's socket, which must not block.
    pub fn flush(&mut self, id: ConnectionId, socket: &mut impl Write) -> Flushed {
        self.front.flush(id, socket)
    }

    /// Lets the game handle something, and then reads the connections that this has unblocked.
    fn with_game(&mut self, now: Now, handle: impl FnOnce(&mut Game, &mut Context)) {
        let Self { front, game, rules, actions, journal, wall } = self;
        *wall = now.wall;
        let cx = &mut Context { rules, front, actions, journal, now };
        handle(game, cx);
        while let Some(id) = cx.front.poll_retry() {
            read_input(id, game, cx);
        }
    }

    /// Panics if a queue has outgrown its bound.
    #[cfg(test)]
    pub fn assert_bounded(&self, largest_read: usize) {
        assert!(self.rules.pending() <= crate::model::limits::HELD_REPLIES);
        self.front.assert_bounded(largest_read);
        self.game.assert_bounded();
    }
}

fn read_input(id: ConnectionId, game: &mut Game, cx: &mut Context) {
    while let Some(input) = cx.front.poll_input(id, game.is_ready_for(id), cx.now.moment) {
        match input {
            Input::Message(message) if game.must_wait(id, &message) => {
                return cx.front.put_back(id, message);
            }
            input => game.handle_input(id, input, cx),
        }
    }
}
