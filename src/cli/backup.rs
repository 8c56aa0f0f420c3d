//! `termplace backup`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::common::Common;
use super::files::CanvasFile;
use super::output;
use super::progress::Interrupt;
use crate::error::{Error, Result};
use crate::model::text;
use crate::store;

const EXAMPLES: &str = "\
Examples:
  termplace backup monday.termplace                        the canvas that is being served
  termplace backup monday.termplace --file art.termplace
  termplace backup class.termplace --share                 a copy to hand out

To put a backup back, stop the server and copy the backup over the canvas file.";

/// Copy a canvas file safely, also while a server has it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Backup {
    /// The copy to make, which must not exist
    out: PathBuf,
    /// The canvas file [default: the running server's, or else the one in the data folder]
    #[arg(long)]
    file: Option<PathBuf>,
    /// Leave out addresses and secrets, so that it can be handed out; nobody's device opens it
    #[arg(long)]
    share: bool,
}

impl Backup {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let out = self.out.display().to_string();
        if self.out.symlink_metadata().is_ok() {
            return Err(Error::bad_input(format!(
                "{out} exists, and backup never overwrites; name a new file"
            )));
        }
        let source = CanvasFile::find(self.file, "a backup is made", common)?;
        let (interrupt, mut notices) = (Interrupt::watch()?, Vec::new());
        let copied =
            store::back_up(&source.path, &self.out, self.share, || interrupt.check(), &mut notices);
        output::warn(&notices);
        let placements = copied?;
        source.note_choice();
        output::note(match self.share {
            true => "termplace: the copy has the players' names, and no address or secret",
            false => {
                "termplace: the copy has the canvas's keys and players' addresses; --share leaves them out"
            }
        });
        common.report(
            json!({ "file": out, "placements": placements }),
            format_args!("wrote {out} ({})", text::count(placements, "placement")),
        )
    }
}
