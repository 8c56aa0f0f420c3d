//! The product from outside: the real binary on loopback sockets and in pseudo-terminals.

mod admin;
mod commands;
mod diagnostics;
mod durability;
#[cfg(unix)]
mod files;
mod history;
mod hostile;
mod mistakes;
mod quiz;
mod released;
#[cfg(feature = "ssh")]
mod ssh;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(feature = "web")]
mod web;
