//! Spacing out one kind of job for the store, so that a crowd's requests share each one's fixed cost.

use std::time::Duration;

use crate::model::Moment;

/// After a job there is a pause of a millisecond for each this many players online.
const PLAYERS_PER_PAUSE_MS: u32 = 2000;
const LONGEST_PAUSE: Duration = Duration::from_millis(8);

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

    pub fn handle_finished(&mut self, players: u32, now: Moment) {
        let pause = Duration::from_millis((players / PLAYERS_PER_PAUSE_MS).into());
        *self = Self::PausedUntil(now + pause.min(LONGEST_PAUSE));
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
        for (players, pause_ms) in [(1999, None), (10_000, Some(5)), (100_000, Some(8))] {
            let mut pacer = JobPacer::default();
            assert!(pacer.try_start() && !pacer.try_start());
            pacer.handle_finished(players, at(0));
            assert_eq!(pacer.deadline(), pause_ms.map(at));
            assert_eq!({ pacer }.try_start(), pause_ms.is_none());
            pacer.handle_time(at(pause_ms.unwrap_or(0)));
            assert!(pacer.try_start());
        }
    }
}
