//! The server: a `Server` that holds all state and does no I/O, and the edge that drives it.

mod core;
mod edge;
mod front;
mod game;
mod history_jobs;
#[cfg(test)]
mod intent_tests;
mod jobs;
mod journal;
mod log;
mod policy;
mod repaint_task;
#[cfg(test)]
mod repaint_tests;
#[cfg(test)]
mod tests;

pub use edge::{GuestConnector, Listener, LogReceiver, Pipe, ServerConfig, ServerHandle, Stream};
pub use front::{ConnectionLimit, Peer, Transport};
pub use log::LogLine;
#[cfg(test)]
pub use {
    core::Server,
    front::{ConnectionId, Flushed},
    game::Action,
    jobs::{Job, JobResult},
    policy::Policy,
};
