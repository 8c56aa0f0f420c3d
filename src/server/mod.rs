//! The server: a [`Server`] that holds all game state and does no I/O, and the edge that drives it.

mod backlog;
mod connection;
mod connections;
mod edge;
mod feed;
mod hub;
mod outbox;
mod peer;
mod rate_limiter;
mod table;
#[cfg(test)]
mod tests;
mod work;
mod write_scheduler;

pub use connection::Flushed;
pub use edge::{GuestConnector, Listener, Pipe, ServerConfig, ServerHandle};
pub use hub::{Action, Policy, Server};
pub use peer::{Peer, Transport};
pub use rate_limiter::RateLimiter;
pub use table::ConnectionId;
pub use work::LogLine;
#[cfg(test)]
pub use work::{Job, JobResult};
