//! Noticing a peer that has gone without closing its connection.

use std::time::Duration;

use crate::model::{Moment, limits};

pub struct Liveness {
    /// When the peer connected, or its latest whole message came.
    last_heard: Moment,
    ping_considered_at: Moment,
    /// Whether anything has been written to the peer since a ping was last considered.
    has_had_output: bool,
}

impl Liveness {
    pub fn new(now: Moment) -> Self {
        Self { last_heard: now, ping_considered_at: now, has_had_output: false }
    }

    pub fn last_heard(&self) -> Moment {
        self.last_heard
    }

    pub fn handle_heard(&mut self, now: Moment) {
        self.last_heard = now;
    }

    /// The time for which the server was not running is not the peer's silence. The peer has heard
    /// nothing in that time either, and so gets the next ping.
    pub fn handle_absence(&mut self, absence: Duration, now: Moment) {
        self.last_heard = now.min(self.last_heard + absence);
        self.has_had_output = false;
    }

    pub fn handle_written(&mut self) {
        self.has_had_output = true;
    }

    /// Whether to ping the peer now. Any output shows that the server is alive, so a peer that gets
    /// deltas is pinged only when it has been silent for long itself.
    pub fn poll_ping(&mut self, now: Moment) -> bool {
        if now.since(self.ping_considered_at) < limits::PING_INTERVAL {
            return false;
        }
        self.ping_considered_at = now;
        let is_quiet = !std::mem::take(&mut self.has_had_output);
        is_quiet || now.since(self.last_heard) >= limits::CLIENT_SILENCE / 2
    }
}
