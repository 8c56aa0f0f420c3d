//! What the playing screen is told when it starts.

use super::memory::Memory;
use crate::model::{Invitation, Template};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The ways for others to join, if this terminal also hosts.
    pub hosting: Option<Invitation>,
    /// Where the canvas is saved, if this terminal hosts one that is.
    pub canvas_file: Option<String>,
    /// Whether the terminal is an SSH guest's, on another machine than this program.
    pub is_remote: bool,
    /// Whether the screen's loop can start another quiz when this one ends.
    pub offers_rematch: bool,
    pub template: Option<Template>,
    pub bell: bool,
    /// From the last visit. A `template` takes precedence, and the view then starts at that.
    pub memory: Memory,
}
