//! The session's contact with the world: the socket, and the identity files.

mod address;
mod driver;
mod keyring;

pub use address::{Address, PORT};
pub use driver::Driver;
pub use keyring::{Keyring, Naming};
