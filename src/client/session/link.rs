//! The connection to the server: when to dial, the bytes both ways, and noticing that it has gone.

use std::time::Duration;

use tracing::{info, trace};

use super::backoff::Backoff;
use super::silence::SilenceTimer;
use crate::error::Error;
use crate::model::{CanvasId, Moment, Refusal, RequestId, RunId, Token, earliest, limits};
use crate::wire::{self, ClientMessage, Inbox, Malformed, ServerMessage};

/// Pings cannot get past a long download, so the client also sends a `Pong` unasked.
const KEEP_ALIVE: Duration = Duration::from_secs(12);
/// A connection that lasted this long was a good one, and the next attempt is quick again.
const STABLE_CONNECTION: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Down { retry_at: Moment },
    Dialing,
    AwaitingWelcome,
    Up { since: Moment },
}

/// Why there is no connection.
#[derive(Clone, Debug, PartialEq)]
pub enum Disconnect {
    Goodbye(Refusal),
    Broken(String),
}

impl Disconnect {
    pub fn to_error(&self) -> Error {
        match self {
            Self::Goodbye(refusal) => Error::refused(refusal.clone()),
            Self::Broken(why) => Error::failed(why),
        }
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Goodbye(Refusal { message, .. }) | Self::Broken(message) => message,
        }
    }
}

impl From<&str> for Disconnect {
    fn from(why: &str) -> Self {
        Self::Broken(why.to_owned())
    }
}

impl From<Malformed> for Disconnect {
    fn from(problem: Malformed) -> Self {
        match problem {
            Malformed::Version(theirs) => {
                Self::Goodbye(Refusal::other_version(theirs > wire::VERSION))
            }
            other => Self::Broken(other.to_string()),
        }
    }
}

pub struct Link {
    stage: Stage,
    disconnect: Option<Disconnect>,
    /// The canvas and the run of a server that waits for a knock.
    pub(super) gate: Option<(CanvasId, RunId)>,
    backoff: Backoff,
    /// It outlives the player, since a canvas that comes back takes an old number for a retry.
    last_request: RequestId,
    inbox: Inbox<ServerMessage>,
    outgoing: Vec<u8>,
    /// `None` if the server is in this process.
    silence: Option<SilenceTimer>,
    last_sent: Moment,
}

impl Link {
    pub(super) fn new(seed: u64, can_break_unnoticed: bool) -> Self {
        Self {
            stage: Stage::Down { retry_at: Moment::START },
            disconnect: None,
            gate: None,
            backoff: Backoff::new(seed),
            last_request: RequestId { sender: seed, number: 0 },
            inbox: Inbox::default(),
            outgoing: Vec::new(),
            silence: can_break_unnoticed.then(SilenceTimer::default),
            last_sent: Moment::START,
        }
    }

    /// Whether the server has welcomed the present connection.
    pub fn is_up(&self) -> bool {
        matches!(self.stage, Stage::Up { .. })
    }

    /// Whether there is a socket, or should be.
    pub fn is_connected(&self) -> bool {
        self.is_up() || self.stage == Stage::AwaitingWelcome
    }

    /// Whether the server has missed a ping on the present connection.
    pub fn is_server_silent(&self) -> bool {
        self.is_connected() && self.silence.as_ref().is_some_and(SilenceTimer::is_silent)
    }

    /// Why the last connection ended, until there is another.
    pub fn last_disconnect(&self) -> Option<&Disconnect> {
        self.disconnect.as_ref()
    }

    /// The canvas and the run of a server that wants [`Link::knock`]. It has proved to be that canvas.
    pub fn poll_gate(&mut self) -> Option<(CanvasId, RunId)> {
        self.gate.take()
    }

    pub fn knock(&mut self, keys: Vec<String>, mut tokens: Vec<Token>) {
        tokens.truncate(limits::KNOCK_TOKENS);
        wire::encode_into(&ClientMessage::Knock { keys, tokens }, &mut self.outgoing);
    }

    pub fn outgoing(&self) -> &[u8] {
        &self.outgoing
    }

    pub fn handle_sent(&mut self, count: usize, now: Moment) {
        trace!(bytes = count, "sent");
        self.outgoing.drain(..count);
        self.last_sent = now;
    }

    /// Does nothing unless the link is up.
    pub(super) fn send(&mut self, message: &ClientMessage) {
        if self.is_up() {
            wire::encode_into(message, &mut self.outgoing);
        }
    }

    pub(super) fn next_request(&mut self) -> RequestId {
        self.last_request.number += 1;
        self.last_request
    }

    pub(super) fn poll_dial(&mut self, now: Moment) -> bool {
        let is_due = matches!(self.stage, Stage::Down { retry_at } if retry_at <= now);
        if is_due {
            self.stage = Stage::Dialing;
        }
        is_due
    }

    pub(super) fn poll_message(&mut self) -> Result<Option<ServerMessage>, Malformed> {
        self.inbox.pop()
    }

    pub(super) fn handle_connected(&mut self, now: Moment) {
        (self.stage, self.outgoing) = (Stage::AwaitingWelcome, wire::PREAMBLE.to_vec());
        self.last_sent = now;
        self.handle_bytes(&[], now);
    }

    pub(super) fn handle_welcomed(&mut self, now: Moment) {
        (self.stage, self.disconnect) = (Stage::Up { since: now }, None);
    }

    pub(super) fn handle_bytes(&mut self, bytes: &[u8], now: Moment) {
        trace!(bytes = bytes.len(), "received");
        if let Some(silence) = &mut self.silence {
            silence.handle_heard(now);
        }
        self.inbox.push(bytes);
    }

    /// Fails if the connection has to be given up.
    pub(super) fn handle_time(&mut self, now: Moment) -> Result<(), &'static str> {
        if self.is_connected() && self.silence.as_mut().is_some_and(|it| it.poll_expired(now)) {
            return Err("the server has gone silent");
        }
        if self.outgoing.len() > 2 * limits::HOST_FRAME_BYTES {
            return Err("the server is not reading");
        }
        if self.keep_alive_at().is_some_and(|due| due <= now) {
            self.send(&ClientMessage::Pong(0));
        }
        Ok(())
    }

    pub(super) fn handle_lost(&mut self, why: &Disconnect, now: Moment) {
        if matches!(self.stage, Stage::Up { since } if now.since(since) >= STABLE_CONNECTION) {
            self.backoff.reset();
        }
        let retry_in = self.backoff.next_delay();
        info!(why = why.message(), ?retry_in, "disconnected");
        self.stage = Stage::Down { retry_at: now + retry_in };
        (self.inbox, self.outgoing, self.gate) = Default::default();
        // The server's goodbye stays the reason shown, since it explains the failed attempts after it.
        if !matches!((&self.disconnect, why), (Some(Disconnect::Goodbye(_)), Disconnect::Broken(_)))
        {
            self.disconnect = Some(why.clone());
        }
    }

    pub(super) fn deadline(&self) -> Option<Moment> {
        match self.stage {
            Stage::Down { retry_at } => Some(retry_at),
            Stage::Dialing => None,
            _ => {
                earliest([self.silence.as_ref().map(SilenceTimer::deadline), self.keep_alive_at()])
            }
        }
    }

    fn keep_alive_at(&self) -> Option<Moment> {
        (self.is_up() && self.outgoing.is_empty()).then(|| self.last_sent + KEEP_ALIVE)
    }
}
