//! Group commit: one at a time, with every reply that rests on a pending event held until that event
//! is on disk.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use tracing::{error, trace};

use super::context::Context;
use super::job_pacer::JobPacer;
use crate::error::Error;
use crate::model::{Moment, limits};
use crate::rules::{Event, Rules};
use crate::server::front::ConnectionId;
use crate::server::jobs::StoreJob;
use crate::server::log::LogLine;

struct Held<R> {
    /// The connection that asked, if one did.
    asker: Option<ConnectionId>,
    /// The count of committed events at which it may be sent.
    after_events: u64,
    reply: R,
}

/// `R` is any kind of reply.
pub struct Commits<R> {
    held: VecDeque<Held<R>>,
    held_per_connection: FxHashMap<ConnectionId, usize>,
    committed: u64,
    pacer: JobPacer,
    is_failing: bool,
}

impl<R> Commits<R> {
    pub fn new() -> Self {
        let (held, held_per_connection, pacer) = Default::default();
        Self { held, held_per_connection, committed: 0, pacer, is_failing: false }
    }

    pub fn is_in_progress(&self) -> bool {
        self.pacer == JobPacer::Running
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.pacer.deadline()
    }

    pub fn handle_time(&mut self, now: Moment) {
        self.pacer.handle_time(now);
    }

    /// Whether another reply to this connection could be held.
    pub fn has_room_for(&self, id: ConnectionId) -> bool {
        let own = self.held_per_connection.get(&id).copied().unwrap_or(0);
        self.held.len() < limits::HELD_REPLIES && own < limits::REQUESTS_IN_FLIGHT
    }

    /// Keeps a reply until all that is pending now is on disk. If nothing is, gives it straight back.
    #[must_use]
    pub fn hold(&mut self, asker: Option<ConnectionId>, reply: R, rules: &Rules) -> Option<R> {
        if rules.pending() == 0 {
            return Some(reply);
        }
        if let Some(id) = asker {
            *self.held_per_connection.entry(id).or_default() += 1;
        }
        self.held.push_back(Held {
            asker,
            after_events: self.committed + rules.pending() as u64,
            reply,
        });
        None
    }

    /// The next commit, if there is something to commit and the last is long enough ago.
    pub fn poll_job(&mut self, rules: &mut Rules) -> Option<StoreJob> {
        (rules.pending() > 0 && self.pacer.try_start())
            .then(|| StoreJob::Commit(rules.take_unsent()))
    }

    /// Publishes the committed pixels, and returns the replies that may now be sent.
    pub fn handle_success(&mut self, events: &[Event], online: u32, cx: &mut Context) -> Vec<R> {
        trace!(events = events.len(), "committed");
        cx.rules.handle_committed(events.len());
        self.committed += events.len() as u64;
        self.pacer.handle_finished(online, self.held_per_connection.len(), cx.now.moment);
        if std::mem::take(&mut self.is_failing) {
            cx.log(LogLine::DiskRecovered);
        }
        cx.front.publish(&Vec::from_iter(events.iter().filter_map(Event::pixel)));
        self.release(self.held.partition_point(|held| held.after_events <= self.committed), cx)
    }

    /// Takes back all that is pending, and returns every held reply, which may no longer be true.
    pub fn handle_failure(&mut self, error: &Error, cx: &mut Context) -> Vec<R> {
        error!(%error, pending = cx.rules.pending(), "a commit failed");
        cx.rules.handle_commit_failed();
        self.pacer = JobPacer::Ready;
        if !std::mem::replace(&mut self.is_failing, true) {
            cx.log(LogLine::DiskFailed(error.to_string()));
        }
        self.release(self.held.len(), cx)
    }

    fn release(&mut self, count: usize, cx: &mut Context) -> Vec<R> {
        let mut replies = Vec::with_capacity(count);
        for Held { asker, reply, .. } in self.held.drain(..count) {
            replies.push(reply);
            let Some(id) = asker else { continue };
            match self.held_per_connection.get_mut(&id) {
                Some(held @ 2..) => *held -= 1,
                _ => _ = self.held_per_connection.remove(&id),
            }
            cx.front.retry_reading(id);
        }
        replies
    }

    #[cfg(test)]
    pub fn assert_bounded(&self) {
        assert!(self.held_per_connection.values().all(|&held| held <= limits::REQUESTS_IN_FLIGHT));
    }
}
