//! `termplace serve`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use serde_json::json;

use super::common::Common;
use super::hosting::{self, RunningServer, StorageMode};
use super::listening::Ports;
use super::progress::Interrupt;
use super::{files, output, values};
use crate::error::Result;
use crate::formats::palette;
use crate::model::{Size, limits, span, text};
use crate::store::CanvasOptions;

const EXAMPLES: &str = "\
Examples:
  termplace serve                                 the default canvas, kept in the data folder
  termplace serve art.termplace --size 100x60     a canvas in a file of its own
  termplace serve --memory --cooldown 2s          a quick one that is not kept
  termplace serve --title \"Room 12\" --bank 3
  termplace serve --ssh-port 2222                 also for guests with plain ssh";

/// Host a canvas, with no interface
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    /// The canvas file, made if it is not there [default: in the data folder]
    file: Option<PathBuf>,
    #[command(flatten)]
    ports: Ports,
    /// Store nothing: the canvas is gone when the server stops
    #[arg(long, conflicts_with = "file")]
    memory: bool,
    /// A new canvas's size [default: 64x40]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// A new canvas's colours: place2017, place2022, classic, or a .gpl, .hex, .pal or .txt file [default: place2017]
    #[arg(long, value_name = "NAME|FILE")]
    palette: Option<PathBuf>,
    /// The wait between one player's pixels [default: 10s]
    #[arg(long, value_name = "DURATION", value_parser = values::cooldown, allow_hyphen_values = true)]
    cooldown: Option<Duration>,
    /// How many unused turns a player can save up [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    bank: Option<u8>,
    /// Shown to every player
    #[arg(long, value_name = "TEXT", value_parser = values::title)]
    title: Option<String>,
    /// How many players may come from one other machine or router
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = limits::DEFAULT_PLAYERS_PER_ADDRESS)]
    players_per_address: u32,
}

impl Serve {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let interrupt = Interrupt::watch()?;
        let Self { size, title, cooldown, bank, .. } = self;
        let palette = files::palette(self.palette.as_deref())?;
        let canvas_options = CanvasOptions {
            size,
            palette,
            title,
            cooldown,
            bank,
            players_per_address: Some(self.players_per_address),
            ..CanvasOptions::new(palette::default())
        };
        let storage = match self.file {
            Some(path) => StorageMode::File(path),
            None if self.memory => StorageMode::Memory,
            None => StorageMode::DataFolder,
        };
        let running = hosting::start(
            self.ports.listen()?,
            storage,
            &canvas_options,
            self.players_per_address,
        )?;
        // A failure to print is ignored, so that the game goes on when nobody reads stdout.
        writeln!(io::stdout(), "{}", banner(&running, common.json)).ok();

        running.run(&interrupt, |log| {
            for line in log {
                let time = jiff::ZonedDateTime::now();
                output::note(format_args!("{} {line}", time.strftime("%H:%M:%S")));
            }
            output::note("stopped");
        })
    }
}

fn banner(running: &RunningServer, as_json: bool) -> String {
    let RunningServer { endpoints, board, file, .. } = running;
    let file = file.as_ref().map(|path| path.display().to_string());
    if as_json {
        let mut banner = endpoints.to_json();
        banner["file"] = json!(file);
        return banner.to_string();
    }
    let (size, cooldown) = (board.size, span(board.settings.pace.cooldown));
    let kept = match file {
        Some(path) => {
            format!("It is saved in {path} ({}).", text::count(running.placements, "placement"))
        }
        None => "It is not saved, and is gone when the server stops.".to_owned(),
    };
    format!(
        "Hosting a canvas of {size}, with a cooldown of {cooldown}.\n{kept}\n\n{}\n\nCtrl-C stops the server.",
        endpoints.to_text()
    )
}
