//! Noticing a server that has gone without closing the connection.

use std::time::Duration;

use crate::model::{Moment, limits};

const GRACE: Duration = limits::SERVER_SILENCE.saturating_sub(limits::LONGEST_PING_GAP);

/// The last part of the time-out counts from when the silence is noticed. So a client that was not
/// running itself, perhaps together with its server, gives the server time to speak.
#[derive(Default)]
pub struct SilenceTimer {
    last_heard: Moment,
    noticed_at: Option<Moment>,
}

impl SilenceTimer {
    pub fn handle_heard(&mut self, now: Moment) {
        *self = Self { last_heard: now, noticed_at: None };
    }

    /// Returns whether the server has been silent for too long.
    pub fn poll_expired(&mut self, now: Moment) -> bool {
        now >= self.deadline() && now >= *self.noticed_at.get_or_insert(now) + GRACE
    }

    pub fn is_silent(&self) -> bool {
        self.noticed_at.is_some()
    }

    pub fn deadline(&self) -> Moment {
        self.noticed_at.map_or(self.last_heard + limits::LONGEST_PING_GAP, |at| at + GRACE)
    }
}
