//! The server: a [`Hub`] that holds all game state and does no I/O, and the edge that drives it.

mod allowance;
mod backlog;
mod connection;
mod connections;
mod edge;
mod feed;
mod hub;
mod outbox;
#[cfg(test)]
mod tests;
mod work;

pub use connection::{ConnectionId, Flushed, Peer};
pub use edge::{Admission, Host, Listener};
pub use hub::{Action, Hub, Policy};
pub use work::LogLine;
#[cfg(test)]
pub use work::{Done, Job};
