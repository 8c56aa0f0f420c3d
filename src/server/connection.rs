//! What the server knows about one connection.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::backlog::Backlog;
use super::outbox::Outbox;
use super::rate_limiter::RateLimiter;
use super::{Peer, Transport};
use crate::model::{Area, Moment, Online, PlayerId, Reason, Refusal, limits};
use crate::wire::{ClientMessage, Inbox};

/// One write takes at most this much, so that a large snapshot delays nobody.
const WRITE_BUDGET: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The peer's preamble has not arrived.
    Greeting,
    /// The peer has been welcomed, but has said nothing.
    Welcomed,
    Open,
    /// The goodbye is queued, and gets one attempt.
    Closing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Visitor,
    /// The join waits for a commit.
    Joining,
    Player(PlayerId),
}

/// What the edge should do with a socket after a flush.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flushed {
    Open,
    /// Report when it is writable again.
    Blocked,
    Close,
}

pub struct Connection {
    pub peer: Peer,
    pub stage: Stage,
    pub role: Role,
    pub follows: bool,
    pub is_host: bool,
    /// Whether it takes part in quizzes.
    pub competes: bool,
    /// Why it is no player, if it has asked to be one.
    pub refusal: Option<Box<Refusal>>,
    /// The client that places through it, and the clients that have moved to newer connections.
    pub sender: Option<u64>,
    pub senders_moved_on: VecDeque<u64>,
    pub inbox: Inbox<ClientMessage>,
    pub outbox: Outbox,
    pub rate_limiter: RateLimiter,
    /// Requests that have been read and not answered.
    pub in_flight: usize,
    /// It waits for the store to answer a query. One at a time keeps the store's queue short.
    pub querying: bool,
    /// The count of those online that it was last given.
    pub told_online: Online,
    /// Where it wants to hear of intents, and a digest of the list that it was last given.
    pub areas: Vec<Area>,
    pub told_intents: u64,
    /// Its input is not being read, until whatever it has too much of has drained.
    pub paused: bool,
    pub blocked: bool,
    /// Whether it is in the rota's queue of replies, and in that of downloads.
    pub urgent: bool,
    pub downloading: bool,
    /// When it connected, or its latest whole message came.
    pub last_heard: Moment,
    ping_considered_at: Moment,
    /// Whether anything has been written to it since a ping was last considered.
    has_had_output: bool,
}

impl Connection {
    pub fn new(peer: Peer, now: Moment) -> Self {
        Self {
            peer,
            stage: Stage::Greeting,
            role: Role::Visitor,
            follows: false,
            is_host: false,
            competes: false,
            refusal: None,
            sender: None,
            senders_moved_on: VecDeque::new(),
            inbox: Inbox::default(),
            outbox: Outbox::default(),
            rate_limiter: RateLimiter::default(),
            in_flight: 0,
            querying: false,
            told_online: Online::default(),
            areas: Vec::new(),
            told_intents: 0,
            paused: false,
            blocked: false,
            urgent: false,
            downloading: false,
            last_heard: now,
            ping_considered_at: now,
            has_had_output: false,
        }
    }

    pub fn player(&self) -> Option<PlayerId> {
        match self.role {
            Role::Player(id) => Some(id),
            Role::Visitor | Role::Joining => None,
        }
    }

    pub fn is_watcher(&self) -> bool {
        let sees_canvas = match self.peer.transport {
            Transport::Local | Transport::Remote => self.follows,
            Transport::Ssh | Transport::Web => true,
            Transport::Mirror => false,
        };
        sees_canvas && self.player().is_none()
    }

    pub fn is_welcomed(&self) -> bool {
        matches!(self.stage, Stage::Welcomed | Stage::Open)
    }

    /// Whether its next message may be taken up. A join holds back those that follow it.
    pub fn may_speak(&self, now: Moment) -> bool {
        self.role != Role::Joining
            && !self.querying
            && self.in_flight < limits::REQUESTS_IN_FLIGHT
            && self.outbox.own_bytes() < limits::UNREAD_REPLY_BYTES / 4
            && !self.rate_limiter.is_spent(now)
    }

    /// Why it has to go, if it has.
    pub fn close_reason(&self, backlog: &Backlog, now: Moment) -> Option<Refusal> {
        let patience = match self.stage {
            Stage::Greeting | Stage::Welcomed => limits::HANDSHAKE,
            Stage::Open => limits::CLIENT_SILENCE,
            Stage::Closing => return None,
        };
        if now.since(self.last_heard) >= patience {
            let message = format!("the server heard nothing for {} s", patience.as_secs());
            return Some(Refusal::new(Reason::TooSlow, message));
        }
        let behind = self.outbox.own_bytes() > limits::UNREAD_REPLY_BYTES
            || self.outbox.shared_bytes() > limits::UNREAD_SHARED_BYTES
            || self.outbox.is_left_behind(backlog);
        behind.then(|| Refusal::new(Reason::TooSlow, "the connection is too slow to keep up"))
    }

    /// Whether to ping it now. Any output shows that the server lives, so one that gets deltas is
    /// pinged only to hear that it lives itself.
    pub fn take_ping(&mut self, now: Moment) -> bool {
        if now.since(self.ping_considered_at) < limits::PING_INTERVAL {
            return false;
        }
        self.ping_considered_at = now;
        let is_quiet = !std::mem::take(&mut self.has_had_output);
        is_quiet || now.since(self.last_heard) >= limits::CLIENT_SILENCE / 2
    }

    pub fn can_flush(&self, backlog: &Backlog) -> bool {
        self.stage != Stage::Greeting && !self.blocked && !self.outbox.is_empty(backlog)
    }

    pub fn flush(&mut self, socket: &mut impl Write, backlog: &Backlog) -> Flushed {
        if self.outbox.is_left_behind(backlog) {
            return Flushed::Close;
        }
        self.has_had_output = true;
        match self.outbox.write(socket, backlog, WRITE_BUDGET).map_err(|error| error.kind()) {
            _ if self.stage == Stage::Closing => Flushed::Close,
            Ok(()) | Err(io::ErrorKind::Interrupted) => Flushed::Open,
            Err(io::ErrorKind::WouldBlock) => {
                self.blocked = true;
                Flushed::Blocked
            }
            Err(_) => Flushed::Close,
        }
    }
}
