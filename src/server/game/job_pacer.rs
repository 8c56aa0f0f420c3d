//! Spacing out one kind of job for the store, so that a crowd's requests share each one's fixed cost.

use std::time::Duration;

use crate::model::Moment;

/// After a job there is a pause of a millisecond for each this many players online, and another for
/// each this many connections that its answers cost a write.
const PLAYERS_PER_PAUSE_MS: u32 = 2000;
const WRITES_PER_PAUSE_MS: usize = 25;
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum JobPacer {
    #[default]
    Ready,
    Running,
    PausedUntil(Moment),
}

impl JobPacer {
    /// Returns whether a job may start now, and if so takes it as started.
    pub fn try_start(&mut self) -> bool {
        let is_ready = *self == Self::Ready;
        if is_ready {
            *self = Self::Running;
        }
        is_ready
    }

    pub fn handle_finished(&mut self, players: u32, writes: usize, now: Moment) {
        let pause_ms =
            u64::from(players / PLAYERS_PER_PAUSE_MS) + (writes / WRITES_PER_PAUSE_MS) as u64;
        *self = Self::PausedUntil(now + Duration::from_millis(pause_ms).min(LONGEST_PAUSE));
        self.handle_time(now);
    }

    pub fn deadline(self) -> Option<Moment> {
        if let Self::PausedUntil(end) = self { Some(end) } else { None }
    }

    pub fn handle_time(&mut self, now: Moment) {
        if self.deadline().is_some_and(|end| end <= now) {
            *self = Self::Ready;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Now;

    #[test]
    fn one_job_runs_at_a_time_and_only_a_crowd_causes_a_pause() {
        let at = |ms| Now::at_ms(ms).moment;
        let cases =
            [(1999, 24, None), (10_000, 0, Some(5)), (1000, 100, Some(4)), (100_000, 9, Some(20))];
        for (players, writes, pause_ms) in cases {
            let mut pacer = JobPacer::default();
            assert!(pacer.try_start() && !pacer.try_start());
            pacer.handle_finished(players, writes, at(0));
            assert_eq!(pacer.deadline(), pause_ms.map(at));
            assert_eq!({ pacer }.try_start(), pause_ms.is_none());
            pacer.handle_time(at(pause_ms.unwrap_or(0)));
            assert!(pacer.try_start());
        }
    }
}
