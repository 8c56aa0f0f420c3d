//! Whose output is written next.
//!
//! A write costs much the same whatever it carries, so the number of writes is what is saved here.
//! Replies go first, and then those who have a new pixel in view. Everybody else is reached by sweeps
//! over the whole table. Output that takes many writes, such as a snapshot, gets what time is left.
//!
//! While viewers wait, the sweep moves on by one connection for each of them that is written to. So it
//! comes round as often as it would without them. While many wait, it passes over connections that can wait.

use std::collections::VecDeque;
use std::time::Duration;

use super::backlog::Backlog;
use super::connection::Connection;
use super::sweeper::Sweeper;
use super::table::{ConnectionId, ConnectionTable};
use super::viewer_queue::ViewerQueue;
use crate::model::{Moment, earliest, limits};

/// So that endless sweeps cannot starve downloads, one write in this many goes to a download.
const WRITES_PER_DOWNLOAD: usize = 16;
/// A reply that is behind more than this has to wait for the download.
const LARGE_BYTES: usize = 16 << 10;

/// What the scheduler keeps for each connection.
#[derive(Default)]
pub struct Scheduled {
    /// Which of the queues it is in.
    pub reply: bool,
    pub download: bool,
    pub viewer: bool,
    /// Whether a pixel in its view has yet to be written to it.
    pub sees_news: bool,
    written_at: Moment,
    /// For how long after that a sweep may pass it over, if it has a view.
    patience: Duration,
}

pub struct WriteScheduler {
    replies: VecDeque<ConnectionId>,
    downloads: VecDeque<ConnectionId>,
    pub viewers: ViewerQueue,
    pub sweeper: Sweeper,
    /// Whether a viewer has been written to since the sweep last moved on.
    is_sweeps_turn: bool,
    writes_since_download: usize,
}

impl Scheduled {
    /// It has been given output that may wait for at most this long.
    pub fn limit_wait(&mut self, patience: Duration) {
        self.patience = self.patience.min(patience);
    }
}

impl WriteScheduler {
    pub fn new(charge_per_write: Duration) -> Self {
        Self {
            replies: VecDeque::new(),
            downloads: VecDeque::new(),
            viewers: ViewerQueue::new(charge_per_write),
            sweeper: Sweeper::new(charge_per_write),
            is_sweeps_turn: false,
            writes_since_download: 0,
        }
    }

    pub fn add_reply(&mut self, id: ConnectionId, connection: &mut Connection) {
        if !std::mem::replace(&mut connection.scheduled.reply, true) {
            self.replies.push_back(id);
        }
    }

    pub fn add_download(&mut self, id: ConnectionId, connection: &mut Connection) {
        if !std::mem::replace(&mut connection.scheduled.download, true) {
            self.downloads.push_back(id);
        }
    }

    /// When writes that have to wait may start.
    pub fn deadline(&self) -> Option<Moment> {
        earliest([self.viewers.deadline(), self.sweeper.deadline()])
    }

    pub fn next(
        &mut self,
        table: &mut ConnectionTable,
        backlog: &Backlog,
        now: Moment,
    ) -> Option<ConnectionId> {
        let is_overdue = self.writes_since_download >= WRITES_PER_DOWNLOAD;
        let id = self
            .next_reply(table, backlog)
            .or_else(|| is_overdue.then(|| self.next_download(table, backlog))?)
            .or_else(|| self.next_among_viewers(table, backlog, now))
            .or_else(|| self.next_viewer(table, backlog, now))
            .or_else(|| self.next_in_sweep(table, backlog, now))
            .or_else(|| self.next_download(table, backlog))?;
        let scheduled = &mut table.get_mut(id)?.scheduled;
        (scheduled.sees_news, scheduled.written_at) = (false, now);
        scheduled.patience = limits::OUT_OF_VIEW_WAIT;
        Some(id)
    }

    fn next_reply(
        &mut self,
        table: &mut ConnectionTable,
        backlog: &Backlog,
    ) -> Option<ConnectionId> {
        std::iter::from_fn(|| self.replies.pop_front()).find(|&id| {
            table.get_mut(id).is_some_and(|connection| {
                connection.scheduled.reply = false;
                let is_large =
                    connection.scheduled.download && connection.output.shared_bytes() > LARGE_BYTES;
                connection.can_flush(backlog) && !is_large
            })
        })
    }

    fn next_download(
        &mut self,
        table: &mut ConnectionTable,
        backlog: &Backlog,
    ) -> Option<ConnectionId> {
        self.writes_since_download = 0;
        std::iter::from_fn(|| self.downloads.pop_front()).find(|&id| {
            table.get_mut(id).is_some_and(|connection| {
                connection.scheduled.download = false;
                connection.queue_pieces(backlog);
                connection.can_flush(backlog)
            })
        })
    }

    /// The sweep's one step between two viewers.
    fn next_among_viewers(
        &mut self,
        table: &ConnectionTable,
        backlog: &Backlog,
        now: Moment,
    ) -> Option<ConnectionId> {
        if !std::mem::take(&mut self.is_sweeps_turn) || !self.viewers.is_due(now) {
            return None;
        }
        let (id, connection) =
            self.sweeper.step(table, now).filter(|it| is_ready(it.1, backlog))?;
        let Scheduled { written_at, patience, .. } = connection.scheduled;
        if self.viewers.is_busy() && connection.view.is_some() && now < written_at + patience {
            self.sweeper.request();
            return None;
        }
        Some(self.count_swept(id))
    }

    fn next_viewer(
        &mut self,
        table: &mut ConnectionTable,
        backlog: &Backlog,
        now: Moment,
    ) -> Option<ConnectionId> {
        loop {
            let id = self.viewers.pop(table, now)?;
            if table.get(id).is_some_and(|it| is_ready(it, backlog)) {
                self.is_sweeps_turn = true;
                self.writes_since_download += 1;
                return Some(id);
            }
        }
    }

    fn next_in_sweep(
        &mut self,
        table: &ConnectionTable,
        backlog: &Backlog,
        now: Moment,
    ) -> Option<ConnectionId> {
        let mut steps = std::iter::from_fn(|| self.sweeper.step(table, now));
        let (id, _) = steps.find(|(_, it)| is_ready(it, backlog))?;
        Some(self.count_swept(id))
    }

    fn count_swept(&mut self, id: ConnectionId) -> ConnectionId {
        self.sweeper.count_write();
        self.writes_since_download += 1;
        id
    }
}

/// A download has a queue of its own.
fn is_ready(connection: &Connection, backlog: &Backlog) -> bool {
    !connection.scheduled.download && connection.can_flush(backlog)
}
