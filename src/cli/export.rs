//! `termplace export`

use std::path::PathBuf;

use clap::{Args, value_parser};
use serde_json::json;

use super::{Common, output};
use crate::error::{Error, Result};
use crate::formats::picture::{self, Scaled};

const EXAMPLES: &str = "\
Examples:
  termplace export canvas.png
  termplace export poster.png --scale 16 --server 192.168.1.20";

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
}

impl Export {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = common.greet()?;
        client.follow()?;
        let canvas = client.canvas().ok_or_else(|| Error::failed("the server sent no canvas"))?;
        let scaled = Scaled::new(canvas.size(), self.scale)?;
        let palette = &client.board().palette;
        output::write_file(&self.out, |out| picture::write_png(canvas, palette, scaled, out))?;
        let (path, (width, height)) = (self.out.display().to_string(), scaled.size());
        common.report(
            json!({ "file": path, "width": width, "height": height }),
            format_args!("wrote {path} ({width}x{height})"),
        )
    }
}
