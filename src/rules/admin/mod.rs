//! Admin commands. Each is decided while nothing is pending, is stored, and only then applied.
//!
//! A command is a list of [`Change`]s, and perhaps a repaint. It is stored with the changes that take it
//! back, which `undo` later applies as far as nobody has decided otherwise since.

mod areas;
mod change;
mod decision;
mod log;
mod people;
mod plan;
mod planner;
mod quiz;
mod rounds;
mod state;
mod teams;
mod undo;

pub use change::{Change, Finish, Split, Subject, Team};
pub use log::{Command, CommandLog, Effect};
pub use plan::AdminPlan;
pub use planner::{Circumstances, plan};
pub use state::State;
