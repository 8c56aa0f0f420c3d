//! The events of a terminal, and the queue by which the threads that wait on it deliver them.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};

#[cfg(any(not(unix), test))]
use crate::tui::display::Reply;
use crate::tui::input::Input;

pub const QUEUE_LENGTH: usize = 256;

pub enum TerminalEvent {
    Input(Input),
    Resized,
    /// A line that another thread wants shown.
    Warning(String),
    /// The player wants another quiz.
    Rematch,
    /// The terminal has gone, or a signal asks the program to end.
    Ended,
}

/// An event as a waiting thread sends it. The terminal turns these into [`TerminalEvent`]s.
pub enum RawEvent {
    #[cfg(unix)]
    Bytes(Vec<u8>),
    #[cfg(unix)]
    Stop,
    #[cfg(unix)]
    Continued,
    #[cfg(any(not(unix), test))]
    Answers(Vec<Reply>),
    Ready(TerminalEvent),
}

#[derive(Clone)]
pub struct EventSender {
    raw_events: SyncSender<RawEvent>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl EventSender {
    /// Makes a queue. `wake` is called after each event that is sent.
    pub fn channel(wake: impl Fn() + Send + Sync + 'static) -> (Self, Receiver<RawEvent>) {
        let (raw_events, receiver) = mpsc::sync_channel(QUEUE_LENGTH);
        (Self { raw_events, wake: Arc::new(wake) }, receiver)
    }

    /// Returns false once the receiver has been dropped.
    pub fn send(&self, raw_event: RawEvent) -> bool {
        let is_sent = self.raw_events.send(raw_event).is_ok();
        if is_sent {
            (self.wake)();
        }
        is_sent
    }
}
