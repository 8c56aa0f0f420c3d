//! The protocol: a preamble, then length-prefixed postcard messages. docs/protocol.md describes it.
//!
//! The types here are plain numbers and strings, apart from the model, because their layout is
//! promised for ever. Whatever a peer sends becomes a model value only through a checking conversion.

mod admin;
mod convert;
pub mod discovery;
mod encoded_intents;
mod frame;
mod messages;
mod parts;
mod people;
pub mod quiz;
pub mod snapshot;
#[cfg(test)]
mod tests;

pub use admin::*;
pub use encoded_intents::EncodedIntents;
pub use frame::{Inbox, Malformed, PREAMBLE, encode, encode_into};
pub use messages::*;
pub use parts::*;
pub use people::*;
