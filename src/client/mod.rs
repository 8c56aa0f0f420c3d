//! The client: a [`Session`] that does no I/O, the edge that drives it, and the public API on top.

mod api;
mod backoff;
mod edge;
mod host;
mod player;
mod replica;
mod session;
mod silence;
mod subscriptions;
mod template_progress;
#[cfg(test)]
mod tests;

pub use api::{Client, Color, Event, Placement};
#[cfg(test)]
pub use edge::search;
pub use edge::{Address, Credentials, Driver, Found, Keyring, Naming, search_everywhere};
pub use player::{Identity, JoinState, PlayerState};
pub use session::{Disconnect, Session, SessionEvent};
pub use subscriptions::Wanted;
pub use template_progress::TemplateProgress;
