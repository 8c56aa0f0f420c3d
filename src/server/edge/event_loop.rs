//! The one thread that owns the server and every player's socket.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mio::{Events, Interest, Poll, Token};

use super::connector::{GuestAcceptor, LoopEvent};
use super::discovery_responder::DiscoveryResponder;
use super::game_socket::GameSocket;
use super::listener::Listener;
use super::log_queue::LogSender;
use super::sockets::Sockets;
use super::stream::Stream;
use super::workers::Workers;
use crate::model::{Moment, Now, earliest};
use crate::server::core::Server;
use crate::server::front::{ConnectionId, Flushed, Peer, Transport};
use crate::server::game::Action;
use crate::system::Clock;
use crate::wire::{Malformed, discovery};

pub const WAKER: Token = Token(usize::MAX);
const LISTENER: Token = Token(usize::MAX - 1);
const DISCOVERY: Token = Token(usize::MAX - 2);

/// Each iteration does at most this many accepts and reads, and writes and shakes hands for this long, so
/// that none of them starves the others.
const BUDGET: usize = 64;
const WRITING_TIME: Duration = Duration::from_micros(400);
const HANDSHAKE_TIME: Duration = Duration::from_micros(150);
/// An empty server still has old addresses to forget.
const LONGEST_SLEEP: Duration = Duration::from_secs(60 * 60);
const READ_BYTES: usize = 16 << 10;

pub struct EventLoop {
    server: Server,
    poll: Poll,
    listener: Listener,
    tls: Arc<rustls::ServerConfig>,
    guests: GuestAcceptor,
    discovery: DiscoveryResponder,
    workers: Workers,
    clock: Clock,
    log: LogSender,
    sockets: Sockets,
    /// mio reports readiness once, so a socket stays here until a read says that it is empty.
    readable: VecDeque<ConnectionId>,
    /// Likewise for those in a handshake, so that players never wait behind them.
    handshaking: VecDeque<ConnectionId>,
    /// Likewise, when to accept next, until the listener says that it is empty.
    accept_at: Option<Moment>,
    buffer: Vec<u8>,
}

impl EventLoop {
    pub fn new(
        server: Server,
        poll: Poll,
        (mut listener, tls): (Listener, Arc<rustls::ServerConfig>),
        guests: GuestAcceptor,
        workers: Workers,
        clock: Clock,
        log: LogSender,
    ) -> io::Result<Self> {
        poll.registry().register(&mut listener.socket, LISTENER, Interest::READABLE)?;
        let mut discovery = DiscoveryResponder::open(listener.address(), discovery::PORT);
        discovery.register(poll.registry(), DISCOVERY)?;
        let (sockets, readable, handshaking, accept_at) = Default::default();
        let buffer = vec![0; READ_BYTES];
        guests.publish_status(&server);
        Ok(Self {
            server,
            poll,
            listener,
            tls,
            guests,
            discovery,
            workers,
            clock,
            log,
            sockets,
            readable,
            handshaking,
            accept_at,
            buffer,
        })
    }

    pub fn run(mut self, stop: &AtomicBool) -> io::Result<()> {
        let mut events = Events::with_capacity(1024);
        // The first turn does not wait, since the server may have something to do at its start.
        let mut more_to_write = true;
        while !self.server.has_stopped() {
            self.wait(&mut events, more_to_write)?;
            let now = self.clock.now();
            if stop.load(Ordering::Relaxed) {
                self.server.handle_stop();
            }
            self.collect_results(now)?;
            self.accept(now);
            self.poll_guests(now);
            self.read(now);
            self.shake_hands(now);
            self.answer_probes();
            self.server.handle_time(now);
            self.apply_actions(now);
            self.guests.publish_status(&self.server);
            more_to_write = self.write();
            self.apply_actions(now);
            self.log.handle_time(now.moment);
            self.workers.next_notice().inspect(|line| self.server.handle_logged(line, now));
            if more_to_write && self.server.is_committing() {
                // On a shared core, a commit would otherwise wait for the sweep to be preempted.
                std::thread::yield_now();
            }
        }
        self.workers.finish().map_err(io::Error::other)
    }

    fn wait(&mut self, events: &mut Events, more_to_write: bool) -> io::Result<()> {
        let more_to_read =
            self.discovery.readable || self.readable.len() + self.handshaking.len() > 0;
        let busy = (more_to_write || more_to_read).then_some(Moment::START);
        let deadline =
            earliest([busy, self.accept_at, self.server.deadline(), self.log.deadline()]);
        let timeout =
            self.clock.until(earliest([deadline, Some(self.clock.moment() + LONGEST_SLEEP)]));
        match self.poll.poll(events, timeout) {
            Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
            _ => {}
        }
        for event in events.iter() {
            match event.token() {
                WAKER => {}
                DISCOVERY => self.discovery.readable = true,
                LISTENER => _ = self.accept_at.get_or_insert(Moment::START),
                Token(slot) => {
                    let Some(id) = self.sockets.id_in(slot) else { continue };
                    if event.is_writable() {
                        self.handle_writable(id);
                    }
                    if event.is_readable() || event.is_read_closed() || event.is_error() {
                        self.queue_read(id);
                    }
                }
            }
        }
        Ok(())
    }

    fn collect_results(&mut self, now: Now) -> io::Result<()> {
        while let Some(done) = self.workers.next_result() {
            self.server.handle_job_result(done, now);
        }
        self.workers.check()
    }

    fn accept(&mut self, now: Now) {
        for _ in 0..BUDGET {
            if self.accept_at.is_none_or(|at| at > now.moment) {
                return;
            }
            match self.listener.accept() {
                Ok((socket, peer)) => {
                    self.accept_at = Some(Moment::START);
                    if let Ok(socket) = GameSocket::new(socket, &self.tls) {
                        self.add_connection(Box::new(socket), peer, now);
                    }
                }
                Err(error) => match error.kind() {
                    ErrorKind::WouldBlock => self.accept_at = None,
                    ErrorKind::Interrupted | ErrorKind::ConnectionAborted => {}
                    _ => self.pause_accepting(&error, now),
                },
            }
        }
    }

    fn poll_guests(&mut self, now: Now) {
        while let Ok(event) = self.guests.events.try_recv() {
            match event {
                LoopEvent::Arrived(peer, pipe, shared_id) => {
                    let id = self.add_connection(Box::new(pipe), peer, now);
                    shared_id.set(id).ok();
                    self.handle_pipe_ready(id);
                }
                LoopEvent::Ready(id) => self.handle_pipe_ready(id),
                LoopEvent::HandedOver(peer, socket) => {
                    self.add_connection(socket, peer, now);
                }
                LoopEvent::Log(line) => {
                    self.server.handle_logged(&line, now);
                    self.log.send(line, now.moment);
                }
                LoopEvent::NewInvitation(invitation) => self.server.set_invitation(invitation, now),
            }
        }
    }

    fn handle_pipe_ready(&mut self, id: ConnectionId) {
        self.server.handle_writable(id);
        self.queue_read(id);
    }

    fn add_connection(
        &mut self,
        mut stream: Box<dyn Stream>,
        peer: Peer,
        now: Now,
    ) -> ConnectionId {
        // The API checks each request itself.
        let is_checked = matches!(peer.transport, Transport::Api | Transport::Mirror);
        let is_stranger = !is_checked && self.guests.is_stranger(peer.address);
        let id = self.server.handle_connect(Peer { is_stranger, ..peer }, now);
        let register = |socket| {
            self.poll.registry().register::<mio::net::TcpStream>(
                socket,
                Token(id.slot),
                Interest::READABLE,
            )
        };
        let registered = stream.socket().map_or(Ok(()), register);
        self.sockets.insert(id, stream);
        if registered.is_err() {
            self.close(id);
        } else if !self.server.wants_input(id) {
            // Turned away. Its descriptor is freed at once, before the next is taken.
            self.flush(id);
        }
        id
    }

    fn pause_accepting(&mut self, error: &io::Error, now: Now) {
        let was_accepting =
            self.accept_at.replace(now.moment + Listener::ACCEPT_PAUSE) == Some(Moment::START);
        if was_accepting {
            let line = Listener::describe_failure(error);
            self.server.handle_logged(&line, now);
            self.log.send(line, now.moment);
        }
    }

    fn read(&mut self, now: Now) {
        for _ in 0..BUDGET {
            let Some(id) = self.readable.pop_front() else { return };
            self.read_from(id, now);
        }
    }

    fn shake_hands(&mut self, now: Now) {
        let end = self.clock.moment() + HANDSHAKE_TIME;
        while let Some(id) = self.handshaking.pop_front() {
            self.read_from(id, now);
            if self.clock.moment() >= end {
                return;
            }
        }
    }

    fn read_from(&mut self, id: ConnectionId, now: Now) {
        let Some(socket) = self.sockets.get_mut(id) else { return };
        socket.queued = false;
        if !self.server.wants_input(id) {
            return;
        }
        match socket.stream.read(&mut self.buffer) {
            Ok(0) => return self.close(id),
            Ok(count) => self.server.handle_bytes(id, &self.buffer[..count], now),
            Err(error) if error.kind() == ErrorKind::WouldBlock => return,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => match error.downcast::<Malformed>() {
                Ok(problem) => return self.server.handle_malformed(id, &problem),
                Err(_) => return self.close(id),
            },
        }
        self.queue_read(id);
        self.flush_stream(id);
    }

    fn answer_probes(&mut self) {
        let Self { discovery, guests, server, .. } = self;
        discovery.answer(|asker, port| (!guests.is_stranger(asker)).then(|| server.describe(port)));
    }

    fn apply_actions(&mut self, now: Now) {
        while let Some(action) = self.server.poll_action() {
            match action {
                Action::Start(job) => self.workers.submit(job),
                Action::Resume(id) => self.queue_read(id),
                Action::Publish(invitation) => self.guests.publish_invitation(invitation),
                Action::Log(line) => self.log.send(line, now.moment),
            }
        }
    }

    /// Writes for a limited time, and returns whether there may be more to write.
    fn write(&mut self) -> bool {
        let end = self.clock.moment() + WRITING_TIME;
        loop {
            let now = self.clock.moment();
            if now >= end {
                return true;
            }
            let Some(id) = self.server.poll_flush(now) else { return false };
            self.flush(id);
        }
    }

    fn flush(&mut self, id: ConnectionId) {
        let Some(socket) = self.sockets.get_mut(id) else { return };
        match self.server.flush(id, &mut socket.stream) {
            Flushed::Open => self.flush_stream(id),
            Flushed::Blocked => self.await_writable(id, true),
            Flushed::Close => self.close(id),
        }
    }

    /// Writes what the stream itself holds, such as ciphertext, or else waits for room for that.
    fn flush_stream(&mut self, id: ConnectionId) {
        match self.sockets.get_mut(id).map(|socket| socket.stream.flush()) {
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {
                self.await_writable(id, true)
            }
            Some(Err(_)) => self.close(id),
            _ => {}
        }
    }

    fn handle_writable(&mut self, id: ConnectionId) {
        self.await_writable(id, false);
        self.flush_stream(id);
        self.server.handle_writable(id);
    }

    fn await_writable(&mut self, id: ConnectionId, wanted: bool) {
        let Some(socket) = self.sockets.get_mut(id) else { return };
        let interest =
            if wanted { Interest::READABLE | Interest::WRITABLE } else { Interest::READABLE };
        if std::mem::replace(&mut socket.awaits_writable, wanted) != wanted
            && let Some(socket) = socket.stream.socket()
            && self.poll.registry().reregister(socket, Token(id.slot), interest).is_err()
        {
            self.close(id);
        }
    }

    fn queue_read(&mut self, id: ConnectionId) {
        if let Some(socket) = self.sockets.get_mut(id)
            && !std::mem::replace(&mut socket.queued, true)
        {
            match socket.stream.is_handshaking() {
                true => self.handshaking.push_back(id),
                false => self.readable.push_back(id),
            }
        }
    }

    fn close(&mut self, id: ConnectionId) {
        if let Some(mut socket) = self.sockets.remove(id) {
            socket.stream.close();
            if let Some(socket) = socket.stream.socket() {
                // Closing over unread input resets the connection, which can destroy the goodbye.
                _ = socket.read(&mut self.buffer);
                self.poll.registry().deregister(socket).ok();
            }
        }
        self.server.handle_disconnect(id, self.clock.now());
    }
}
