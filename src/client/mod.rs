//! The client: a [`Session`] that does no I/O, the edge that drives it, and the public API on top.

mod api;
mod backoff;
mod edge;
mod replica;
mod seat;
mod session;
#[cfg(test)]
mod tests;

pub use api::{Client, Color, Event, Placement};
pub use edge::{Address, Driver, Keyring, Naming, PORT};
pub use seat::{Identity, Seat, Standing};
pub use session::{Loss, Notice, Session};
