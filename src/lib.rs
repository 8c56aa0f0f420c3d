//! A client for termplace, the shared pixel canvas for the terminal.
//!
//! [`Client`] is all that a bot needs: connect, read the canvas, place pixels and follow changes.
//! This bot draws a red line along the top, and repairs it whenever somebody paints over it.
//!
//! ```
//! use std::time::Duration;
//!
//! use termplace::{Client, ErrorKind};
//!
//! # fn main() -> Result<(), termplace::Error> {
//! # let server = termplace::internal::example_server()?;
//! # let address = &server.address;
//! let mut client = Client::connect(address)?; // "192.168.1.20", say
//! client.join("line-bot")?;
//! let red = client.color("red")?;
//! loop {
//!     client.wait_for_turn()?;
//!     match (0..8).find(|&x| client.get(x, 0) != Some(red)) {
//!         Some(x) => match client.place(x, 0, red) {
//!             Err(error) if error.kind() != ErrorKind::Locked => return Err(error),
//!             _ => {}
//!         },
//! #       None if true => break,
//!         None => _ = client.next_event(Duration::MAX)?,
//!     }
//! }
//! # assert_eq!(Client::connect(address)?.get(7, 0), Some(red));
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]
// Some items are there for the gateways, and a build without those leaves them unused.
#![cfg_attr(not(all(feature = "ssh", feature = "web")), allow(dead_code, unused_imports))]

mod cli;
mod client;
mod documents;
mod error;
mod formats;
#[cfg(any(feature = "ssh", feature = "web"))]
mod gateway;
mod model;
mod quiz;
mod rules;
mod secrets;
mod server;
#[cfg(test)]
mod sim;
mod store;
mod system;
#[cfg(test)]
mod testing;
mod tls;
mod tui;
mod wire;

#[doc(hidden)]
pub mod internal;

pub use client::{Client, Color, Event, Placement};
pub use error::{Error, ErrorKind};
