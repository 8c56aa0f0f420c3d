//! The client: a [`Session`] that does no I/O, the edge that drives it, and the public API on top.

mod api;
mod attention;
mod backoff;
mod edge;
mod replica;
mod seat;
mod session;
#[cfg(test)]
mod tests;
mod tracing;

pub use api::{Client, Color, Event, Placement};
pub use attention::Wishes;
#[cfg(test)]
pub use edge::search;
pub use edge::{Address, Driver, Found, Keyring, Naming, PORT, host_key, search_everywhere};
pub use seat::{Identity, Request, Seat, Standing};
pub use session::{Loss, Notice, Session};
pub use tracing::Tracing;
