//! A question that is asked again whenever it changes, but never while the last is unanswered. So the ones
//! that are overtaken meanwhile are never sent.

use std::time::Duration;

use crate::model::Moment;

/// After a refusal, the question is asked again this much later.
const RETRY: Duration = Duration::from_secs(2);

pub struct Asking<K> {
    /// The least time from one question to the next.
    gap: Duration,
    /// How long an answer is good for.
    life: Option<Duration>,
    last: Option<(K, Moment)>,
    is_open: bool,
    was_refused: bool,
}

impl<K: PartialEq> Asking<K> {
    pub fn new(gap: Duration, life: Option<Duration>) -> Self {
        Self { gap, life, last: None, is_open: false, was_refused: false }
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// When to ask for what `key` stands for.
    pub fn due(&self, key: &K) -> Option<Moment> {
        match &self.last {
            _ if self.is_open => None,
            None => Some(Moment::START),
            Some((_, at)) if self.was_refused => Some(*at + RETRY),
            Some((last, at)) => Some(*at + if last == key { self.life? } else { self.gap }),
        }
    }

    /// Returns whether to ask now.
    pub fn poll(&mut self, key: K, now: Moment) -> bool {
        let is_due = self.due(&key).is_some_and(|due| due <= now);
        if is_due {
            (self.last, self.is_open) = (Some((key, now)), true);
        }
        is_due
    }

    /// A lost connection counts as a refusal.
    pub fn handle_answer(&mut self, is_refusal: bool) {
        (self.is_open, self.was_refused) = (false, is_refusal);
    }
}
