//! `termplace history`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use indicatif::ProgressBar;
use serde_json::json;

use super::common::Common;
use super::files::CanvasFile;
use super::output::check_stdout;
use super::progress;
use crate::error::Result;
use crate::formats::dataset::Writer;
use crate::model::Name;
use crate::store::{Entry, History, PastCommand};

const EXAMPLES: &str = "\
Examples:
  termplace history --file art.termplace > art.csv
  termplace history --json
  termplace history --orders";

/// Print every placement as CSV, in the columns of reddit's 2022 dataset
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PrintHistory {
    /// The canvas file [default: the running server's, or else the one in the data folder]
    #[arg(long)]
    file: Option<PathBuf>,
    /// List what the host and the moderators have done, instead of the placements
    #[arg(long)]
    orders: bool,
    /// Only the placements of this round, counted from 1 [default: all]
    #[arg(long, value_name = "N", conflicts_with = "orders")]
    round: Option<u32>,
}

impl PrintHistory {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let history = open(self.file, common)?;
        if self.orders {
            return history.commands()?.iter().try_for_each(|it| print_command(it, common));
        }
        let span = self.round.map_or(Ok((0, history.len())), |round| {
            history.round(round).map(|it| (it.start, it.end))
        })?;
        let rgb = |entry: &Entry| history.board().palette.swatch(entry.pixel.color).rgb;
        let mut out = BufWriter::new(io::stdout().lock());
        if common.json {
            each_entry(&history, span, |entry| {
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
            each_entry(&history, span, |it| {
                csv.row(it.at, &it.author, rgb(it), it.pixel.position)
            })?;
        }
        check_stdout(out.flush())
    }
}

fn print_command(
    PastCommand { number, at, report, moderator, undone_by }: &PastCommand,
    common: &Common,
) -> Result<()> {
    let (time, by) = (at.rfc3339(), moderator.as_ref().map_or(Name::HOST, Name::as_str));
    let giver = moderator.as_ref().map(|name| format!(" (by {name})")).unwrap_or_default();
    let undone = undone_by.map(|undo| format!(" (taken back by {undo})")).unwrap_or_default();
    common.report(
        json!({ "number": number, "time": time, "report": report, "by": by, "undone_by": undone_by }),
        format_args!("{number:>4}  {time}  {report}{giver}{undone}"),
    )
}

fn each_entry(
    history: &History,
    span: (u64, u64),
    mut print: impl FnMut(&Entry) -> io::Result<()>,
) -> Result<()> {
    let is_read_live = io::stdout().is_terminal();
    let bar = if is_read_live {
        ProgressBar::hidden()
    } else {
        progress::bar("writing", span.1 - span.0)
    };
    history.for_each_entry(span, |entry| {
        bar.inc(1);
        check_stdout(print(&entry))
    })
}

pub(super) fn open(file: Option<PathBuf>, common: &Common) -> Result<History> {
    CanvasFile::find(file, "history is read", common)?.history()
}
