//! The terminal interface.
//!
//! Only `edge` knows stdin, stdout and the environment. The rest turns [`Input`] into commands, and
//! borrowed state into cells.

#[cfg(unix)]
mod decoder;
mod edge;
mod input;
mod lens;
mod overview;
mod play;
mod replay;
mod screen;
mod theme;
mod viewport;
mod widgets;

pub use edge::{play, replay, require_terminal};
use input::Command;
pub use play::Options;
