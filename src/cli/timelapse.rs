//! `termplace timelapse`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use super::common::Common;
use super::files::TimelineArgs;
use super::progress::{self, Interrupt};
use super::{history, output, values};
use crate::error::Result;
use crate::formats::picture::Scaled;
use crate::formats::timelapse::{Animation, schedule};

const EXAMPLES: &str = "\
Examples:
  termplace timelapse art.gif --file art.termplace
  termplace timelapse art.gif --length 30s --scale 4
  termplace timelapse first.gif --round 1 --clean";

/// Without `--scale`, a small canvas is enlarged to about this many pixels across.
const DEFAULT_SIDE: u16 = 640;

/// Save a canvas's history as an animated GIF
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Timelapse {
    /// The animation to write
    #[arg(value_name = "OUT.gif")]
    out: PathBuf,
    /// The canvas file [default: the running server's, or else the one in the data folder]
    #[arg(long)]
    file: Option<PathBuf>,
    #[command(flatten)]
    timeline: TimelineArgs,
    /// How long the animation runs
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = values::animation_length)]
    length: Duration,
    /// Draw each pixel N times as large [default: up to 640 pixels across]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    scale: Option<u16>,
}

impl Timelapse {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        output::check_extension(&self.out, "gif")?;
        let history = history::open(self.file, common)?;
        let timeline = self.timeline.of(&history)?;
        let board = timeline.board();
        let comfortable = (DEFAULT_SIDE / board.size.width().max(board.size.height())).max(1);
        let scaled = Scaled::for_animation(board.size, self.scale.unwrap_or(comfortable))?;
        let interrupt = Interrupt::watch()?;
        output::write_file(&self.out, |out| {
            let bar = progress::bar("animating", timeline.len());
            let mut animation = Animation::new(&board.palette, scaled, out)?;
            let mut canvas = board.blank_canvas();
            for (position, shown_cs) in schedule(timeline.len(), self.length) {
                interrupt.check()?;
                timeline.travel(bar.position(), position, |pixels| canvas.paint(pixels))?;
                bar.set_position(position);
                animation.frame(&canvas, shown_cs)?;
            }
            animation.finish()
        })?;
        common.report_image(&self.out, scaled)
    }
}
