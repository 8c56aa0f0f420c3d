//! The part of the server that moves bytes and publishes committed pixels.
//!
//! It imports neither the rules nor the store, so a server with no game of its own could be built
//! from it.

mod backlog;
mod connection;
mod connection_limit;
mod connections;
mod feed;
mod liveness;
mod outbox;
mod output;
mod pacer;
mod peer;
mod pieces;
mod sweeper;
mod table;
#[cfg(test)]
mod tests;
mod view_index;
mod viewer_queue;
mod write_scheduler;

use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use backlog::Backlog;
use connection::Connection;
pub use connection::{Flushed, Input};
pub use connection_limit::ConnectionLimit;
use connections::Connections;
use feed::Feed;
pub use feed::{CompressJob, snapshot_frame, template_frame};
use outbox::Outbox;
pub use pacer::CHARGE_PER_WRITE;
pub use peer::{Peer, Transport};
pub use pieces::{Held, Picture};
pub use table::ConnectionId;
use tracing::debug;
use write_scheduler::WriteScheduler;

use crate::model::{
    Area, Board, Canvas, Moment, Online, Pixel, Reason, Refusal, Relative, RunId, Template,
    earliest, limits,
};
use crate::wire::{self, ClientMessage, Malformed, Resume, ServerMessage, Welcome};

/// One pass over all connections this often stands in for a timer on each.
const VISIT_INTERVAL: Duration = Duration::from_millis(250);
/// A visit that comes this late shows that the server was not running, as under a closed lid.
const ABSENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct FrontConfig {
    pub run: RunId,
    pub connections: usize,
    pub players_per_address: u32,
    pub backlog_frames: usize,
    pub charge_per_write: Duration,
}

/// Something for the front's owner to do, or to know.
pub enum FrontEvent {
    Compress(CompressJob),
    /// A connection that did not want input wants it again.
    Resumed(ConnectionId),
    TurnedAway {
        peer: Peer,
        why: String,
    },
}

pub struct Front {
    connections: Connections,
    feed: Feed,
    config: FrontConfig,
    /// Paused connections whose messages may be readable now.
    to_retry: VecDeque<ConnectionId>,
    events: VecDeque<FrontEvent>,
    next_visit: Moment,
}

impl Front {
    /// `position` is the number of pixels in the canvas's history.
    pub fn new(
        config: FrontConfig,
        canvas: Canvas,
        position: u64,
        template: Option<&Template>,
    ) -> Self {
        let backlog = Backlog::new(position, config.backlog_frames);
        Self {
            connections: Connections::new(backlog, WriteScheduler::new(config.charge_per_write)),
            feed: Feed::new(canvas, template),
            config,
            to_retry: VecDeque::new(),
            events: VecDeque::new(),
            next_visit: Moment::START,
        }
    }

    pub fn outbox(&mut self) -> Outbox<'_> {
        Outbox(&mut self.connections)
    }

    pub fn peer(&self, id: ConnectionId) -> Option<Peer> {
        self.connections.get(id).map(Connection::peer)
    }

    pub fn watchers(&self) -> u32 {
        self.connections.watchers()
    }

    pub fn is_empty(&self) -> bool {
        self.connections.len() == 0
    }

    pub fn run(&self) -> RunId {
        self.config.run
    }

    pub fn players_per_address(&self) -> u32 {
        self.config.players_per_address
    }

    /// Connections that are there already stay. The gateways follow this value too.
    pub fn set_players_per_address(&mut self, players: u32) {
        self.config.players_per_address = players;
    }

    /// How many pixels have been published in all of the canvas's history.
    pub fn position(&self) -> u64 {
        self.connections.backlog.head().position
    }

    /// A connection that there is no room for is told so by its first and last flush.
    pub fn handle_connect(&mut self, peer: Peer, now: Moment) -> ConnectionId {
        let room = self.check_room(peer);
        let id = self.connections.insert(peer, now);
        debug!(connection = id.number, %peer, "connected");
        if let Err(limit) = room {
            self.turn_away(id, Refusal::new(Reason::Full, limit.to_string()));
        }
        id
    }

    pub fn wants_input(&self, id: ConnectionId) -> bool {
        self.connections.get(id).is_some_and(|it| !it.is_paused() && !it.is_closing())
    }

    pub fn handle_bytes(&mut self, id: ConnectionId, bytes: &[u8]) {
        if let Some(connection) = self.connections.get_mut(id) {
            connection.handle_bytes(bytes);
        }
    }

    pub fn handle_writable(&mut self, id: ConnectionId) {
        self.connections.handle_writable(id);
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.connections.remove(id);
    }

    pub fn poll_flush(&mut self, now: Moment) -> Option<ConnectionId> {
        self.connections.poll_flush(now)
    }

    pub fn flush(&mut self, id: ConnectionId, socket: &mut impl Write) -> Flushed {
        self.connections.flush(id, socket)
    }

    /// The next thing that a connection has sent. If the game is not ready for it, the connection is
    /// paused until [`Front::retry_reading`].
    pub fn poll_input(
        &mut self,
        id: ConnectionId,
        is_game_ready: bool,
        now: Moment,
    ) -> Option<Input> {
        let connection = self.connections.get_mut(id)?;
        let was_paused = connection.is_paused();
        let input = connection.poll_input(is_game_ready, now);
        if was_paused && !connection.is_paused() {
            self.events.push_back(FrontEvent::Resumed(id));
        }
        input.unwrap_or_else(|problem| {
            self.reject(id, &problem);
            None
        })
    }

    /// Makes a message the connection's next again, and pauses the connection until [`Front::retry_reading`].
    pub fn put_back(&mut self, id: ConnectionId, message: ClientMessage) {
        if let Some(connection) = self.connections.get_mut(id) {
            connection.put_back(message);
        }
    }

    /// Says that the game may be ready for a connection again.
    pub fn retry_reading(&mut self, id: ConnectionId) {
        if self.connections.get(id).is_some_and(Connection::is_paused) {
            self.to_retry.push_back(id);
        }
    }

    pub fn retry_reading_all(&mut self) {
        self.to_retry.extend(self.connections.ids(Connection::is_paused));
    }

    /// A paused connection to call [`Front::poll_input`] for again.
    pub fn poll_retry(&mut self) -> Option<ConnectionId> {
        self.to_retry.pop_front()
    }

    pub fn is_welcomed(&self, id: ConnectionId) -> bool {
        self.connections.get(id).is_some_and(Connection::is_welcomed)
    }

    pub fn welcome(&mut self, id: ConnectionId, board: &Board, online: Online, now: Moment) {
        let board = Relative::new(board.clone(), now);
        let welcome = Welcome { run: self.run(), position: self.position(), online, board };
        self.outbox().reply(id, &ServerMessage::Welcome(Box::new(welcome)));
        if let Some(connection) = self.connections.get_mut(id) {
            connection.set_welcomed(online);
        }
    }

    /// Closes a connection that has broken the protocol.
    pub fn reject(&mut self, id: ConnectionId, problem: &Malformed) {
        let refusal = match *problem {
            Malformed::Version(theirs) => {
                self.connections.answer_in_version(id, theirs);
                Refusal::other_version(theirs < wire::VERSION)
            }
            _ => Refusal::new(Reason::Protocol, problem.to_string()),
        };
        self.turn_away(id, refusal);
    }

    /// Sends a connection the canvas, or what it has missed of it, and then every change.
    pub fn follow(&mut self, id: ConnectionId, resume: Option<Resume>) {
        if self.connections.get(id).is_some_and(Connection::follows) {
            return self.reject(id, &Malformed::content("this connection follows already"));
        }
        let position = resume.filter(|resume| resume.run == self.run()).map(|it| it.position);
        debug!(connection = id.number, ?position, "follows");
        self.feed.follow(id, position, &mut self.connections);
    }

    /// Pixels in a small view reach its connection first. A view of the whole canvas, or a large one, is
    /// served as a connection with none is, so claiming it gains nothing.
    pub fn set_view(&mut self, id: ConnectionId, view: Option<Area>) {
        let size = self.feed.size();
        let view =
            view.filter(|it| size.contains(it.corner)).and_then(|it| it.overlap(size.into()));
        let is_small = |it: &Area| it.size != size && it.size.area() <= limits::VIEW_PIXELS;
        self.connections.set_view(id, view.filter(is_small));
    }

    /// From now on, the connection gets its pictures in pieces.
    pub fn use_pieces(&mut self, id: ConnectionId) {
        if let Some(connection) = self.connections.get_mut(id) {
            connection.pieces.get_or_insert_default();
        }
    }

    pub fn handle_held(&mut self, id: ConnectionId, picture: Picture, held: Held) {
        if let Some(pieces) = self.connections.get_mut(id).and_then(|it| it.pieces.as_mut()) {
            pieces.set_held(picture, held);
        }
    }

    pub fn handle_got_piece(&mut self, id: ConnectionId) {
        if !self.connections.acknowledge_piece(id) {
            self.reject(id, &Malformed::content("no piece was on its way"));
        }
    }

    /// Sends committed pixels to every follower.
    pub fn publish(&mut self, pixels: &[Pixel]) {
        if !pixels.is_empty() {
            self.feed.publish(pixels, &mut self.connections);
        }
    }

    /// Sends every follower a new canvas, `pixels` further on in history, as its [`snapshot_frame`].
    pub fn publish_canvas(&mut self, canvas: Canvas, pixels: u64, frame: Arc<[u8]>) {
        self.feed.replace(canvas, pixels, frame, &mut self.connections);
    }

    /// Sends every follower a [`template_frame`].
    pub fn publish_template(&mut self, frame: Arc<[u8]>) {
        self.feed.set_template(frame, &mut self.connections);
    }

    /// Gives one connection a [`template_frame`] in place of the shared one, or takes it away.
    pub fn set_own_template(&mut self, id: ConnectionId, frame: Option<&Arc<[u8]>>) {
        self.feed.set_own_template(id, frame, &mut self.connections);
    }

    pub fn handle_compressed(&mut self, frame: Arc<[u8]>) {
        self.feed.handle_compressed(frame, &mut self.connections);
    }

    /// However many come and go, each connection is sent at most one count for each visit.
    pub fn handle_time(&mut self, online: Online, now: Moment) {
        if now >= self.next_visit {
            let delay = now.since(self.next_visit);
            if delay >= ABSENCE {
                self.connections.handle_absence(delay, now);
            }
            self.next_visit = now + VISIT_INTERVAL;
            let (to_close, paused) = self.connections.visit_all(online, now);
            to_close.into_iter().for_each(|(id, why)| self.outbox().close(id, why));
            self.to_retry.extend(paused);
        }
    }

    /// With no connections there is none, so an empty server sleeps.
    pub fn deadline(&self) -> Option<Moment> {
        let visit = (!self.is_empty()).then_some(self.next_visit);
        earliest([visit, self.connections.deadline()])
    }

    pub fn poll_event(&mut self) -> Option<FrontEvent> {
        let compress = || self.feed.poll_job(&self.connections.backlog).map(FrontEvent::Compress);
        self.events.pop_front().or_else(compress)
    }

    fn check_room(&self, peer: Peer) -> Result<(), ConnectionLimit> {
        let FrontConfig { connections: most, players_per_address, .. } = self.config;
        ConnectionLimit::OpenFiles { most }.check(self.connections.len())?;
        let Some(address) = peer.remote_address() else { return Ok(()) };
        let for_players =
            (players_per_address as usize).saturating_mul(limits::CONNECTIONS_PER_PLAYER);
        ConnectionLimit::of_address(address, for_players, most / 2)
            .check(self.connections.count_from(address))
    }

    pub fn turn_away(&mut self, id: ConnectionId, refusal: Refusal) {
        if let Some(peer) = self.peer(id) {
            self.events.push_back(FrontEvent::TurnedAway { peer, why: refusal.message.clone() });
        }
        self.outbox().close(id, refusal);
    }

    /// Panics if a queue has outgrown its bound.
    #[cfg(test)]
    pub fn assert_bounded(&self, largest_read: usize) {
        assert!(self.connections.backlog.frames() <= self.config.backlog_frames);
        for id in self.connections.ids(|_| true) {
            self.connections.get(id).unwrap().assert_bounded(largest_read);
        }
    }
}
