//! How long to wait before connecting again.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(200);
const LONGEST: Duration = Duration::from_secs(3);

pub struct Backoff {
    ceiling: Duration,
    random: fastrand::Rng,
}

impl Backoff {
    pub fn new(seed: u64) -> Self {
        Self { ceiling: FIRST, random: fastrand::Rng::with_seed(seed) }
    }

    /// Doubles each time, and is jittered so that a room full of clients does not return as one.
    pub fn next_delay(&mut self) -> Duration {
        let delay = self.ceiling.mul_f64(0.5 + self.random.f64() / 2.0);
        self.ceiling = LONGEST.min(self.ceiling * 2);
        delay
    }

    pub fn reset(&mut self) {
        self.ceiling = FIRST;
    }
}
