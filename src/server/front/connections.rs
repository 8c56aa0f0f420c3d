//! All connections, which nothing outside the front sees.

use std::collections::HashMap;
use std::io::Write;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tracing::debug;

use super::backlog::{Backlog, Offset};
use super::connection::{Connection, Flushed};
use super::output::Output;
use super::peer::Peer;
use super::pieces::Picture;
use super::table::{ConnectionId, ConnectionTable};
use super::view_index::ViewIndex;
use super::write_scheduler::WriteScheduler;
use crate::model::{AddressGroup, Area, Moment, Online, Pixel, Refusal};
use crate::wire;

/// More pixels at once are taken to be in every view, which is quicker than looking each up.
const MOST_PIXELS_LOOKED_UP: usize = 256;

/// An id that has gone is ignored by every method, so a late reply needs no check.
pub struct Connections {
    pub table: ConnectionTable,
    per_address: HashMap<AddressGroup, usize>,
    watchers: u32,
    views: ViewIndex,
    /// The output that all followers share.
    pub backlog: Backlog,
    pub scheduler: WriteScheduler,
}

impl Connections {
    pub fn new(backlog: Backlog, scheduler: WriteScheduler) -> Self {
        let (table, per_address, views) = Default::default();
        Self { table, per_address, views, watchers: 0, backlog, scheduler }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn watchers(&self) -> u32 {
        self.watchers
    }

    /// The next connection to flush.
    pub fn poll_flush(&mut self, now: Moment) -> Option<ConnectionId> {
        self.scheduler.next(&mut self.table, &self.backlog, now)
    }

    pub fn flush(&mut self, id: ConnectionId, socket: &mut impl Write) -> Flushed {
        let Some(connection) = self.table.get_mut(id) else { return Flushed::Close };
        let flushed = connection.flush(socket, &self.backlog);
        if flushed == Flushed::Open && !connection.output.is_empty(&self.backlog) {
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
        connection.view.inspect(|&view| self.views.remove(id, view));
        if let Some(address) = connection.peer().remote_address() {
            match self.count_from(address) {
                1 => self.per_address.remove(&address.into()),
                more => self.per_address.insert(address.into(), more - 1),
            };
        }
        self.watchers -= u32::from(connection.is_watcher());
    }

    pub fn insert(&mut self, peer: Peer, now: Moment) -> ConnectionId {
        if let Some(address) = peer.remote_address() {
            *self.per_address.entry(address.into()).or_default() += 1;
        }
        let connection = Connection::new(peer, now);
        self.watchers += u32::from(connection.is_watcher());
        self.table.insert(connection)
    }

    /// Gives a peer that is being turned away its own preamble, without which it would not read the goodbye.
    pub fn answer_in_version(&mut self, id: ConnectionId, version: u16) {
        if let Some(connection) = self.table.get_mut(id) {
            connection.output = Output::starting_with(&wire::preamble(version));
        }
    }

    pub fn count_from(&self, address: IpAddr) -> usize {
        self.per_address.get(&address.into()).copied().unwrap_or(0)
    }

    pub fn get(&self, id: ConnectionId) -> Option<&Connection> {
        self.table.get(id)
    }

    pub fn get_mut(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.table.get_mut(id)
    }

    pub fn ids(&self, is_wanted: impl Fn(&Connection) -> bool) -> Vec<ConnectionId> {
        self.table.iter_from(0).filter(|(_, it)| is_wanted(it)).map(|(id, _)| id).collect()
    }

    /// Queues deltas for every follower.
    pub fn append_deltas(&mut self, pixels: &[Pixel]) {
        self.backlog.append(pixels);
        if pixels.len() > MOST_PIXELS_LOOKED_UP {
            return self.hurry_all();
        }
        for id in pixels.iter().flat_map(|pixel| self.views.viewers_of(pixel.position)) {
            if let Some(connection) = self.table.get_mut(id) {
                self.scheduler.viewers.add(id, connection);
            }
        }
        self.scheduler.sweeper.request();
    }

    /// Asks for a sweep that passes nobody over.
    pub fn hurry_all(&mut self) {
        self.table.iter_mut().for_each(|(_, it)| it.scheduled.limit_wait(Duration::ZERO));
        self.scheduler.sweeper.request();
    }

    /// What the connection has not been sent yet may be in its new view, so it is served as a viewer.
    pub fn set_view(&mut self, id: ConnectionId, view: Option<Area>) {
        let Some(connection) = self.table.get_mut(id).filter(|it| it.view != view) else { return };
        std::mem::replace(&mut connection.view, view).inspect(|&old| self.views.remove(id, old));
        view.inspect(|&view| self.views.insert(id, view));
        self.scheduler.viewers.add(id, connection);
    }

    /// Moves the backlog on by pixels that followers get as a snapshot.
    pub fn skip_deltas(&mut self, pixels: u64) {
        self.backlog.skip(pixels);
    }

    pub fn start_following(&mut self, id: ConnectionId) {
        self.update_role(id, Connection::start_following);
    }

    /// Sends a connection every delta from `offset` on, after what is queued for it.
    pub fn follow_from(&mut self, id: ConnectionId, offset: Offset) {
        if let Some(connection) = self.table.get_mut(id).filter(|it| it.is_welcomed()) {
            connection.output.follow_from(offset);
        }
    }

    /// Queues a frame that many connections hold, and that may be large.
    pub fn share(&mut self, id: ConnectionId, picture: Picture, frame: &Arc<[u8]>) {
        if let Some(connection) = self.table.get_mut(id).filter(|it| it.is_welcomed()) {
            match &mut connection.pieces {
                Some(pieces) => {
                    connection.output.push(&pieces.start(picture, frame), &self.backlog)
                }
                None => connection.output.push_shared(Arc::clone(frame), &self.backlog),
            }
            self.scheduler.add_download(id, connection);
        }
    }

    /// Returns whether there was a piece to acknowledge.
    pub fn acknowledge_piece(&mut self, id: ConnectionId) -> bool {
        let Some(connection) = self.table.get_mut(id) else { return false };
        self.scheduler.add_download(id, connection);
        connection.pieces.as_mut().is_some_and(|pieces| pieces.handle_acknowledgement())
    }

    /// Takes the time for which the server was not running out of every peer's silence.
    pub fn handle_absence(&mut self, absence: Duration, now: Moment) {
        for (_, connection) in self.table.iter_mut() {
            connection.handle_absence(absence, now);
        }
    }

    /// Pings, counts and time-outs, in one pass. Returns the connections to close, and those that are paused.
    pub fn visit_all(
        &mut self,
        online: Online,
        now: Moment,
    ) -> (Vec<(ConnectionId, Refusal)>, Vec<ConnectionId>) {
        let (mut to_close, mut paused) = (Vec::new(), Vec::new());
        for (id, connection) in self.table.iter_mut() {
            if let Some(why) = connection.close_reason(&self.backlog, now) {
                to_close.push((id, why));
            }
            if connection.is_paused() {
                paused.push(id);
            }
            if connection.queue_periodic(online, &self.backlog, now) {
                self.scheduler.sweeper.request();
            }
        }
        (to_close, paused)
    }

    /// When writes that have to wait may start.
    pub fn deadline(&self) -> Option<Moment> {
        self.scheduler.deadline()
    }

    /// Changes a connection in a way that may change the count of watchers.
    pub fn update_role(&mut self, id: ConnectionId, change: impl FnOnce(&mut Connection)) {
        let Some(connection) = self.table.get_mut(id) else { return };
        self.watchers -= u32::from(connection.is_watcher());
        change(connection);
        self.watchers += u32::from(connection.is_watcher());
    }
}
