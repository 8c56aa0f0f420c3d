//! The one way in which anything is kept to a rate.

use std::time::Duration;

use super::Moment;

/// Each use adds its cost, which is a time, and a second leaks out each second.
#[derive(Clone, Copy, Default)]
pub struct LeakyBucket {
    empty_at: Moment,
}

impl LeakyBucket {
    pub fn add(&mut self, cost: Duration, now: Moment) {
        self.empty_at = self.empty_at.max(now) + cost;
    }

    pub fn level(self, now: Moment) -> Duration {
        self.empty_at.since(now)
    }

    /// When it is down to `level`.
    pub fn time_of(self, level: Duration) -> Moment {
        self.empty_at - level
    }

    /// Adds a use unless `burst` of them are in it already. Returns whether it did.
    pub fn try_add(&mut self, cost: Duration, burst: u32, now: Moment) -> bool {
        let has_room = self.level(now) < cost * burst;
        if has_room {
            self.add(cost, now);
        }
        has_room
    }
}
