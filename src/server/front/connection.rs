//! One connection's bytes: the handshake, the messages that it has sent, and its queued output.

use std::io::{self, Write};
use std::time::Duration;

use super::backlog::Backlog;
use super::liveness::Liveness;
use super::output::Output;
use super::peer::{Peer, Transport};
use super::pieces::Pieces;
use super::write_scheduler::Scheduled;
use crate::model::{Area, Cause, LeakyBucket, Moment, Online, Refusal, limits};
use crate::wire::{self, ClientMessage, Inbox, Malformed, ServerMessage};

/// One write takes at most this much, so that a large snapshot delays nobody.
const WRITE_BUDGET: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// The peer's preamble has not arrived.
    Handshake,
    /// It has not been welcomed, which only a stranger has to wait for.
    AtGate,
    /// The peer has been welcomed, but has sent no message.
    Welcomed,
    Open,
    /// The goodbye is queued, and gets one attempt.
    Closing,
}

/// Why a connection's messages are left unread.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pause {
    /// It sends too fast, or leaves its replies unread.
    OverLimit,
    /// The game cannot take another message from it yet.
    GameBusy,
}

/// What a peer has sent.
pub enum Input {
    /// Its preamble, which is to be answered with a welcome or the gate.
    Preamble,
    Message(ClientMessage),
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
    peer: Peer,
    stage: Stage,
    follows: bool,
    is_playing: bool,
    inbox: Inbox<ClientMessage>,
    /// A message that the game could not take yet, which comes before those in the inbox.
    put_back: Option<Box<ClientMessage>>,
    /// What it has asked for that the cooldown does not already limit.
    asked: LeakyBucket,
    pause: Option<Pause>,
    liveness: Liveness,
    /// The count of those online that it was last sent.
    sent_online: Online,
    /// Whether its socket is full.
    is_blocked: bool,
    pub output: Output,
    pub pieces: Option<Box<Pieces>>,
    /// The part of the canvas that it shows, unless that is too large to be worth knowing.
    pub view: Option<Area>,
    pub scheduled: Scheduled,
}

impl Connection {
    pub fn new(peer: Peer, now: Moment) -> Self {
        Self {
            peer,
            stage: Stage::Handshake,
            follows: false,
            is_playing: false,
            inbox: Inbox::default(),
            put_back: None,
            asked: LeakyBucket::default(),
            pause: None,
            liveness: Liveness::new(now),
            sent_online: Online::default(),
            is_blocked: false,
            output: Output::starting_with(wire::PREAMBLE),
            pieces: None,
            view: None,
            scheduled: Scheduled::default(),
        }
    }

    pub fn peer(&self) -> Peer {
        self.peer
    }

    pub fn is_welcomed(&self) -> bool {
        matches!(self.stage, Stage::Welcomed | Stage::Open)
    }

    pub fn is_closing(&self) -> bool {
        self.stage == Stage::Closing
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    pub fn is_blocked(&self) -> bool {
        self.is_blocked
    }

    pub fn follows(&self) -> bool {
        self.follows
    }

    /// Whether somebody sees the canvas through it without playing.
    pub fn is_watcher(&self) -> bool {
        let sees_canvas = match self.peer.transport {
            Transport::Local | Transport::Remote | Transport::Web => self.follows,
            Transport::Ssh => true,
            Transport::Api | Transport::Mirror => false,
        };
        sees_canvas && !self.is_playing
    }

    pub fn start_following(&mut self) {
        self.follows = true;
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        self.is_playing = is_playing;
    }

    /// `online` is the count in the welcome.
    pub fn set_welcomed(&mut self, online: Online) {
        (self.stage, self.sent_online) = (Stage::Welcomed, online);
    }

    pub fn allow_frames_of(&mut self, max_bytes: usize) {
        self.inbox.allow_frames_of(max_bytes);
    }

    /// Counts `messages` against its rate limit.
    pub fn charge(&mut self, messages: u32, now: Moment) {
        self.asked.add(limits::IDLE_MESSAGE * messages, now);
    }

    pub fn handle_bytes(&mut self, bytes: &[u8]) {
        self.inbox.push(bytes);
    }

    /// `None` when nothing whole has arrived, or the connection has to wait.
    pub fn poll_input(
        &mut self,
        is_game_ready: bool,
        now: Moment,
    ) -> Result<Option<Input>, Malformed> {
        if self.stage == Stage::Handshake && self.inbox.greet()? {
            self.stage = Stage::AtGate;
            return Ok(Some(Input::Preamble));
        }
        if matches!(self.stage, Stage::Handshake | Stage::Closing) {
            return Ok(None);
        }
        self.pause = self.reason_to_pause(is_game_ready, now);
        if self.is_paused() {
            return Ok(None);
        }
        if let Some(message) = self.put_back.take() {
            return Ok(Some(Input::Message(*message)));
        }
        let Some(message) = self.inbox.pop()? else { return Ok(None) };
        if self.is_welcomed() {
            self.stage = Stage::Open;
            self.liveness.handle_heard(now);
        }
        if !is_free(&message) {
            self.charge(1, now);
        }
        Ok(Some(Input::Message(message)))
    }

    pub fn put_back(&mut self, message: ClientMessage) {
        self.put_back = Some(Box::new(message));
        self.pause = Some(Pause::GameBusy);
    }

    fn reason_to_pause(&self, is_game_ready: bool, now: Moment) -> Option<Pause> {
        let has_unread_replies = self.output.own_bytes() >= limits::UNREAD_REPLY_BYTES / 4;
        if has_unread_replies
            || self.asked.level(now) >= limits::IDLE_MESSAGE * limits::IDLE_MESSAGE_BURST
        {
            Some(Pause::OverLimit)
        } else if is_game_ready {
            None
        } else {
            Some(Pause::GameBusy)
        }
    }

    /// Queues a ping if one is due, and the count of those online if it has changed. Returns whether
    /// it queued anything.
    pub fn queue_periodic(&mut self, online: Online, backlog: &Backlog, now: Moment) -> bool {
        if !self.is_welcomed() {
            return false;
        }
        let is_count_new = std::mem::replace(&mut self.sent_online, online) != online;
        if is_count_new {
            self.output.push(&ServerMessage::Online(online), backlog);
            self.scheduled.limit_wait(limits::UNHURRIED_WAIT);
        }
        let is_ping_due = self.liveness.poll_ping(now);
        if is_ping_due {
            let number = now.since(Moment::START).as_millis() as u32;
            self.output.push(&ServerMessage::Ping(number), backlog);
            self.scheduled.limit_wait(Duration::ZERO);
        }
        is_count_new || is_ping_due
    }

    /// Queues the pieces that the peer has room for.
    pub fn queue_pieces(&mut self, backlog: &Backlog) {
        while !self.is_closing()
            && let Some(piece) = self.pieces.as_mut().and_then(|pieces| pieces.poll())
        {
            self.output.push(&piece, backlog);
        }
    }

    pub fn handle_absence(&mut self, absence: Duration, now: Moment) {
        self.liveness.handle_absence(absence, now);
    }

    /// Why the connection has to be closed, if it has been silent or slow for too long.
    pub fn close_reason(&mut self, backlog: &Backlog, now: Moment) -> Option<Refusal> {
        let timeout = match self.stage {
            Stage::Handshake | Stage::AtGate | Stage::Welcomed => limits::HANDSHAKE,
            Stage::Open => limits::CLIENT_SILENCE,
            Stage::Closing => return None,
        };
        // A peer whose messages the game leaves unread is not the one who is silent.
        if self.pause == Some(Pause::GameBusy) {
            self.liveness.handle_heard(now);
        }
        if now.since(self.liveness.last_heard()) >= timeout {
            let message = format!("the server heard nothing for {} s", timeout.as_secs());
            return Some(Cause::TooSlow.refusal(message));
        }
        let is_behind = self.output.own_bytes() > limits::UNREAD_REPLY_BYTES
            || self.output.shared_bytes() > limits::UNREAD_SHARED_BYTES
            || self.output.is_left_behind(backlog);
        is_behind.then(|| Cause::TooSlow.refusal("the connection is too slow to keep up"))
    }

    /// The next flush is the last, and is tried even on a full socket.
    pub fn start_closing(&mut self) {
        self.stage = Stage::Closing;
        self.is_blocked = false;
    }

    /// Returns whether the socket had been full.
    pub fn handle_writable(&mut self) -> bool {
        std::mem::take(&mut self.is_blocked)
    }

    pub fn can_flush(&self, backlog: &Backlog) -> bool {
        self.stage != Stage::Handshake && !self.is_blocked && !self.output.is_empty(backlog)
    }

    pub fn flush(&mut self, socket: &mut impl Write, backlog: &Backlog) -> Flushed {
        if self.output.is_left_behind(backlog) {
            return Flushed::Close;
        }
        self.liveness.handle_written();
        match self.output.write(socket, backlog, WRITE_BUDGET).map_err(|error| error.kind()) {
            _ if self.is_closing() => Flushed::Close,
            Ok(()) | Err(io::ErrorKind::Interrupted) => Flushed::Open,
            Err(io::ErrorKind::WouldBlock) => {
                self.is_blocked = true;
                Flushed::Blocked
            }
            Err(_) => Flushed::Close,
        }
    }

    #[cfg(test)]
    pub fn assert_bounded(&self, largest_read: usize) {
        assert!(self.inbox.len() <= limits::CLIENT_FRAME_BYTES + largest_read);
        assert!(self.output.own_bytes() <= 2 * limits::UNREAD_REPLY_BYTES);
    }
}

/// Whether a message passes the rate limit. The game charges a request later, if it turns out to place
/// nothing, and a question by its kind. There are only as many acknowledgements as pieces.
fn is_free(message: &ClientMessage) -> bool {
    use ClientMessage as M;
    matches!(message, M::Request { .. } | M::Ask { .. } | M::GotPiece)
}
