//! The terminal interface.
//!
//! Only `edge` knows stdin, stdout and the environment. The rest turns [`Input`] into commands, and
//! borrowed state into cells.

mod bustle;
mod decoder;
mod edge;
mod face;
mod input;
mod lens;
mod overview;
mod pen;
mod play;
mod projector;
mod quiz;
mod remote;
mod replay;
mod screen;
mod theme;
mod viewport;
mod widgets;

pub use edge::{play, project, replay, require_terminal};
pub use face::{Face, Scene};
use input::Command;
pub use input::{Input, Key};
pub use play::{Interface, Options};
pub use remote::Remote;
pub use screen::Screen;
pub use theme::ColorDepth;
