//! Whose output is written next.
//!
//! A write costs much the same whatever it carries, so the number of writes is what is saved here.
//! Replies go first. Output that is for everybody goes in sweeps over the whole table, where one
//! write carries all that has gathered for a connection. Output that takes many writes, such as a
//! snapshot, gets what time is left.
//!
//! So that a crowd does not keep the host's processor busy, each write of a sweep is charged some
//! time, and sweeps wait while too much of that is outstanding. Pixels that come now and then go out
//! at once, and a steady stream goes at intervals that grow with the crowd.

use std::collections::VecDeque;
use std::time::Duration;

use super::backlog::Backlog;
use super::connection::Connection;
use super::table::{ConnectionId, ConnectionTable};
use crate::model::{LeakyBucket, Moment};

/// About four times what a write takes.
pub const CHARGE_PER_WRITE: Duration = Duration::from_micros(48);
/// No sweep has to start later than this after the one before. This much may also be outstanding.
const LONGEST_INTERVAL: Duration = Duration::from_millis(48);
/// Passing over this many connections costs about as much as one write.
const VISITS_PER_WRITE: usize = 64;
/// So that endless sweeps cannot starve downloads, one write in this many goes to a download.
const WRITES_PER_DOWNLOAD: usize = 16;
/// A reply that is behind more than this has to wait for the download.
const LARGE_BYTES: usize = 16 << 10;

struct Sweep {
    started_at: Moment,
    next_slot: usize,
    writes: usize,
}

pub struct WriteScheduler {
    replies: VecDeque<ConnectionId>,
    downloads: VecDeque<ConnectionId>,
    sweep: Option<Sweep>,
    is_sweep_wanted: bool,
    charged: LeakyBucket,
    charge_per_write: Duration,
    writes_since_download: usize,
}

impl WriteScheduler {
    pub fn new(charge_per_write: Duration) -> Self {
        let (replies, downloads, sweep, charged) = Default::default();
        Self {
            replies,
            downloads,
            sweep,
            is_sweep_wanted: false,
            charged,
            charge_per_write,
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

    pub fn request_sweep(&mut self) {
        self.is_sweep_wanted = true;
    }

    /// When a sweep that has to wait may start.
    pub fn deadline(&self) -> Option<Moment> {
        self.is_sweep_wanted.then_some(self.charged.time_of(LONGEST_INTERVAL))
    }

    pub fn next(
        &mut self,
        table: &mut ConnectionTable,
        backlog: &Backlog,
        now: Moment,
    ) -> Option<ConnectionId> {
        let is_overdue = self.writes_since_download >= WRITES_PER_DOWNLOAD;
        self.next_reply(table, backlog)
            .or_else(|| is_overdue.then(|| self.next_download(table, backlog))?)
            .or_else(|| self.next_in_sweep(table, backlog, now))
            .or_else(|| self.next_download(table, backlog))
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

    fn next_in_sweep(
        &mut self,
        table: &ConnectionTable,
        backlog: &Backlog,
        now: Moment,
    ) -> Option<ConnectionId> {
        loop {
            if self.sweep.is_none() && self.deadline().is_some_and(|due| due <= now) {
                self.is_sweep_wanted = false;
                let writes = table.len() / VISITS_PER_WRITE;
                self.sweep = Some(Sweep { started_at: now, next_slot: 0, writes });
            }
            let sweep = self.sweep.as_mut()?;
            let mut rest = table.iter_from(sweep.next_slot);
            if let Some((id, _)) =
                rest.find(|(_, it)| !it.scheduled.download && it.can_flush(backlog))
            {
                (sweep.next_slot, sweep.writes) = (id.slot + 1, sweep.writes + 1);
                self.writes_since_download += 1;
                return Some(id);
            }
            let charge = self.charge_per_write * sweep.writes as u32;
            self.charged.add(charge.min(LONGEST_INTERVAL), sweep.started_at);
            self.sweep = None;
        }
    }
}
