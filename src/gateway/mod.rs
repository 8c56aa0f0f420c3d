//! Ways in for people who have nothing installed. They run on one thread of their own.
//!
//! Each guest is a connection through the server's `GuestConnector`, under the guest's real address, and so
//! under every rule. A page follows the feed itself. For ssh guests and the API, one [`mirror::Mirror`] does.

mod accept;
mod connection;
mod limiter;
mod mirror;
mod recent_pixels;
mod runtime;
#[cfg(feature = "ssh")]
pub mod ssh;
mod state;
mod timer;
#[cfg(feature = "web")]
pub mod web;

pub use runtime::Gateways;
