//! The canvases, palettes, images and question packs that arguments name.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use clap::Args;

use super::common::Common;
use super::{hosting, output};
use crate::client::Client;
use crate::error::{Context, Error, Result};
use crate::formats::{indexed_image, palette};
use crate::model::{Area, Board, Palette, Position, Query, Report, Size, Template};
use crate::store::History;

/// The canvas file that a command reads.
pub struct CanvasFile {
    pub path: PathBuf,
    /// How it was chosen, unless it was named.
    chosen_as: Option<&'static str>,
}

impl CanvasFile {
    /// Without a `file` it is the canvas that a plain `export` would give: that of the running server, or
    /// else the default one. `doing` is what needs a file.
    pub fn find(file: Option<PathBuf>, doing: &str, common: &Common) -> Result<Self> {
        if let Some(path) = file {
            return Ok(Self { path, chosen_as: None });
        }
        let (path, chosen_as) = match common.connect() {
            Ok(client) => (served_file(client, doing, common)?, "the served canvas"),
            Err(error) if error.refusal().is_some() => return Err(error.advise("or name the file")),
            Err(error) if common.has_server_flag() => {
                return Err(Error::bad_input(format!(
                    "{error}; {doing} from a canvas file, so name the file"
                )));
            }
            Err(_) => (hosting::default_file()?, "the default canvas"),
        };
        Ok(Self { path, chosen_as: Some(chosen_as) })
    }

    /// A host with several canvases may expect another to be read.
    pub fn note_choice(&self) {
        if let Some(chosen_as) = self.chosen_as {
            output::note(format_args!("termplace: using {chosen_as}, {}", self.path.display()));
        }
    }

    pub fn history(&self) -> Result<History> {
        let history = History::open(&self.path)?;
        self.note_choice();
        output::warn(history.notices());
        Ok(history)
    }
}

fn served_file(mut client: Client, doing: &str, common: &Common) -> Result<PathBuf> {
    let server = common.server()?;
    let Report::File(path) = client.ask(Query::File)? else { return Err(Error::wrong_report()) };
    path.map(PathBuf::from).ok_or_else(|| {
        Error::bad_input(format!("{doing} from a canvas file, and the server at {server} has none on this machine; name the file"))
    })
}

/// Which part of a history to show.
#[derive(Args)]
pub struct TimelineArgs {
    /// Only this round, counted from 1 [default: all]
    #[arg(long, value_name = "N")]
    pub round: Option<u32>,
    /// Leave out what was rolled back, restored away or undone
    #[arg(long)]
    pub clean: bool,
}

/// Which part of the picture to keep.
#[derive(Args)]
pub struct AreaArg {
    /// Only this part of the canvas
    #[arg(long, value_name = "X,Y,WxH")]
    area: Option<Area>,
}

impl AreaArg {
    pub fn within(&self, canvas: Size) -> Result<Area> {
        match self.area.unwrap_or(canvas.into()) {
            area if area.fits(canvas) => Ok(area),
            area => Err(Error::bad_input(format!("the area {area} overhangs the {canvas} canvas"))),
        }
    }
}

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
    usable(path, palette::read(file)).map(Some)
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).or_bad_input(format!("cannot read {}", path.display()))
}

/// Prints a reader's warnings, and keeps the rest.
pub fn usable<T>(
    path: &Path,
    read: std::result::Result<(T, Vec<String>), impl std::fmt::Display>,
) -> Result<T> {
    let (value, warnings) = read.or_bad_input(path.display())?;
    for warning in warnings {
        output::note(format_args!("termplace: {}: {warning}", path.display()));
    }
    Ok(value)
}

/// Where an image goes on the canvas.
#[derive(Args)]
pub struct ImageArgs {
    /// Where the image's top left corner goes [default: 0,0]
    #[arg(long, value_name = "X,Y", requires = "image")]
    at: Option<Position>,
    /// Scale the image down to fit this size
    #[arg(long, value_name = "WxH", requires = "image")]
    fit: Option<Size>,
}

impl ImageArgs {
    pub fn template(&self, path: &Path, board: &Board) -> Result<Template> {
        let doing = format!("cannot use {}", path.display());
        let file = BufReader::new(File::open(path).or_bad_input(&doing)?);
        let image = indexed_image::read(file, &board.palette, self.fit).or_bad_input(&doing)?;
        Template::new(image, self.at.unwrap_or_default(), board.size)
            .map(Template::trimmed_if_large)
            .or_bad_input(&doing)
            .map_err(|error| error.advise("move it with --at, or scale it down with --fit WxH"))
    }
}
