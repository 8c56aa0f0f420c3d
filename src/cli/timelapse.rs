//! `termplace timelapse`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use super::common::Common;
use super::files::{AreaArg, TimelineArgs};
use super::progress;
use super::{history, output, values};
use crate::documents::timelapse;
use crate::error::Result;
use crate::formats::picture::Scaled;
use crate::store::Timeline;

const EXAMPLES: &str = "\
Examples:
  termplace timelapse art.gif --file art.termplace
  termplace timelapse art.gif --length 30s --scale 4
  termplace timelapse first.gif --round 1 --clean
  termplace timelapse north.gif --area 2,2,45x25";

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
    #[command(flatten)]
    area: AreaArg,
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
        let timeline = Timeline::new(&history, self.timeline.round, self.timeline.clean)?;
        let area = self.area.within(timeline.board().size)?;
        let scaled = Scaled::for_animation(
            area.size,
            self.scale.unwrap_or(timelapse::usual_scale(area.size)),
        )?;
        let timelapse =
            timelapse::Timelapse { area, length: self.length, scaled, most_frames: u64::MAX };
        let mut show_progress = progress::interruptible("animating")?;
        output::write_file(&self.out, |out| {
            timelapse.write(&timeline, out, move |_, done| show_progress(done))
        })?;
        if !self.timeline.clean && history.has_rollbacks() {
            output::warn(["this shows what was rolled back too; --clean leaves that out"]);
        }
        common.report_image(&self.out, scaled)
    }
}
