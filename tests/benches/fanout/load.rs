//! The load generator: every placer and watcher, on one thread.
//!
//! It is open loop. A pixel is sent when it is due, whatever became of the others, and its latency
//! runs from then.

use std::io::{ErrorKind, Read, Write};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};

use crate::Result;
use crate::dialect::{Frame, Role};
use crate::script::Script;
use crate::server::{Stage, Target};
use crate::workload::Figures;

/// Sends are looked at again after this many sockets have been read, or connected.
const SOCKETS_PER_TURN: usize = 32;
const BATCH_INTERVAL: Duration = Duration::from_millis(50);
/// Every pixel is verified, but only this many a second are timed at each watcher.
const TIMED_PER_S: f64 = 500.0;
/// One snapshot in this many is kept and decoded.
const SNAPSHOTS_PER_SAMPLE: usize = 100;
const SETTLING: Duration = Duration::from_millis(500);

struct Peer {
    socket: TcpStream,
    role: Role,
    is_ready: bool,
    unparsed: Vec<u8>,
    unsent: Vec<u8>,
    snapshot_left: usize,
    /// How many of the script's pixels its snapshot holds, and that snapshot's zlib.
    sample: Option<(usize, Vec<u8>)>,
    /// How far it has come in the script, in bytes and in pixels.
    offset: usize,
    pixels: usize,
}

pub struct Load<'a> {
    target: Target,
    address: SocketAddr,
    script: &'a Script,
    stage: &'a Stage,
    poll: Poll,
    peers: Vec<Peer>,
    /// Those from this index on joined during the run, and are verified but not timed.
    first_joiner: usize,
    ready: usize,
    finished: usize,
    has_lost_a_peer: bool,
    start: Instant,
    buffer: Vec<u8>,
    watched_bytes: usize,
    latency_us: Histogram<u64>,
    confirmation_us: Histogram<u64>,
}

impl<'a> Load<'a> {
    pub fn new(
        target: Target,
        address: SocketAddr,
        script: &'a Script,
        stage: &'a Stage,
    ) -> Result<Self> {
        let histogram = || Histogram::new_with_max(600_000_000, 3);
        Ok(Self {
            target,
            address,
            script,
            stage,
            poll: Poll::new()?,
            peers: Vec::new(),
            first_joiner: usize::MAX,
            ready: 0,
            finished: 0,
            has_lost_a_peer: false,
            start: Instant::now(),
            buffer: vec![0; 1 << 20],
            watched_bytes: 0,
            latency_us: histogram()?,
            confirmation_us: histogram()?,
        })
    }

    /// Connects the watchers, and a placer unless they can place themselves.
    pub fn gather(&mut self, watchers: usize, as_players: bool) -> Result<()> {
        let role = if as_players && self.target == Target::Termplace {
            Role::Player
        } else {
            Role::Watcher
        };
        let placer = (role == Role::Watcher).then_some(Role::Placer);
        for role in placer.into_iter().chain(std::iter::repeat_n(role, watchers)) {
            self.connect(role)?;
            while self.peers.len() > self.ready + SOCKETS_PER_TURN && !self.has_lost_a_peer {
                self.turn(SETTLING)?;
            }
        }
        while self.ready < self.peers.len() && !self.has_lost_a_peer {
            self.turn(SETTLING)?;
        }
        self.idle(SETTLING)
    }

    pub fn idle(&mut self, length: Duration) -> Result<()> {
        let end = Instant::now() + length;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.turn(left)?;
        }
        if self.has_lost_a_peer { Err("the server closed a connection".into()) } else { Ok(()) }
    }

    /// Plays the script, while `joiners` more watchers come as fast as they can. `None` if some
    /// watcher is dropped, or is still not through by `patience` after the end.
    pub fn play(&mut self, joiners: usize, patience: Duration) -> Result<Option<Figures>> {
        let placers = self.peers.iter().take_while(|peer| peer.role != Role::Watcher).count();
        let watchers = self.peers.iter().filter(|peer| peer.role != Role::Placer).count();
        let (everyone, give_up_at) =
            (self.peers.len() + joiners, self.script.due_at(self.script.len()) + patience);
        (self.first_joiner, self.watched_bytes, self.start) = (self.peers.len(), 0, Instant::now());
        let (mut sent, mut joined_after) = (0, None);
        while self.finished < watchers + joiners {
            let elapsed = self.start.elapsed();
            if elapsed > give_up_at || self.has_lost_a_peer {
                return Ok(None);
            }
            sent = self.send_due(sent, placers, elapsed);
            for _ in 0..SOCKETS_PER_TURN.min(everyone - self.peers.len()) {
                self.connect(Role::Watcher)?;
            }
            // It spins, since a wait would be rounded up to whole milliseconds.
            self.turn(Duration::ZERO)?;
            // A real placer would not have to read thousands of other sockets first.
            self.read(0)?;
            joined_after = joined_after
                .or((joiners > 0 && self.ready == everyone).then(|| self.start.elapsed()));
        }
        let ms = |histogram: &Histogram<u64>, quantile| {
            histogram.value_at_quantile(quantile) as f64 / 1000.0
        };
        let mut figures = Figures::from([
            ("p50_ms", ms(&self.latency_us, 0.5)),
            ("p99_ms", ms(&self.latency_us, 0.99)),
            ("bytes_per_pixel", self.watched_bytes as f64 / (watchers * self.script.len()) as f64),
        ]);
        figures.extend(
            (!self.confirmation_us.is_empty())
                .then(|| ("confirm_p99_ms", ms(&self.confirmation_us, 0.99))),
        );
        figures.extend(joined_after.map(|time| ("join_ms", time.as_secs_f64() * 1000.0)));
        figures.extend(joined_after.map(|_| ("snapshot_bytes", self.stage.snapshot_bytes as f64)));
        Ok(Some(figures))
    }

    pub fn check_snapshots(&self) -> Result<()> {
        for (pixels, zlib) in self
            .peers
            .iter()
            .filter_map(|peer| peer.sample.as_ref())
            .filter(|_| self.target == Target::Termplace)
        {
            self.stage.check_snapshot(zlib, self.script.slice(0..*pixels))?;
        }
        Ok(())
    }

    /// Returns how many have been sent now.
    fn send_due(&mut self, sent: usize, placers: usize, elapsed: Duration) -> usize {
        let due = self.script.count_due(match self.target {
            Target::RedisBatched => {
                BATCH_INTERVAL * elapsed.div_duration_f64(BATCH_INTERVAL) as u32
            }
            _ => elapsed,
        });
        if due > sent {
            let placer = &mut self.peers[sent % placers];
            self.target.place(sent..due, self.script, &mut placer.unsent);
        }
        self.peers[..placers].iter_mut().for_each(Peer::flush);
        due
    }

    fn connect(&mut self, role: Role) -> Result<()> {
        let mut socket = std::net::TcpStream::connect(self.address)?;
        socket.set_nodelay(true)?;
        socket.write_all(&self.target.greeting(role, self.peers.len()))?;
        socket.set_nonblocking(true)?;
        socket2::SockRef::from(&socket).set_linger(Some(Duration::ZERO))?;
        let mut socket = TcpStream::from_std(socket);
        self.poll.registry().register(&mut socket, Token(self.peers.len()), Interest::READABLE)?;
        let (unparsed, unsent, snapshot_left, sample, offset, pixels) = Default::default();
        self.peers.push(Peer {
            socket,
            role,
            is_ready: false,
            unparsed,
            unsent,
            snapshot_left,
            sample,
            offset,
            pixels,
        });
        Ok(())
    }

    fn turn(&mut self, timeout: Duration) -> Result<()> {
        let mut events = Events::with_capacity(SOCKETS_PER_TURN);
        self.poll.poll(&mut events, Some(timeout))?;
        for Token(index) in events.iter().map(mio::event::Event::token) {
            self.read(index)?;
        }
        Ok(())
    }

    fn read(&mut self, index: usize) -> Result<()> {
        let mut buffer = std::mem::take(&mut self.buffer);
        while self.read_into(&mut buffer, index)? {}
        self.buffer = buffer;
        Ok(())
    }

    /// Returns whether there may be more. On Linux, a read that leaves room has emptied the socket.
    fn read_into(&mut self, buffer: &mut [u8], index: usize) -> Result<bool> {
        let peer = &mut self.peers[index];
        let kept = peer.unparsed.len();
        let count = match peer.socket.read(&mut buffer[kept..]) {
            Ok(count @ 1..) => count,
            other => {
                self.has_lost_a_peer |=
                    !other.is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
                return Ok(false);
            }
        };
        buffer[..kept].copy_from_slice(&peer.unparsed);
        self.watched_bytes +=
            if peer.role != Role::Placer && index < self.first_joiner { count } else { 0 };
        let rest = self.receive(index, &buffer[..kept + count])?;
        rest.clone_into(&mut self.peers[index].unparsed);
        Ok(kept + count == buffer.len())
    }

    /// Returns what is not a whole frame yet.
    fn receive<'b>(&mut self, index: usize, mut bytes: &'b [u8]) -> Result<&'b [u8]> {
        let (script, elapsed, peer) = (self.script, self.start.elapsed(), &mut self.peers[index]);
        let age_us = |pixel| elapsed.saturating_sub(script.due_at(pixel)).as_micros() as u64;
        let (was_ready, mut pixels_before) = (peer.is_ready, peer.pixels);
        while let Some((frame, rest)) =
            self.target.parse(peer.take_snapshot_from(&mut bytes), peer.is_ready)
        {
            bytes = rest;
            match frame {
                Frame::Pixels(pixels) if script.bytes[peer.offset..].starts_with(pixels) => {
                    peer.offset += pixels.len()
                }
                Frame::Pixels(_) => return Err(format!("watcher {index} got a wrong pixel").into()),
                Frame::Snapshot { position, bytes } => {
                    peer.pixels = position.saturating_sub(self.stage.position) as usize;
                    (peer.offset, pixels_before) = (script.start_of(peer.pixels), peer.pixels);
                    (peer.snapshot_left, peer.is_ready) = (bytes, bytes == 0);
                    peer.sample =
                        (index % SNAPSHOTS_PER_SAMPLE == 1).then(|| (peer.pixels, Vec::new()));
                }
                Frame::Ready => peer.is_ready |= peer.role != Role::Player,
                Frame::Confirmed(pixel) if pixel < script.first_timed => {}
                Frame::Confirmed(pixel) => self.confirmation_us.saturating_record(age_us(pixel)),
                Frame::Ping(pong) => {
                    peer.unsent.extend(pong);
                    peer.flush();
                }
                Frame::Other => {}
            }
        }
        peer.pixels = script.count_within(peer.offset, peer.pixels);
        if index < self.first_joiner {
            let stride = (script.pixels_per_s / TIMED_PER_S).ceil() as usize;
            let first =
                (pixels_before.max(script.first_timed) + index).next_multiple_of(stride) - index;
            (first..peer.pixels)
                .step_by(stride)
                .for_each(|pixel| self.latency_us.saturating_record(age_us(pixel)));
        }
        self.ready += usize::from(peer.is_ready && !was_ready);
        self.finished += usize::from(peer.pixels == script.len() && pixels_before < script.len());
        Ok(bytes)
    }
}

impl Peer {
    /// Returns what is left after it.
    fn take_snapshot_from<'b>(&mut self, bytes: &mut &'b [u8]) -> &'b [u8] {
        if self.snapshot_left > 0 {
            let part = bytes.split_off(..self.snapshot_left.min(bytes.len())).unwrap_or_default();
            self.sample.iter_mut().for_each(|(_, zlib)| zlib.extend(part));
            self.snapshot_left -= part.len();
            self.is_ready = self.snapshot_left == 0;
        }
        bytes
    }

    fn flush(&mut self) {
        if !self.unsent.is_empty() {
            let written = self.socket.write(&self.unsent).unwrap_or(0);
            self.unsent.drain(..written);
        }
    }
}
