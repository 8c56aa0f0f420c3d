//! All that the game may do to connections: send to them, close them, and set their allowances.

use std::sync::Arc;
use std::time::Duration;

use tracing::debug;

use super::connection::Connection;
use super::connections::Connections;
use super::table::ConnectionId;
use crate::model::{Moment, Refusal, limits};
use crate::wire::{self, ServerMessage};

/// An id that has gone is ignored by every method, so a late reply needs no check.
pub struct Outbox<'a>(pub(super) &'a mut Connections);

impl Outbox<'_> {
    pub fn welcomed(&self) -> Vec<ConnectionId> {
        self.0.ids(Connection::is_welcomed)
    }

    /// Whether the connection's socket is full.
    pub fn is_blocked(&self, id: ConnectionId) -> bool {
        self.0.table.get(id).is_some_and(Connection::is_blocked)
    }

    /// Queues a message to be written ahead of any sweep.
    pub fn reply(&mut self, id: ConnectionId, message: &ServerMessage) {
        if let Some(connection) = self.0.table.get_mut(id).filter(|it| !it.is_closing()) {
            connection.output.push(message, &self.0.backlog);
            self.0.scheduler.add_reply(id, connection);
        }
    }

    /// Queues a message to be written with the next sweep.
    pub fn notify(&mut self, id: ConnectionId, message: &ServerMessage) {
        self.queue(id, Duration::ZERO, |bytes| wire::encode_into(message, bytes));
    }

    /// Queues the frame that `encode` appends. In a busy crowd it waits a little for a pixel to go with.
    pub fn notify_unhurried(&mut self, id: ConnectionId, encode: impl FnOnce(&mut Vec<u8>)) {
        self.queue(id, limits::UNHURRIED_WAIT, encode);
    }

    fn queue(&mut self, id: ConnectionId, patience: Duration, encode: impl FnOnce(&mut Vec<u8>)) {
        if let Some(connection) = self.0.table.get_mut(id).filter(|it| it.is_welcomed()) {
            connection.output.push_with(&self.0.backlog, encode);
            connection.scheduled.limit_wait(patience);
            self.0.scheduler.sweeper.request();
        }
    }

    /// Queues the answer to a question that is in no hurry. A follower gets it with its next
    /// deltas, which saves a write.
    pub fn reply_with_deltas(&mut self, id: ConnectionId, message: &ServerMessage) {
        match self.0.table.get(id).is_some_and(Connection::follows) {
            true => self.notify_unhurried(id, |bytes| wire::encode_into(message, bytes)),
            false => self.reply(id, message),
        }
    }

    /// Notifies every connection that has been welcomed.
    pub fn broadcast(&mut self, message: &ServerMessage) {
        let frame = Arc::from(wire::encode(message));
        for (_, connection) in self.0.table.iter_mut().filter(|(_, it)| it.is_welcomed()) {
            connection.output.push_shared(Arc::clone(&frame), &self.0.backlog);
        }
        self.0.hurry_all();
    }

    /// Queues a goodbye, after which the connection is closed.
    pub fn close(&mut self, id: ConnectionId, why: Refusal) {
        debug!(connection = id.number, reason = ?why.reason, why = ?why.message, "closing");
        self.reply(id, &ServerMessage::Goodbye(why));
        if let Some(connection) = self.0.table.get_mut(id) {
            connection.start_closing();
        }
    }

    pub fn close_all(&mut self, why: &Refusal) {
        for id in self.0.ids(|connection| !connection.is_closing()) {
            self.close(id, why.clone());
        }
    }

    /// A connection that plays is not counted as a watcher.
    pub fn set_playing(&mut self, id: ConnectionId, is_playing: bool) {
        self.0.update_role(id, |connection| connection.set_playing(is_playing));
    }

    /// Counts `messages` against the connection's rate limit.
    pub fn charge(&mut self, id: ConnectionId, messages: u32, now: Moment) {
        if let Some(connection) = self.0.table.get_mut(id) {
            connection.charge(messages, now);
        }
    }

    pub fn allow_frames_of(&mut self, id: ConnectionId, max_bytes: usize) {
        if let Some(connection) = self.0.table.get_mut(id) {
            connection.allow_frames_of(max_bytes);
        }
    }
}
