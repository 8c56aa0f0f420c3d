//! Group commit: one at a time, with the replies that rest on pending events held until it is done.

use std::collections::VecDeque;

use super::{Server, joining, placing, quizzing};
use crate::error::Error;
use crate::model::{Now, Pixel, limits};
use crate::rules::Event;
use crate::server::ConnectionId;
use crate::server::work::{Job, LogLine, StoreJob};

/// A decision that has been made, but may not be told yet.
pub enum Verdict {
    Join(joining::Verdict),
    Place(placing::Verdict),
    Reward(quizzing::Verdict),
}

struct Held {
    to: ConnectionId,
    /// The count of committed events at which it may go.
    due: u64,
    verdict: Verdict,
}

#[derive(Default)]
pub struct Commits {
    held: VecDeque<Held>,
    committed: u64,
    in_progress: bool,
    failing: bool,
}

impl Commits {
    pub fn has_room(&self) -> bool {
        self.held.len() < limits::HELD_REPLIES
    }
}

impl Server {
    pub fn is_committing(&self) -> bool {
        self.commits.in_progress
    }

    /// Tells a verdict once all that was pending when it was reached is on disk.
    pub(super) fn tell_when_committed(&mut self, to: ConnectionId, verdict: Verdict, now: Now) {
        if self.rules.pending() == 0 {
            return self.tell(to, verdict, now);
        }
        if let Some(connection) = self.connections.get_mut(to) {
            connection.in_flight += 1;
        }
        let due = self.commits.committed + self.rules.pending() as u64;
        self.commits.held.push_back(Held { to, due, verdict });
    }

    pub(super) fn start_commit(&mut self) -> Option<Job> {
        if self.commits.in_progress || self.rules.pending() == 0 {
            return None;
        }
        self.commits.in_progress = true;
        Some(Job::Store(StoreJob::Commit(self.rules.take_unsent())))
    }

    pub(super) fn finish_commit(&mut self, events: &[Event], now: Now) {
        self.rules.handle_committed(events.len());
        self.commits.committed += events.len() as u64;
        self.commits.in_progress = false;
        if std::mem::take(&mut self.commits.failing) {
            self.log(LogLine::DiskRecovered);
        }
        self.publish(events);
        let due = self.commits.held.partition_point(|held| held.due <= self.commits.committed);
        let released = self.commits.held.drain(..due).collect();
        self.release(released, now);
    }

    pub(super) fn fail_commit(&mut self, error: &Error, now: Now) {
        self.rules.handle_commit_failed();
        self.commits.in_progress = false;
        if !std::mem::replace(&mut self.commits.failing, true) {
            self.log(LogLine::DiskFailed(error.to_string()));
        }
        let mut released = Vec::from(std::mem::take(&mut self.commits.held));
        for held in &mut released {
            match &mut held.verdict {
                Verdict::Join(verdict) => verdict.revise(&self.rules),
                Verdict::Place(verdict) => verdict.revise(&self.rules, now),
                Verdict::Reward(verdict) => verdict.revise(),
            }
        }
        self.release(released, now);
    }

    fn publish(&mut self, events: &[Event]) {
        let pixel = |event: &Event| match event {
            Event::Placed { pixel, .. } | Event::Undone { pixel, .. } => Some(*pixel),
            Event::Registered { .. } | Event::Rewarded { .. } | Event::Left { .. } => None,
        };
        let pixels: Vec<Pixel> = events.iter().filter_map(pixel).collect();
        if !pixels.is_empty() {
            self.feed.publish(&pixels);
            self.connections.request_sweep();
        }
    }

    /// Tells all before it reads anything more, so that each connection's replies stay in order.
    fn release(&mut self, released: Vec<Held>, now: Now) {
        let mut told: Vec<ConnectionId> = released.iter().map(|held| held.to).collect();
        for Held { to, verdict, .. } in released {
            if let Some(connection) = self.connections.get_mut(to) {
                connection.in_flight -= 1;
            }
            self.tell(to, verdict, now);
        }
        told.dedup();
        for id in told {
            self.resume(id, now);
        }
    }

    fn tell(&mut self, to: ConnectionId, verdict: Verdict, now: Now) {
        match verdict {
            Verdict::Join(verdict) => self.tell_join(to, verdict, now),
            Verdict::Place(verdict) => self.tell_placement(to, verdict, now),
            Verdict::Reward(verdict) => self.tell_reward(verdict, now),
        }
    }
}
