//! `termplace replay`

use std::path::PathBuf;

use clap::Args;

use super::common::{self, Common};
use super::display::DisplayArgs;
use super::files::{CanvasFile, TimelineArgs};
use super::{admin, diagnostics};
use crate::error::{Error, Result};
use crate::model::no_such_round;
use crate::store::{Authors, Frames, History};
use crate::tui::{self, ReplayOptions};

const EXAMPLES: &str = "\
Examples:
  termplace replay art.termplace
  termplace replay --server 192.168.1.20
  termplace replay";

/// Watch a canvas's history in the terminal, from its file or its server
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
        let TimelineArgs { round, clean } = self.timeline;
        let options = ReplayOptions { round, is_clean: clean, display: self.display.options()? };
        if self.file.is_none() && common.chosen_server()?.is_some() {
            return from_server(options, common);
        }
        let file = CanvasFile::find(self.file, "history is read", common)?;
        let (history, second) = (file.history()?, History::open(&file.path)?);
        history.round(round.unwrap_or(1))?;
        tui::require_terminal()?;
        diagnostics::with_full_screen(|| {
            tui::replay_file(Frames::new(history), Authors::new(second), options)
        })
    }
}

/// Only the host is given more than the clean history.
fn from_server(mut options: ReplayOptions, common: &Common) -> Result<()> {
    let mut client = common::open(common.server()?)?;
    let current = client.board().round;
    if let Some(round) = options.round.filter(|it| !(1..=current).contains(it)) {
        return Err(Error::bad_input(no_such_round(round, current)));
    }
    options.is_clean = options.is_clean || admin::unlock(&mut client, common).is_err();
    tui::require_terminal()?;
    diagnostics::with_full_screen(|| tui::replay_server(client.into_driver(), options))
}
