//! The flags that describe a canvas, which `serve` and a bare `termplace` share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use super::{files, values};
use crate::error::Result;
use crate::formats::palette;
use crate::model::Size;
use crate::store::CanvasOptions;

#[derive(Args, Default, PartialEq)]
pub struct CanvasArgs {
    /// A new canvas's size [default: 64x40, or 38x18 with no command]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// A new canvas's colours: place2017, place2022, classic, or a .gpl, .hex, .pal, .txt or .png file [default: place2017]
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
}

impl CanvasArgs {
    pub fn into_options(self) -> Result<CanvasOptions> {
        let Self { size, palette, cooldown, bank, title } = self;
        let palette = files::palette(palette.as_deref())?;
        Ok(CanvasOptions {
            size,
            palette,
            title,
            cooldown,
            bank,
            ..CanvasOptions::new(palette::default())
        })
    }
}
