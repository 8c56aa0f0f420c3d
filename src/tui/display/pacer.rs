//! Keeps pictures from queueing up on a slow link or in a slow terminal.
//!
//! A query follows each batch of them, and the terminal answers once it has worked the batch off. Only
//! a *window* of bytes may be unanswered. The window grows while answers come quickly, and shrinks when they lag.

use std::collections::VecDeque;
use std::time::Duration;

use crate::model::Moment;

const SMALLEST_WINDOW: usize = 2 << 10;
const FIRST_WINDOW: usize = 8 << 10;
const LARGEST_WINDOW: usize = 512 << 10;
/// How much later than the quickest answer another may come.
const LAG: Duration = Duration::from_millis(120);
const TEXT_WAIT: Duration = Duration::from_millis(50);
/// A terminal that has given no answer after this time is taken to give none.
const FIRST_PATIENCE: Duration = Duration::from_millis(1500);
/// After this time an answer counts as lost.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Pacer {
    /// The size of each batch that is on its way, and when it was sent.
    batches: VecDeque<(usize, Moment)>,
    window: usize,
    /// `None` until the first answer.
    quickest: Option<Duration>,
    /// Whether the terminal is waited for. If not, each frame has a window of its own.
    waits: bool,
}

impl Pacer {
    pub fn new(waits: bool) -> Self {
        Self { batches: VecDeque::new(), window: FIRST_WINDOW, quickest: None, waits }
    }

    pub fn is_new(&self) -> bool {
        self.quickest.is_none() && self.batches.is_empty()
    }

    pub fn unanswered(&self) -> usize {
        self.batches.len()
    }

    /// How many bytes may be sent now.
    pub fn room(&self) -> usize {
        self.window.saturating_sub(self.batches.iter().map(|&(bytes, _)| bytes).sum())
    }

    /// While there is no room, the time at which a frame of text goes out all the same. The more
    /// batches wait, the later that is.
    pub fn full_until(&self) -> Option<Moment> {
        let &(_, sent_at) = self.batches.back().filter(|_| self.room() == 0)?;
        Some(sent_at + TEXT_WAIT * self.batches.len().min(10) as u32)
    }

    /// Returns whether a query has to follow the batch.
    pub fn handle_sent(&mut self, bytes: usize, now: Moment) -> bool {
        if self.waits {
            self.batches.push_back((bytes, now));
        }
        self.waits
    }

    pub fn handle_answer(&mut self, now: Moment) {
        let was_limited = self.room() < self.window / 2;
        self.waits = true;
        let Some((bytes, sent_at)) = self.batches.pop_front() else { return };
        let took = now.since(sent_at);
        // A lone batch in the smallest window has waited behind nothing, so the way has become longer.
        self.quickest.take_if(|_| self.window == SMALLEST_WINDOW && self.batches.is_empty());
        let lag = took - *self.quickest.insert(self.quickest.map_or(took, |it| it.min(took)));
        if lag > LAG {
            self.window = self.window.saturating_sub(bytes / 2).max(SMALLEST_WINDOW);
        } else if lag < LAG / 2 && was_limited {
            self.window = (self.window + bytes).min(LARGEST_WINDOW);
        }
    }

    pub fn deadline(&self) -> Option<Moment> {
        let patience = if self.quickest.is_some() { PATIENCE } else { FIRST_PATIENCE };
        self.batches.front().map(|&(_, sent_at)| sent_at + patience)
    }

    pub fn handle_time(&mut self, now: Moment) {
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            self.batches.clear();
            self.waits = self.quickest.is_some();
            self.window = if self.waits { SMALLEST_WINDOW } else { FIRST_WINDOW };
        }
    }
}
