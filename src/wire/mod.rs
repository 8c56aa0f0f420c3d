//! The protocol: a preamble, then length-prefixed postcard messages. docs/reference/protocol.md describes it.

pub mod discovery;
mod encoded_intents;
#[cfg(test)]
pub mod examples;
mod frame;
#[cfg(test)]
mod generated;
mod messages;
#[cfg(test)]
mod tests;

pub use encoded_intents::EncodedIntents;
pub use frame::{Inbox, Malformed, PREAMBLE, VERSION, encode, encode_into, preamble};
pub use messages::{ClientMessage, Resume, ServerMessage, Welcome};
