//! All of the interface's I/O: this process's terminal and signals, the socket and the
//! canvas file.

#[cfg(any(not(unix), test))]
mod console;
mod errands;
mod events;
mod guard;
#[cfg(unix)]
mod late_input;
mod memory_file;
mod packs;
mod play;
mod replay;
mod terminal;
#[cfg(unix)]
mod unix;

pub use packs::{ask_columns, read_pack};
pub use play::{host, play, play_quizzes, project, replay_server};
pub use replay::{ReplayOptions, replay_file};
pub use terminal::require_terminal;
