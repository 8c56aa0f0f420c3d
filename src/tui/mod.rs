//! The terminal interface.
//!
//! Only `edge` touches stdin and stdout. The rest turns [`Input`] into commands, and
//! borrowed state into cells.

mod activity_overlay;
mod ansi_writer;
mod canvas_view;
mod charset;
mod decoder;
mod depth_hints;
pub mod device_attributes;
mod downscale;
mod edge;
mod frame_diff;
mod input;
mod play;
mod projector;
mod quiz;
mod remote_terminal;
mod replay;
mod screen;
mod theme;
mod viewport;
mod widgets;

pub use depth_hints::DepthHints;
pub use edge::{play, play_quizzes, project, replay, require_terminal};
pub use frame_diff::FrameDiff;

pub use input::{Input, Key};
pub use play::{Options, PlayScreen};
pub use remote_terminal::RemoteTerminal;
pub use screen::{Screen, ViewContext};
pub use theme::ColorDepth;
