//! The product from outside: the real binary on loopback sockets and in pseudo-terminals.

mod admin;
#[cfg(feature = "web")]
mod api;
mod commands;
mod completions;
#[cfg(unix)]
mod console;
mod devices;
mod diagnostics;
#[cfg(unix)]
mod drawing;
mod durability;
mod encryption;
mod event;
#[cfg(unix)]
mod files;
mod history;
mod hostile;
mod hosting;
mod inputs;
mod layout;
mod mistakes;
mod plans;
mod privacy;
#[cfg(feature = "web")]
mod proxy;
mod quiz;
mod released;
mod report;
mod results;
#[cfg(all(target_os = "linux", feature = "ssh", feature = "web"))]
mod room;
mod scoring;
#[cfg(feature = "ssh")]
mod ssh;
mod support;
#[cfg(unix)]
mod terminal;
mod undo;
#[cfg(feature = "web")]
mod web;
