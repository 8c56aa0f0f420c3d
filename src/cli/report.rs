//! `termplace report`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::common::Common;
use super::{history, output, progress};
use crate::documents::report;
use crate::error::{Context, Result};

const EXAMPLES: &str = "\
Examples:
  termplace report 7a.html
  termplace report first.html --file 7a.termplace --round 1";

/// Save a round as one page to hand out: the picture, the timelapse and the results
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct SaveReport {
    /// The page to write
    #[arg(value_name = "OUT.html")]
    out: PathBuf,
    /// The canvas file [default: the running server's, or else the one in the data folder]
    #[arg(long)]
    file: Option<PathBuf>,
    /// The round, counted from 1 [default: the one that is on]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
}

impl SaveReport {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        output::check_extension(&self.out, "html")?;
        let history = history::open(self.file, common)?;
        let number = self.round.unwrap_or(history.current_round());
        let page = report::of_round(&history, number, progress::interruptible("animating")?)?;
        let file = self.out.display().to_string();
        output::write_file(&self.out, |out| {
            out.write_all(page.as_bytes()).or_failed(format!("cannot write {file}"))
        })?;
        let round = history.round(number)?;
        if self.round.is_none() && number > 1 && round.start == round.end {
            output::warn([format!(
                "round {number} has no pixels yet; --round {} gives the one before",
                number - 1
            )]);
        }
        common.report(
            json!({ "file": file, "round": number }),
            format_args!("saved round {number} in {file}"),
        )
    }
}
