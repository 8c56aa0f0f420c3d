//! The connections that have a new pixel in view, in the order in which that came about.

use std::collections::VecDeque;
use std::time::Duration;

use super::connection::Connection;
use super::pacer::Pacer;
use super::table::{ConnectionId, ConnectionTable};
use crate::model::Moment;

/// About one frame of a screen.
const LONGEST_INTERVAL: Duration = Duration::from_millis(16);

/// A round that is charged less than this is soon over, and leaves time for everybody else.
const LONG_ROUND: Duration = Duration::from_millis(3);

pub struct ViewerQueue {
    waiting: VecDeque<ConnectionId>,
    /// How many of them belong to the round that is on.
    in_round: usize,
    is_round_long: bool,
    pacer: Pacer,
}

impl ViewerQueue {
    pub fn new(charge_per_write: Duration) -> Self {
        let pacer = Pacer::new(charge_per_write, LONGEST_INTERVAL);
        Self { waiting: VecDeque::new(), in_round: 0, is_round_long: false, pacer }
    }

    /// A connection has one place, however much it sees.
    pub fn add(&mut self, id: ConnectionId, connection: &mut Connection) {
        connection.scheduled.sees_news = true;
        if !std::mem::replace(&mut connection.scheduled.viewer, true) {
            self.waiting.push_back(id);
        }
    }

    pub fn deadline(&self) -> Option<Moment> {
        let due = if self.in_round > 0 { Moment::START } else { self.pacer.next_round_at() };
        (!self.waiting.is_empty()).then_some(due)
    }

    pub fn is_due(&self, now: Moment) -> bool {
        self.deadline().is_some_and(|due| due <= now)
    }

    /// Whether so many wait that others should give way to them.
    pub fn is_busy(&self) -> bool {
        self.is_round_long
    }

    /// It passes over those that have been written to since they were added.
    pub fn pop(&mut self, table: &mut ConnectionTable, now: Moment) -> Option<ConnectionId> {
        while self.is_due(now) {
            if self.in_round == 0 {
                self.in_round = self.waiting.len();
                self.is_round_long = self.pacer.charge(self.in_round, now) >= LONG_ROUND;
            }
            self.in_round -= 1;
            let id = self.waiting.pop_front()?;
            let Some(connection) = table.get_mut(id) else { continue };
            connection.scheduled.viewer = false;
            if connection.scheduled.sees_news {
                return Some(id);
            }
        }
        None
    }
}
