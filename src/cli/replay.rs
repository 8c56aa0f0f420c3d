//! `termplace replay`

use std::path::PathBuf;

use clap::Args;

use super::common::Common;
use super::diagnostics;
use super::display::DisplayArgs;
use super::files::TimelineArgs;
use crate::error::Result;
use crate::tui;

const EXAMPLES: &str = "\
Examples:
  termplace replay art.termplace
  termplace replay";

/// Watch a canvas's history in the terminal
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Replay {
    /// The canvas file [default: the running server's, or else the one in the data folder]
    file: Option<PathBuf>,
    #[command(flatten)]
    timeline: TimelineArgs,
    #[command(flatten)]
    display: DisplayArgs,
}

impl Replay {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let history = super::history::open(self.file, common)?;
        let (timeline, display) = (self.timeline.of(&history)?, self.display.options()?);
        tui::require_terminal()?;
        diagnostics::with_full_screen(|| tui::replay(&timeline, display))
    }
}
