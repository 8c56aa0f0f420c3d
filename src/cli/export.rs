//! `termplace export`

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::common::Common;
use super::files::{AreaArg, CanvasFile};
use super::{output, progress, values};
use crate::error::Result;
use crate::formats::picture::{self, Scaled};
use crate::model::{Canvas, Palette, WallTime};
use crate::store::History;

const EXAMPLES: &str = "\
Examples:
  termplace export canvas.png
  termplace export poster.png --scale 16 --server 192.168.1.20
  termplace export before.png --file art.termplace --at 10m
  termplace export noon.png --file art.termplace --at 2026-05-04T12:00:00Z
  termplace export first.png --file art.termplace --round 1
  termplace export north.png --area 2,2,45x25 --scale 8";

const BAR_STEP: u64 = 1 << 14;

/// Save the canvas as a PNG image
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// The image to write
    #[arg(value_name = "OUT.png")]
    out: PathBuf,
    /// Draw each pixel N times as large
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    scale: u16,
    /// Read this canvas file, instead of asking a server
    #[arg(long)]
    file: Option<PathBuf>,
    /// The canvas as it was at this time, or this long ago, from --file or else the server's file
    #[arg(long, value_name = "WHEN", value_parser = values::when)]
    at: Option<WallTime>,
    /// The canvas as it was when this round finished, from the same file
    #[arg(long, value_name = "N", conflicts_with = "at")]
    round: Option<u32>,
    #[command(flatten)]
    area: AreaArg,
}

impl Export {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        output::check_extension(&self.out, "png")?;
        let (canvas, palette) = if self.file.is_none() && self.at.is_none() && self.round.is_none()
        {
            from_server(common)?
        } else {
            let doing = if self.round.is_some() { "--round is read" } else { "--at is read" };
            let history = CanvasFile::find(self.file, doing, common)?.history()?;
            (from_file(&history, self.at, self.round)?, history.board().palette.clone())
        };
        let canvas = canvas.cropped(self.area.within(canvas.size())?);
        let scaled = Scaled::new(canvas.size(), self.scale)?;
        output::write_file(&self.out, |out| picture::write_png(&canvas, &palette, scaled, out))?;
        common.report_image(&self.out, scaled)
    }
}

fn from_server(common: &Common) -> Result<(Canvas, Palette)> {
    let mut client = common.connect()?;
    client.follow()?;
    Ok((client.loaded_canvas()?.clone(), client.board().palette.clone()))
}

fn from_file(history: &History, at: Option<WallTime>, round: Option<u32>) -> Result<Canvas> {
    let Some(at) = at else {
        return round.map_or_else(|| history.latest(), |round| history.picture(round));
    };
    let end = history.position_at(at)?;
    if end == 0 {
        output::note(format_args!("termplace: nothing had been placed by {at}"));
    }
    let (bar, mut canvas) = (progress::bar("replaying", end), history.board().blank_canvas());
    let mut painted = 0;
    history.travel(0, end, |pixel| {
        canvas.set(pixel);
        painted += 1;
        if painted % BAR_STEP == 0 {
            bar.set_position(painted);
        }
    })?;
    Ok(canvas.resized(history.size_at(at)?, history.board().palette.blank()))
}
