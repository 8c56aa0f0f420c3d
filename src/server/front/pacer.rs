//! Rests between rounds of writes, so that a crowd does not keep the host's processor busy.
//!
//! Each write is charged some time, and a round waits while too much of that is outstanding. So pixels
//! that come now and then go out at once, and a steady stream at intervals that grow with the crowd.

use std::time::Duration;

use crate::model::{LeakyBucket, Moment};

/// About four times what a write takes.
pub const CHARGE_PER_WRITE: Duration = Duration::from_micros(48);

pub struct Pacer {
    charged: LeakyBucket,
    charge_per_write: Duration,
    /// No round has to start later than this after the one before. This much may also be outstanding.
    longest_interval: Duration,
}

impl Pacer {
    pub fn new(charge_per_write: Duration, longest_interval: Duration) -> Self {
        Self { charged: LeakyBucket::default(), charge_per_write, longest_interval }
    }

    pub fn next_round_at(&self) -> Moment {
        self.charged.time_of(self.longest_interval)
    }

    /// Returns the charge.
    pub fn charge(&mut self, writes: usize, started_at: Moment) -> Duration {
        let charge = self.charge_per_write * writes as u32;
        self.charged.add(charge.min(self.longest_interval), started_at);
        charge
    }
}
