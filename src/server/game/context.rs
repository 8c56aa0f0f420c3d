//! What every part of the game may touch, besides its own state.

use std::collections::VecDeque;

use crate::model::{Invitation, Now, Relative, Turns};
use crate::rules::Rules;
use crate::server::front::{ConnectionId, Front};
use crate::server::jobs::{Job, StoreJob};
use crate::server::journal::Journal;
use crate::server::log::LogLine;
use crate::wire::ServerMessage;

/// Something for the edge to do.
pub enum Action {
    Start(Job),
    /// A connection that did not want input wants it again.
    Resume(ConnectionId),
    Log(LogLine),
    /// For other threads to read.
    Publish(Invitation),
}

pub struct Context<'a> {
    pub rules: &'a mut Rules,
    pub front: &'a mut Front,
    pub actions: &'a mut VecDeque<Action>,
    pub journal: &'a Journal,
    pub now: Now,
}

impl Context<'_> {
    pub fn reply(&mut self, id: ConnectionId, message: &ServerMessage) {
        self.front.outbox().reply(id, message);
    }

    pub fn broadcast(&mut self, message: &ServerMessage) {
        self.front.outbox().broadcast(message);
    }

    /// Counts `messages` against a connection's rate limit.
    pub fn charge(&mut self, id: ConnectionId, messages: u32) {
        self.front.outbox().charge(id, messages, self.now.moment);
    }

    pub fn start(&mut self, job: StoreJob) {
        self.actions.push_back(Action::Start(Job::Store(job)));
    }

    pub fn log(&mut self, line: LogLine) {
        self.actions.push_back(Action::Log(line));
    }

    pub fn turns_message(&self, turns: Turns) -> ServerMessage {
        let (now, pace) = (self.now.moment, self.rules.board().settings.pace);
        ServerMessage::Turns(Relative::new(turns.at(now, pace), now))
    }
}
