//! The client: a [`Session`] that does no I/O, the edge that drives it, and the public API on top.

mod api;
#[cfg(test)]
mod conversations;
mod edge;
mod session;
mod template_progress;
#[cfg(test)]
mod tests;

pub use api::{Client, Color, Event, Placement};
#[cfg(test)]
pub use edge::search;
pub use edge::{Address, Credentials, Driver, Found, Keyring, Naming, search_everywhere};
pub use session::{Disconnect, Identity, JoinState, PlayerState, Session, SessionEvent, Wanted};
pub use template_progress::TemplateProgress;
