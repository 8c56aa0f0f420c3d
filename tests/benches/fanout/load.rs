//! The load generator: every placer and watcher, on one thread.
//!
//! It is open loop. A pixel is sent when it is due, whatever became of the others, and its latency
//! runs from then.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use mio::{Events, Interest, Poll, Token};

use crate::Result;
use crate::dialect::{self, Frame, Message, Role};
use crate::peer::{Peer, Received};
use crate::published::Published;
use crate::requests::Requests;
use crate::script::Script;
use crate::server::{Server, Stage, Target};
use crate::workload::{Figures, Shape};

/// Sends are looked at again after this many sockets have been read, or connected.
const SOCKETS_PER_ITERATION: usize = 32;
/// Every pixel is verified, but only this many a second are timed at each watcher.
const TIMED_PER_S: f64 = 500.0;
/// One snapshot in this many is kept and decoded.
const SNAPSHOTS_PER_SAMPLE: usize = 100;
const SETTLING: Duration = Duration::from_millis(500);

pub struct Load<'a> {
    shape: Shape,
    target: Target,
    address: SocketAddr,
    web_address: SocketAddr,
    stage: &'a Stage,
    script: &'a Script,
    published: Published<'a>,
    requests: Requests,
    poll: Poll,
    /// For those who join during the run. On machines of their own, they would delay nobody's reading.
    joiners_poll: Poll,
    peers: Vec<Peer>,
    /// Those with output that their sockets have yet to take.
    to_flush: Vec<usize>,
    /// Those from this index on joined during the run, and are verified but not timed.
    first_joiner: usize,
    sent: usize,
    ready: usize,
    finished: usize,
    has_lost_a_peer: bool,
    start: Instant,
    random: fastrand::Rng,
    buffer: Vec<u8>,
    watched_bytes: usize,
    latency_us: Histogram<u64>,
    /// Of those pixels that fell inside the view of the player who got them.
    visible_us: Histogram<u64>,
    confirmation_us: Histogram<u64>,
}

impl<'a> Load<'a> {
    pub fn new(
        shape: Shape,
        server: &Server,
        script: &'a Script,
        stage: &'a Stage,
    ) -> Result<Self> {
        let asks = server.target == Target::Termplace && shape.workload.has_requests();
        Ok(Self {
            shape,
            target: server.target,
            address: server.address,
            web_address: server.web_address,
            stage,
            script,
            published: Published::new(script),
            requests: Requests::new(if asks { shape.watchers } else { 0 }, shape),
            poll: Poll::new()?,
            joiners_poll: Poll::new()?,
            peers: Vec::new(),
            to_flush: Vec::new(),
            first_joiner: usize::MAX,
            sent: 0,
            ready: 0,
            finished: 0,
            has_lost_a_peer: false,
            start: Instant::now(),
            random: fastrand::Rng::with_seed(3),
            buffer: vec![0; 1 << 20],
            watched_bytes: 0,
            latency_us: histogram()?,
            visible_us: histogram()?,
            confirmation_us: histogram()?,
        })
    }

    /// Connects the watchers, and a placer unless they can place themselves.
    pub fn gather(&mut self) -> Result<()> {
        let role = match self.target {
            Target::Termplace => self.shape.workload.role(),
            _ => Role::Watcher,
        };
        let placer = (role != Role::Player).then_some(Role::Placer);
        placer.inspect(|_| self.published.expect_scripts_order());
        for role in placer.into_iter().chain(std::iter::repeat_n(role, self.shape.watchers)) {
            self.connect(role)?;
            while self.peers.len() > self.ready + SOCKETS_PER_ITERATION && !self.has_lost_a_peer {
                self.read_some(SETTLING)?;
            }
        }
        while self.ready < self.peers.len() && !self.has_lost_a_peer {
            self.read_some(SETTLING)?;
        }
        self.idle(SETTLING)
    }

    pub fn idle(&mut self, length: Duration) -> Result<()> {
        let end = Instant::now() + length;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.read_some(left)?;
        }
        if self.has_lost_a_peer { Err("the server closed a connection".into()) } else { Ok(()) }
    }

    /// Plays the script, while `joiners` more watchers come as fast as they can. `None` if some
    /// watcher is dropped, or is still not through by `patience` after the end.
    pub fn play(&mut self, joiners: usize, patience: Duration) -> Result<Option<Figures>> {
        let everyone = self.peers.len() + joiners;
        (self.first_joiner, self.watched_bytes, self.start) = (self.peers.len(), 0, Instant::now());
        let (mut busy, mut joined_after) = (Duration::ZERO, None);
        while self.finished < self.shape.watchers + joiners {
            let elapsed = self.start.elapsed();
            if elapsed > self.script.length() + patience || self.has_lost_a_peer {
                return Ok(None);
            }
            let has_sent = self.send_due(elapsed);
            // It spins, since a wait would be rounded up to whole milliseconds.
            if self.read_some(Duration::ZERO)?
                || has_sent
                || (joiners > 0 && self.serve_joiner(everyone)?)
            {
                // A real placer would not have to read thousands of other sockets first.
                self.read(0)?;
                busy += self.start.elapsed() - elapsed;
            }
            joined_after = joined_after
                .or((joiners > 0 && self.ready == everyone).then(|| self.start.elapsed()));
        }
        let mut figures = self.figures()?;
        figures.insert("load_cpu_percent", 100.0 * busy.div_duration_f64(self.start.elapsed()));
        figures.extend(joined_after.map(|time| ("join_ms", time.as_secs_f64() * 1000.0)));
        figures.extend(joined_after.map(|_| ("snapshot_bytes", self.stage.snapshot_bytes as f64)));
        Ok(Some(figures))
    }

    pub fn check_snapshots(&self) -> Result<()> {
        for (pixels, zlib) in self.peers.iter().filter_map(|peer| peer.sample.as_ref()) {
            self.stage.check_snapshot(zlib, self.published.deltas.slice(0..*pixels))?;
        }
        Ok(())
    }

    fn figures(&self) -> Result<Figures> {
        let mut aim_us = histogram()?;
        for (sent_at, delay) in &self.requests.aim_delays {
            if *sent_at >= self.shape.workload.warm_up() {
                aim_us.saturating_record(delay.as_micros() as u64);
            }
        }
        let quantiles = [
            ("p50_ms", &self.latency_us, 0.5),
            ("p99_ms", &self.latency_us, 0.99),
            ("max_ms", &self.latency_us, 1.0),
            ("visible_p99_ms", &self.visible_us, 0.99),
            ("confirm_p99_ms", &self.confirmation_us, 0.99),
            ("aim_p99_ms", &aim_us, 0.99),
        ];
        let timed = quantiles.into_iter().filter(|(_, histogram, _)| !histogram.is_empty());
        let mut figures = Figures::from_iter(timed.map(|(key, histogram, quantile)| {
            (key, histogram.value_at_quantile(quantile) as f64 / 1000.0)
        }));
        let deliveries = self.shape.watchers * self.script.len();
        figures.insert("bytes_per_pixel", self.watched_bytes as f64 / deliveries as f64);
        Ok(figures)
    }

    /// The pixels that are due together go in one write, from one player. Returns whether it wrote.
    fn send_due(&mut self, elapsed: Duration) -> bool {
        let (target, interval) = (self.target, self.shape.batch_interval);
        let due = self.script.count_due(match target.is_batched() {
            true => interval * elapsed.div_duration_f64(interval) as u32,
            false => elapsed,
        });
        if due > self.sent {
            let has_players = self.peers[0].role == Role::Player;
            let placer = if has_players { self.random.usize(..self.peers.len()) } else { 0 };
            target.place(self.sent..due, &self.script.deltas, &mut self.peers[placer]);
            self.to_flush.push(placer);
            self.sent = due;
        }
        while let Some((player, message)) = self.requests.poll(elapsed) {
            self.peers[player].queue(&message.encode());
            self.to_flush.push(player);
        }
        let has_output = !self.to_flush.is_empty();
        self.to_flush.dedup();
        self.to_flush.retain(|&index| !self.peers[index].flush());
        has_output
    }

    fn connect(&mut self, role: Role) -> Result<()> {
        let (target, index) = (self.target, self.peers.len());
        let address = if role == Role::Page { self.web_address } else { self.address };
        let mut peer = Peer::connect(address, index, role, target)?;
        peer.queue(&target.greeting(role, index));
        self.requests.first_message(index).inspect(|message| peer.queue(&message.encode()));
        peer.flush();
        let poll = if index < self.first_joiner { &self.poll } else { &self.joiners_poll };
        poll.registry().register(&mut peer.socket, Token(index), Interest::READABLE)?;
        self.peers.push(peer);
        Ok(())
    }

    /// Returns whether there was anything to read.
    fn read_some(&mut self, timeout: Duration) -> Result<bool> {
        let mut events = Events::with_capacity(SOCKETS_PER_ITERATION);
        self.poll.poll(&mut events, Some(timeout))?;
        for Token(index) in events.iter().map(mio::event::Event::token) {
            self.read(index)?;
        }
        Ok(!events.is_empty())
    }

    /// Connects the next joiner, or else reads one. Returns whether there was any.
    fn serve_joiner(&mut self, everyone: usize) -> Result<bool> {
        if self.peers.len() < everyone {
            return self.connect(Role::Watcher).map(|()| true);
        }
        let mut events = Events::with_capacity(1);
        self.joiners_poll.poll(&mut events, Some(Duration::ZERO))?;
        events.iter().try_for_each(|event| self.read(event.token().0))?;
        Ok(!events.is_empty())
    }

    fn read(&mut self, index: usize) -> Result<()> {
        let mut buffer = std::mem::take(&mut self.buffer);
        while self.read_into(&mut buffer, index)? {}
        self.buffer = buffer;
        self.peers[index].flush();
        Ok(())
    }

    /// Returns whether there may be more.
    fn read_into(&mut self, buffer: &mut [u8], index: usize) -> Result<bool> {
        let peer = &mut self.peers[index];
        let kept = peer.unparsed.len();
        let received = peer.read(&mut buffer[kept..])?;
        let Received::Bytes { all, payload, may_be_more } = received else {
            self.has_lost_a_peer |= matches!(received, Received::Closed);
            return Ok(false);
        };
        buffer[..kept].copy_from_slice(&peer.unparsed);
        if peer.role != Role::Placer && index < self.first_joiner {
            self.watched_bytes += all;
        }
        let was_ready = peer.is_ready;
        let rest = self.receive(index, &buffer[..kept + payload])?;
        rest.clone_into(&mut self.peers[index].unparsed);
        self.ready += usize::from(self.peers[index].is_ready && !was_ready);
        self.count_pixels(index);
        Ok(may_be_more)
    }

    /// Returns what is not a whole frame yet.
    fn receive<'b>(&mut self, index: usize, mut bytes: &'b [u8]) -> Result<&'b [u8]> {
        loop {
            let peer = &mut self.peers[index];
            if peer.role != Role::Page {
                bytes = peer.take_snapshot_from(bytes);
            }
            let Some((frame, rest)) = self.target.parse(bytes, peer.is_ready) else {
                return Ok(bytes);
            };
            bytes = rest;
            match frame {
                Frame::Pixels(pixels) if self.published.check(peer.offset, pixels) => {
                    peer.offset += pixels.len()
                }
                Frame::Pixels(_) => return Err(format!("watcher {index} got a wrong pixel").into()),
                Frame::Snapshot { position, bytes } => self.start_snapshot(index, position, bytes),
                Frame::Piece(piece) => self.receive_piece(index, piece),
                Frame::Ready => peer.is_ready |= peer.role != Role::Player,
                Frame::Confirmed(pixel) if pixel < self.script.first_timed => {}
                Frame::Confirmed(pixel) => {
                    let age_us = age_us(self.start.elapsed(), self.script.due_us(pixel));
                    self.confirmation_us.saturating_record(age_us);
                }
                Frame::Intents(list) => {
                    self.requests.handle_intents(index, list, self.start.elapsed())
                }
                Frame::Ping(pong) => peer.queue(&pong),
                Frame::Other => {}
            }
        }
    }

    fn start_snapshot(&mut self, index: usize, position: u64, bytes: usize) {
        let peer = &mut self.peers[index];
        peer.pixels = position.saturating_sub(self.stage.position) as usize;
        peer.offset = self.published.deltas.start_of(peer.pixels);
        self.finished += usize::from(peer.pixels == self.script.len());
        let is_real = self.target == Target::Termplace;
        peer.start_snapshot(bytes, is_real && index % SNAPSHOTS_PER_SAMPLE == 1);
    }

    fn receive_piece(&mut self, index: usize, mut piece: &[u8]) {
        if !self.peers[index].is_loading()
            && let Some((Frame::Snapshot { position, bytes }, zlib)) =
                dialect::parse_termplace(piece)
        {
            self.start_snapshot(index, position, bytes);
            piece = zlib;
        }
        self.peers[index].take_snapshot_from(piece);
        self.peers[index].queue(&Message::GotPiece.encode());
    }

    /// Times the pixels that a watcher has just got.
    fn count_pixels(&mut self, index: usize) {
        let (script, elapsed, peer) = (self.script, self.start.elapsed(), &mut self.peers[index]);
        let before = peer.pixels;
        peer.pixels = self.published.deltas.count_within(peer.offset, before);
        self.finished += usize::from(peer.pixels == script.len() && before < script.len());
        if index < self.first_joiner {
            let stride = (script.pixels_per_s / TIMED_PER_S).ceil() as usize;
            let first = (before.max(script.first_timed) + index).next_multiple_of(stride) - index;
            for pixel in (first..peer.pixels).step_by(stride) {
                let age_us = age_us(elapsed, self.published.due_us[pixel]);
                self.latency_us.saturating_record(age_us);
                if self.requests.sees(index, self.published.points[pixel]) {
                    self.visible_us.saturating_record(age_us);
                }
            }
        }
    }
}

fn histogram() -> Result<Histogram<u64>> {
    Ok(Histogram::new_with_max(600_000_000, 3)?)
}

fn age_us(elapsed: Duration, due_us: u32) -> u64 {
    (elapsed.as_micros() as u64).saturating_sub(due_us.into())
}
