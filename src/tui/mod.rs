//! The terminal interface.
//!
//! Only `edge` touches stdin and stdout. The rest turns [`Input`] into commands, and
//! borrowed state into cells and pictures.

mod activity_overlay;
mod ansi_writer;
mod bitmap;
mod canvas_view;
mod charset;
mod column_picker;
mod console;
mod decoder;
pub mod device_attributes;
mod display;
mod downscale;
mod edge;
mod errand;
mod frame_diff;
mod input;
mod own_pixels;
mod play;
mod projector;
mod quiz;
mod remote_terminal;
mod scene;
mod screen;
mod theme;
mod timeline;
mod viewport;
mod widgets;
mod zoom;

pub use display::{Display, DisplayHints, DisplayOptions, GraphicsChoice, InputKind, WindowSize};
pub use edge::{
    ReplayOptions, ask_columns, host, play, play_quizzes, project, read_pack, replay_file,
    replay_server, require_terminal,
};
pub use input::{Input, Key};
pub use play::{Memory, Options, PlayScreen};
pub use remote_terminal::RemoteTerminal;
pub use screen::{Screen, ViewContext};
pub use theme::ColorDepth;
