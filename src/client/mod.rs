//! The client: a [`Session`] that does no I/O, the edge that drives it, and the public API on top.

mod api;
mod asking;
#[cfg(test)]
mod conversations;
mod edge;
mod playback;
mod session;
mod template_progress;
#[cfg(test)]
mod tests;

pub use api::{Client, Color, Event, Placement};
pub use asking::Asking;
#[cfg(test)]
pub use edge::search;
pub use edge::{Address, Credentials, Driver, Found, Keyring, Naming, search_everywhere};
pub use playback::{Playback, Repainted};
pub use session::{Disconnect, Identity, JoinState, PlayerState, Session, SessionEvent, Wanted};
pub use template_progress::TemplateProgress;
