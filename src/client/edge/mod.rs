//! The client's I/O: the socket, discovery and the identity files.

mod address;
mod dial;
mod driver;
mod keyring;
mod pins;
mod search;
mod token_files;

pub use address::Address;
pub use driver::Driver;
pub use keyring::{Credentials, Keyring, Naming};
#[cfg(test)]
pub use search::search;
pub use search::{Found, search_everywhere};
pub use token_files::TokenFiles;
