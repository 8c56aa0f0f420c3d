//! All connections: who is there, and what is queued for them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Write;
use std::net::IpAddr;
use std::sync::Arc;

use super::Peer;
use super::backlog::Backlog;
use super::connection::{Connection, Flushed, Role, Stage};
use super::table::{ConnectionId, Table};
use super::write_scheduler::WriteScheduler;
use crate::model::{Moment, Online, PlayerId, Refusal, limits};
use crate::wire::{self, ServerMessage};

pub struct Connections {
    all: Table,
    per_address: HashMap<IpAddr, usize>,
    per_player: BTreeMap<PlayerId, BTreeSet<ConnectionId>>,
    watchers: u32,
    scheduler: WriteScheduler,
}

impl Connections {
    pub fn new(scheduler: WriteScheduler) -> Self {
        let (all, per_address, per_player) = Default::default();
        Self { all, per_address, per_player, watchers: 0, scheduler }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn count_from(&self, address: IpAddr) -> usize {
        self.per_address.get(&address).copied().unwrap_or(0)
    }

    pub fn online(&self) -> Online {
        Online { players: self.per_player.len() as u32, watchers: self.watchers }
    }

    pub fn get(&self, id: ConnectionId) -> Option<&Connection> {
        self.all.get(id)
    }

    pub fn get_mut(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.all.get_mut(id)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ConnectionId, &mut Connection)> {
        self.all.iter_mut()
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.per_player.keys().copied()
    }

    pub fn is_online(&self, player: PlayerId) -> bool {
        self.per_player.contains_key(&player)
    }

    pub fn of_player(&self, player: PlayerId) -> impl Iterator<Item = ConnectionId> {
        self.per_player.get(&player).into_iter().flatten().copied()
    }

    pub fn insert(&mut self, peer: Peer, now: Moment) -> ConnectionId {
        peer.remote_address()
            .inspect(|&address| *self.per_address.entry(address).or_default() += 1);
        let mut connection = Connection::new(peer, now);
        connection.outbox.push_bytes(wire::PREAMBLE.to_vec());
        self.watchers += u32::from(connection.is_watcher());
        self.all.insert(connection)
    }

    /// It must have been unseated.
    pub fn remove(&mut self, id: ConnectionId) {
        let Some(connection) = self.all.remove(id) else { return };
        if let Some(address) = connection.peer.remote_address() {
            match self.count_from(address) {
                1 => self.per_address.remove(&address),
                more => self.per_address.insert(address, more - 1),
            };
        }
        self.watchers -= u32::from(connection.is_watcher());
    }

    /// Makes a player's connection a visitor's again, and returns the player.
    pub fn unseat(&mut self, id: ConnectionId) -> Option<PlayerId> {
        let connection = self.all.get_mut(id)?;
        let player = connection.player()?;
        connection.role = Role::Visitor;
        self.watchers += u32::from(connection.is_watcher());
        let ids = self.per_player.get_mut(&player)?;
        ids.remove(&id);
        if ids.is_empty() {
            self.per_player.remove(&player);
        }
        Some(player)
    }

    pub fn seat(&mut self, id: ConnectionId, player: PlayerId) {
        let Some(connection) = self.all.get_mut(id) else { return };
        self.watchers -= u32::from(connection.is_watcher());
        connection.role = Role::Player(player);
        self.per_player.entry(player).or_default().insert(id);
    }

    /// Whether a placement comes from a connection that its client still uses.
    ///
    /// A request can be stuck in a connection that its client has given up, and arrive after the
    /// retry was refused. It must not be applied then: the player has been told no.
    pub fn admit_sender(&mut self, id: ConnectionId, player: PlayerId, sender: u64) -> bool {
        let Some(connection) = self.all.get_mut(id) else { return false };
        if connection.senders_moved_on.contains(&sender) {
            return false;
        }
        if connection.sender.replace(sender) != Some(sender) {
            for older in self.per_player.get(&player).into_iter().flat_map(|ids| ids.range(..id)) {
                if let Some(older) = self.all.get_mut(*older) {
                    older.senders_moved_on.truncate(limits::RECEIPTS_PER_PLAYER - 1);
                    older.senders_moved_on.push_front(sender);
                }
            }
        }
        true
    }

    /// Counts a connection as following the feed. False if it already does.
    pub fn start_following(&mut self, id: ConnectionId) -> bool {
        let Some(connection) = self.all.get_mut(id).filter(|it| !it.follows) else { return false };
        self.watchers -= u32::from(connection.is_watcher());
        connection.follows = true;
        self.watchers += u32::from(connection.is_watcher());
        true
    }

    /// Queues a message ahead of any sweep.
    pub fn reply(&mut self, id: ConnectionId, message: &ServerMessage, backlog: &Backlog) {
        let Some(connection) = self.all.get_mut(id) else { return };
        if connection.stage != Stage::Closing {
            connection.outbox.push(message, backlog);
            self.scheduler.add_reply(id, connection);
        }
    }

    /// Queues a frame that many connections hold, and that may be large.
    pub fn share(&mut self, id: ConnectionId, frame: &Arc<[u8]>, backlog: &Backlog) {
        if let Some(connection) = self.all.get_mut(id).filter(|it| it.is_welcomed()) {
            connection.outbox.push_shared(Arc::clone(frame), backlog);
            self.scheduler.add_download(id, connection);
        }
    }

    /// Queues a message for all who have been welcomed.
    pub fn broadcast(&mut self, message: &ServerMessage, backlog: &Backlog) {
        for (_, connection) in self.all.iter_mut().filter(|(_, it)| it.is_welcomed()) {
            connection.outbox.push(message, backlog);
        }
        self.scheduler.request_sweep();
    }

    pub fn ids(&self, wanted: impl Fn(&Connection) -> bool) -> Vec<ConnectionId> {
        self.all
            .iter_from(0)
            .filter(|(_, connection)| wanted(connection))
            .map(|(id, _)| id)
            .collect()
    }

    pub fn close(&mut self, id: ConnectionId, why: Refusal, backlog: &Backlog) {
        self.reply(id, &ServerMessage::Goodbye(why.into()), backlog);
        if let Some(connection) = self.all.get_mut(id) {
            (connection.stage, connection.blocked) = (Stage::Closing, false);
        }
    }

    pub fn request_sweep(&mut self) {
        self.scheduler.request_sweep();
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.scheduler.deadline()
    }

    pub fn next_to_flush(&mut self, backlog: &Backlog, now: Moment) -> Option<ConnectionId> {
        self.scheduler.next(&mut self.all, backlog, now)
    }

    pub fn flush(
        &mut self,
        id: ConnectionId,
        socket: &mut impl Write,
        backlog: &Backlog,
    ) -> Flushed {
        let Some(connection) = self.all.get_mut(id) else { return Flushed::Close };
        let flushed = connection.flush(socket, backlog);
        if flushed == Flushed::Open && !connection.outbox.is_empty(backlog) {
            self.scheduler.add_download(id, connection);
        }
        flushed
    }

    pub fn unblock(&mut self, id: ConnectionId) {
        if let Some(connection) = self.all.get_mut(id)
            && std::mem::take(&mut connection.blocked)
        {
            self.scheduler.add_download(id, connection);
        }
    }
}
