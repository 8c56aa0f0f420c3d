//! All connections, and the ways to queue output for them.

use std::collections::HashMap;
use std::io::Write;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tracing::debug;

use super::backlog::{Backlog, Offset};
use super::connection::{Connection, Flushed};
use super::outbox::Outbox;
use super::peer::Peer;
use super::pieces::Picture;
use super::table::{ConnectionId, ConnectionTable};
use super::write_scheduler::WriteScheduler;
use crate::model::{Moment, Online, Pixel, Refusal};
use crate::wire::{self, ServerMessage};

/// An id that has gone is ignored by every method, so a late reply needs no check.
pub struct Connections {
    table: ConnectionTable,
    per_address: HashMap<IpAddr, usize>,
    watchers: u32,
    /// The output that all followers share.
    backlog: Backlog,
    scheduler: WriteScheduler,
}

impl Connections {
    pub(super) fn new(backlog: Backlog, scheduler: WriteScheduler) -> Self {
        let (table, per_address) = Default::default();
        Self { table, per_address, watchers: 0, backlog, scheduler }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn watchers(&self) -> u32 {
        self.watchers
    }

    pub fn peer(&self, id: ConnectionId) -> Option<Peer> {
        self.table.get(id).map(Connection::peer)
    }

    /// Whether the connection's socket is full.
    pub fn is_blocked(&self, id: ConnectionId) -> bool {
        self.table.get(id).is_some_and(Connection::is_blocked)
    }

    pub fn welcomed(&self) -> Vec<ConnectionId> {
        self.ids(Connection::is_welcomed)
    }

    /// A connection that plays is not counted as a watcher.
    pub fn set_playing(&mut self, id: ConnectionId, is_playing: bool) {
        self.update_role(id, |connection| connection.set_playing(is_playing));
    }

    /// Counts `messages` against the connection's rate limit.
    pub fn charge(&mut self, id: ConnectionId, messages: u32, now: Moment) {
        if let Some(connection) = self.table.get_mut(id) {
            connection.charge(messages, now);
        }
    }

    pub fn allow_frames_of(&mut self, id: ConnectionId, max_bytes: usize) {
        if let Some(connection) = self.table.get_mut(id) {
            connection.allow_frames_of(max_bytes);
        }
    }

    /// Queues a message to be written ahead of any sweep.
    pub fn reply(&mut self, id: ConnectionId, message: &ServerMessage) {
        if let Some(connection) = self.table.get_mut(id).filter(|it| !it.is_closing()) {
            connection.outbox.push(message, &self.backlog);
            self.scheduler.add_reply(id, connection);
        }
    }

    /// Queues a message to be written with the next sweep.
    pub fn notify(&mut self, id: ConnectionId, message: &ServerMessage) {
        self.notify_with(id, |bytes| wire::encode_into(message, bytes));
    }

    /// Likewise for the frame that `encode` appends.
    pub fn notify_with(&mut self, id: ConnectionId, encode: impl FnOnce(&mut Vec<u8>)) {
        if let Some(connection) = self.table.get_mut(id).filter(|it| it.is_welcomed()) {
            connection.outbox.push_with(&self.backlog, encode);
            self.scheduler.request_sweep();
        }
    }

    /// Queues the answer to a question that is in no hurry. A follower gets it with its next
    /// deltas, which saves a write.
    pub fn reply_with_deltas(&mut self, id: ConnectionId, message: &ServerMessage) {
        match self.table.get(id).is_some_and(Connection::follows) {
            true => self.notify(id, message),
            false => self.reply(id, message),
        }
    }

    /// Notifies every connection that has been welcomed.
    pub fn broadcast(&mut self, message: &ServerMessage) {
        let frame = Arc::from(wire::encode(message));
        for (_, connection) in self.table.iter_mut().filter(|(_, it)| it.is_welcomed()) {
            connection.outbox.push_shared(Arc::clone(&frame), &self.backlog);
        }
        self.scheduler.request_sweep();
    }

    /// Queues a goodbye, after which the connection is closed.
    pub fn close(&mut self, id: ConnectionId, why: Refusal) {
        debug!(connection = id.number, reason = ?why.reason, why = ?why.message, "closing");
        self.reply(id, &ServerMessage::Goodbye(why));
        if let Some(connection) = self.table.get_mut(id) {
            connection.start_closing();
        }
    }

    pub fn close_all(&mut self, why: &Refusal) {
        for id in self.ids(|connection| !connection.is_closing()) {
            self.close(id, why.clone());
        }
    }

    /// The next connection to flush.
    pub fn poll_flush(&mut self, now: Moment) -> Option<ConnectionId> {
        self.scheduler.next(&mut self.table, &self.backlog, now)
    }

    pub fn flush(&mut self, id: ConnectionId, socket: &mut impl Write) -> Flushed {
        let Some(connection) = self.table.get_mut(id) else { return Flushed::Close };
        let flushed = connection.flush(socket, &self.backlog);
        if flushed == Flushed::Open && !connection.outbox.is_empty(&self.backlog) {
            self.scheduler.add_download(id, connection);
        }
        flushed
    }

    pub fn handle_writable(&mut self, id: ConnectionId) {
        if let Some(connection) = self.table.get_mut(id)
            && connection.handle_writable()
        {
            self.scheduler.add_download(id, connection);
        }
    }

    pub fn remove(&mut self, id: ConnectionId) {
        let Some(connection) = self.table.remove(id) else { return };
        debug!(connection = id.number, "disconnected");
        if let Some(address) = connection.peer().remote_address() {
            match self.count_from(address) {
                1 => self.per_address.remove(&address),
                more => self.per_address.insert(address, more - 1),
            };
        }
        self.watchers -= u32::from(connection.is_watcher());
    }

    pub(super) fn insert(&mut self, peer: Peer, now: Moment) -> ConnectionId {
        if let Some(address) = peer.remote_address() {
            *self.per_address.entry(address).or_default() += 1;
        }
        let connection = Connection::new(peer, now);
        self.watchers += u32::from(connection.is_watcher());
        self.table.insert(connection)
    }

    /// Gives a peer that is being turned away its own preamble, without which it would not read the goodbye.
    pub(super) fn answer_in_version(&mut self, id: ConnectionId, version: u16) {
        if let Some(connection) = self.table.get_mut(id) {
            connection.outbox = Outbox::starting_with(&wire::preamble(version));
        }
    }

    pub(super) fn count_from(&self, address: IpAddr) -> usize {
        self.per_address.get(&address).copied().unwrap_or(0)
    }

    pub(super) fn get(&self, id: ConnectionId) -> Option<&Connection> {
        self.table.get(id)
    }

    pub(super) fn get_mut(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.table.get_mut(id)
    }

    pub(super) fn ids(&self, is_wanted: impl Fn(&Connection) -> bool) -> Vec<ConnectionId> {
        self.table.iter_from(0).filter(|(_, it)| is_wanted(it)).map(|(id, _)| id).collect()
    }

    pub(super) fn backlog(&self) -> &Backlog {
        &self.backlog
    }

    /// Queues deltas for every follower.
    pub(super) fn append_deltas(&mut self, pixels: &[Pixel]) {
        self.backlog.append(pixels);
        self.scheduler.request_sweep();
    }

    /// Moves the backlog on by pixels that followers get as a snapshot.
    pub(super) fn skip_deltas(&mut self, pixels: u64) {
        self.backlog.skip(pixels);
    }

    pub(super) fn start_following(&mut self, id: ConnectionId) {
        self.update_role(id, Connection::start_following);
    }

    /// Sends a connection every delta from `offset` on, after what is queued for it.
    pub(super) fn follow_from(&mut self, id: ConnectionId, offset: Offset) {
        if let Some(connection) = self.table.get_mut(id).filter(|it| it.is_welcomed()) {
            connection.outbox.follow_from(offset);
        }
    }

    /// Queues a frame that many connections hold, and that may be large.
    pub(super) fn share(&mut self, id: ConnectionId, picture: Picture, frame: &Arc<[u8]>) {
        if let Some(connection) = self.table.get_mut(id).filter(|it| it.is_welcomed()) {
            match &mut connection.pieces {
                Some(pieces) => {
                    connection.outbox.push(&pieces.start(picture, frame), &self.backlog)
                }
                None => connection.outbox.push_shared(Arc::clone(frame), &self.backlog),
            }
            self.scheduler.add_download(id, connection);
        }
    }

    /// Returns whether there was a piece to acknowledge.
    pub(super) fn acknowledge_piece(&mut self, id: ConnectionId) -> bool {
        let Some(connection) = self.table.get_mut(id) else { return false };
        self.scheduler.add_download(id, connection);
        connection.pieces.as_mut().is_some_and(|pieces| pieces.handle_acknowledgement())
    }

    /// Takes the time for which the server was not running out of every peer's silence.
    pub(super) fn handle_absence(&mut self, absence: Duration, now: Moment) {
        for (_, connection) in self.table.iter_mut() {
            connection.handle_absence(absence, now);
        }
    }

    /// Pings, counts and time-outs, in one pass. Returns the connections that are paused.
    pub(super) fn visit_all(&mut self, online: Online, now: Moment) -> Vec<ConnectionId> {
        let (mut to_close, mut paused) = (Vec::new(), Vec::new());
        for (id, connection) in self.table.iter_mut() {
            if let Some(why) = connection.close_reason(&self.backlog, now) {
                to_close.push((id, why));
            }
            if connection.is_paused() {
                paused.push(id);
            }
            if connection.queue_periodic(online, &self.backlog, now) {
                self.scheduler.request_sweep();
            }
        }
        for (id, why) in to_close {
            self.close(id, why);
        }
        paused
    }

    /// When a sweep that has to wait may start.
    pub(super) fn deadline(&self) -> Option<Moment> {
        self.scheduler.deadline()
    }

    /// Changes a connection in a way that may change the count of watchers.
    fn update_role(&mut self, id: ConnectionId, change: impl FnOnce(&mut Connection)) {
        let Some(connection) = self.table.get_mut(id) else { return };
        self.watchers -= u32::from(connection.is_watcher());
        change(connection);
        self.watchers += u32::from(connection.is_watcher());
    }
}
