//! `termplace history`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use indicatif::ProgressBar;
use serde_json::json;

use super::common::Common;
use super::output::check_stdout;
use super::{files, progress};
use crate::error::Result;
use crate::formats::dataset::Writer;
use crate::store::{Entry, History};

const EXAMPLES: &str = "\
Examples:
  termplace history --file art.termplace > art.csv
  termplace history --json
  termplace history --orders";

/// Print every placement as CSV, in the columns of reddit's 2022 dataset
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PrintHistory {
    /// The canvas file [default: the one in the data folder]
    #[arg(long)]
    file: Option<PathBuf>,
    /// List what the host has done, instead of the placements
    #[arg(long)]
    orders: bool,
}

impl PrintHistory {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let history = open(self.file, common)?;
        if self.orders {
            return history.orders()?.iter().try_for_each(|(at, report)| {
                common.report(
                    json!({ "time": at.rfc3339(), "report": report }),
                    format_args!("{}  {report}", at.rfc3339()),
                )
            });
        }
        let rgb = |entry: &Entry| history.board().palette.swatch(entry.pixel.color).rgb;
        let mut out = BufWriter::new(io::stdout().lock());
        if common.json {
            each_entry(&history, |entry| {
                let (at, position) = (entry.at.rfc3339(), entry.pixel.position);
                let (x, y, color) = (position.x, position.y, rgb(entry).to_string());
                writeln!(
                    out,
                    "{}",
                    json!({ "time": at, "x": x, "y": y, "color": color, "player": entry.author })
                )
            })?;
        } else {
            let mut csv = check_stdout(Writer::new(&mut out))?;
            each_entry(&history, |it| csv.row(it.at, &it.author, rgb(it), it.pixel.position))?;
        }
        check_stdout(out.flush())
    }
}

fn each_entry(history: &History, mut print: impl FnMut(&Entry) -> io::Result<()>) -> Result<()> {
    let is_read_live = io::stdout().is_terminal();
    let bar =
        if is_read_live { ProgressBar::hidden() } else { progress::bar("writing", history.len()) };
    history.for_each_entry(|entry| {
        bar.inc(1);
        check_stdout(print(&entry))
    })
}

pub(super) fn open(file: Option<PathBuf>, common: &Common) -> Result<History> {
    files::history(&files::canvas_path(file, "history is read", common)?)
}
