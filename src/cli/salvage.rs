//! `termplace salvage`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::common::Common;
use super::{hosting, output};
use crate::error::Result;
use crate::model::text;
use crate::store;
use crate::system::Clock;

const EXAMPLES: &str = "\
Examples:
  termplace salvage saved.termplace --file art.termplace
  termplace serve saved.termplace";

/// Copy all that is still sound in a damaged canvas file to a new one
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Salvage {
    /// The new canvas file, which must not exist
    out: PathBuf,
    /// The damaged canvas file, which is left as it is [default: the one in the data folder]
    #[arg(long)]
    file: Option<PathBuf>,
}

impl Salvage {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let (source, out) =
            (self.file.map_or_else(hosting::default_file, Ok)?, self.out.display().to_string());
        let saved = store::salvage(&source, &self.out, Clock::start().now())?;
        output::warn(&saved.losses);
        let whole = if saved.losses.is_empty() { "; nothing is lost" } else { "" };
        common.report(
            json!({ "file": out, "placements": saved.placements, "losses": saved.losses }),
            format_args!("wrote {out} ({}{whole})", text::count(saved.placements, "placement")),
        )
    }
}
