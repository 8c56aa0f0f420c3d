//! All of the interface's I/O: this process's terminal and signals, the socket and the
//! canvas file.

#[cfg(any(not(unix), test))]
mod console;
mod events;
mod guard;
#[cfg(unix)]
mod late_input;
mod play;
mod replay;
mod terminal;
#[cfg(unix)]
mod unix;

pub use play::{play, project};
pub use replay::replay;
pub use terminal::require_terminal;
