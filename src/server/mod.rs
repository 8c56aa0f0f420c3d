//! The server: a [`Hub`] that holds all game state and does no I/O, and the edge that drives it.

mod allowance;
mod backlog;
mod connection;
mod connections;
mod edge;
mod feed;
mod hub;
mod outbox;
mod peer;
mod rota;
mod table;
#[cfg(test)]
mod tests;
mod work;

pub use allowance::Allowance;
pub use connection::Flushed;
pub use edge::{Admission, Door, Host, Listener, Pipe};
pub use hub::{Action, Hub, Policy};
pub use peer::{Peer, Way};
pub use table::ConnectionId;
pub use work::LogLine;
#[cfg(test)]
pub use work::{Done, Job};
