//! The time of one stage of a game, which the host can stop.

use std::time::Duration;

use crate::model::Moment;

#[derive(Default)]
pub struct Clock {
    since: Moment,
    /// Zero for a stage that does not end by itself.
    length: Duration,
    /// While it is stopped, the time at which it stands.
    stopped_at: Option<Moment>,
}

impl Clock {
    /// One that is stopped stays so.
    pub fn set(&mut self, length: Duration, now: Moment) {
        *self = Self { since: now, length, stopped_at: self.stopped_at.and(Some(now)) };
    }

    pub fn extend(&mut self, more: Duration) {
        self.length += more;
    }

    pub fn stop(&mut self, now: Moment) {
        self.stopped_at.get_or_insert(now);
    }

    /// Returns whether it was stopped.
    pub fn go_on(&mut self, now: Moment) -> bool {
        self.stopped_at.take().map(|at| self.since = self.since + now.since(at)).is_some()
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped_at.is_some()
    }

    pub fn length(&self) -> Duration {
        self.length
    }

    pub fn elapsed(&self, now: Moment) -> Duration {
        self.stopped_at.unwrap_or(now).since(self.since)
    }

    pub fn end(&self) -> Moment {
        self.since + self.length
    }

    pub fn deadline(&self) -> Option<Moment> {
        (!self.is_stopped() && !self.length.is_zero()).then(|| self.end())
    }
}
