//! The palettes and images that flags name.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use clap::Args;

use super::output;
use crate::error::{Context, Error, Result};
use crate::formats::{palette, stencil};
use crate::model::{Board, Palette, Position, Size, Template};

/// A built-in palette by its name, or else a file.
pub fn palette(name: Option<&Path>) -> Result<Option<Palette>> {
    let Some(path) = name else { return Ok(None) };
    if let Some(built_in) = path.to_str().and_then(palette::built_in) {
        return Ok(Some(built_in));
    }
    let file = File::open(path).map_err(|error| {
        let (path, names) = (path.display(), palette::BUILT_IN.map(|(name, _)| name).join(", "));
        Error::bad_input(format!(
            "cannot read the palette {path}: {error}; the built-in ones are {names}"
        ))
    })?;
    let (palette, warnings) = palette::read(file).or_bad_input(path.display())?;
    for warning in warnings {
        output::note(format_args!("termplace: {}: {warning}", path.display()));
    }
    Ok(Some(palette))
}

/// Where an image goes on the canvas.
#[derive(Args)]
pub struct Placing {
    /// Where the image's top left corner goes [default: 0,0]
    #[arg(long, value_name = "X,Y", requires = "image")]
    at: Option<Position>,
    /// Scale the image down to fit this size
    #[arg(long, value_name = "WxH", requires = "image")]
    fit: Option<Size>,
}

impl Placing {
    pub fn template(&self, path: &Path, board: &Board) -> Result<Template> {
        let doing = format!("cannot use {}", path.display());
        let file = BufReader::new(File::open(path).or_bad_input(&doing)?);
        let stencil = stencil::read(file, &board.palette, self.fit).or_bad_input(&doing)?;
        Template::new(stencil, self.at.unwrap_or_default(), board.size)
            .or_bad_input(&doing)
            .map_err(|error| error.advise("move it with --at, or scale it down with --fit WxH"))
    }
}
