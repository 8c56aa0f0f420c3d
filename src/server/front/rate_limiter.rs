//! How much a connection may ask for that the cooldown does not already limit.

use std::time::Duration;

use crate::model::{Moment, limits};

const COST: Duration = Duration::from_micros(1_000_000 / limits::IDLE_MESSAGES_PER_SECOND as u64);

/// A leaky bucket, kept as the moment at which it will be empty.
#[derive(Default)]
pub struct RateLimiter {
    drained_at: Moment,
}

impl RateLimiter {
    pub fn spend(&mut self, now: Moment) {
        self.drained_at = self.drained_at.max(now) + COST;
    }

    /// Counts a message, unless the limit has been reached. Returns whether it did.
    pub fn try_spend(&mut self, now: Moment) -> bool {
        let is_allowed = !self.is_spent(now);
        if is_allowed {
            self.spend(now);
        }
        is_allowed
    }

    pub fn is_spent(&self, now: Moment) -> bool {
        self.drained_at.since(now) >= COST * limits::IDLE_MESSAGE_BURST
    }
}
