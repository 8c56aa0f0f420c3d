//! Passes over the whole table, in which one write carries all that has gathered for a connection.

use std::time::Duration;

use super::connection::Connection;
use super::pacer::Pacer;
use super::table::{ConnectionId, ConnectionTable};
use crate::model::Moment;

const LONGEST_INTERVAL: Duration = Duration::from_millis(48);
/// Passing over this many connections costs about as much as one write.
const VISITS_PER_WRITE: usize = 64;

struct Sweep {
    started_at: Moment,
    next_slot: usize,
    writes: usize,
}

pub struct Sweeper {
    sweep: Option<Sweep>,
    is_wanted: bool,
    pacer: Pacer,
}

impl Sweeper {
    pub fn new(charge_per_write: Duration) -> Self {
        Self {
            sweep: None,
            is_wanted: false,
            pacer: Pacer::new(charge_per_write, LONGEST_INTERVAL),
        }
    }

    pub fn request(&mut self) {
        self.is_wanted = true;
    }

    /// When a sweep that has to wait may start.
    pub fn deadline(&self) -> Option<Moment> {
        self.is_wanted.then_some(self.pacer.next_round_at())
    }

    /// Moves on by one connection. `None` between sweeps.
    pub fn step<'a>(
        &mut self,
        table: &'a ConnectionTable,
        now: Moment,
    ) -> Option<(ConnectionId, &'a Connection)> {
        loop {
            if self.sweep.is_none() && self.deadline().is_some_and(|due| due <= now) {
                self.is_wanted = false;
                let writes = table.len() / VISITS_PER_WRITE;
                self.sweep = Some(Sweep { started_at: now, next_slot: 0, writes });
            }
            let sweep = self.sweep.as_mut()?;
            if let Some(next @ (id, _)) = table.iter_from(sweep.next_slot).next() {
                sweep.next_slot = id.slot + 1;
                return Some(next);
            }
            self.pacer.charge(sweep.writes, sweep.started_at);
            self.sweep = None;
        }
    }

    /// The connection of the latest step is written to.
    pub fn count_write(&mut self) {
        if let Some(sweep) = &mut self.sweep {
            sweep.writes += 1;
        }
    }
}
