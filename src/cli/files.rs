//! The canvases, palettes, images and question packs that arguments name.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, value_parser};

use super::common::Common;
use super::{hosting, output};
use crate::client::Client;
use crate::error::{Context, Error, Result};
use crate::formats::{indexed_image, pack, palette};
use crate::model::{
    Area, Board, Palette, Position, Question, QuizConfig, Size, Template, limits, text,
};
use crate::model::{Query, Report};
use crate::store::History;
use crate::{quiz, system};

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

pub fn knowledge(path: &Path) -> Result<quiz::Knowledge> {
    usable_pack(path, pack::read_knowledge(open(path)?))
}

fn open(path: &Path) -> Result<File> {
    File::open(path).or_bad_input(format!("cannot read {}", path.display()))
}

/// Where a sheet's columns are in doubt, shows its first rows ahead of the error.
fn usable_pack<T>(path: &Path, read: pack::Parsed<T>) -> Result<T> {
    if let Err(unreadable) = &read {
        output::note_table(&unreadable.preview);
    }
    usable(path, read.map_err(|unreadable| unreadable.message))
}

/// Prints a reader's warnings, and keeps the rest.
fn usable<T>(
    path: &Path,
    read: std::result::Result<(T, Vec<String>), impl std::fmt::Display>,
) -> Result<T> {
    let (value, warnings) = read.or_bad_input(path.display())?;
    for warning in warnings {
        output::note(format_args!("termplace: {}: {warning}", path.display()));
    }
    Ok(value)
}

/// How to read a question pack.
#[derive(Args, Default)]
pub struct PackArgs {
    /// What a sheet's columns hold, such as question=C,choices=D-G,answer=H; the other roles are
    /// wrong, alternatives, and position or index for the right choice's number from 1 or from 0
    #[arg(long, value_name = "SPEC", requires = "pack")]
    columns: Option<pack::Columns>,
}

impl PackArgs {
    pub fn read(&self, path: &Path) -> Result<Vec<Question>> {
        usable_pack(path, pack::read(open(path)?, self.columns.as_ref()))
    }
}

/// Where a game's questions come from.
#[derive(Args)]
pub struct QuizArgs {
    /// A spreadsheet of questions, or any other pack that `quiz check` reads [default: built in]
    pack: Option<PathBuf>,
    #[command(flatten)]
    pack_args: PackArgs,
    /// How many questions to ask [default: 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=limits::QUESTIONS_PER_GAME.into()))]
    questions: Option<u16>,
    /// Draw the same questions as the last time that this was given
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Ask the questions in the pack's order, from its first
    #[arg(long)]
    in_order: bool,
}

impl QuizArgs {
    /// Reads the whole pack, and says if it is too small for the game.
    pub fn pack(&self) -> Result<Arc<[Question]>> {
        let pack = self
            .pack
            .as_deref()
            .map_or_else(|| Ok(pack::built_in()), |it| self.pack_args.read(it))?;
        let found = quiz::different(&pack).take(self.wanted().into()).count();
        if found < self.wanted().into() {
            let found = text::count(found as u64, "question");
            output::note(format_args!(
                "termplace: the pack has only {found}, so the game is shorter"
            ));
        }
        Ok(pack.into())
    }

    pub fn seed(&self) -> Result<u64> {
        self.seed.map_or_else(system::random_u64, Ok)
    }

    pub fn draw(&self, pack: &[Question], seed: u64) -> Result<QuizConfig> {
        Ok(quiz::draw(pack, self.wanted(), (!self.in_order).then_some(seed), system::random_u64()?))
    }

    fn wanted(&self) -> u16 {
        self.questions.unwrap_or(quiz::USUAL_QUESTIONS)
    }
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
        let image =
            indexed_image::read(file, &board.palette, self.fit).or_bad_input(&doing)?;
        Template::new(image, self.at.unwrap_or_default(), board.size)
            .map(Template::trimmed_if_large)
            .or_bad_input(&doing)
            .map_err(|error| error.advise("move it with --at, or scale it down with --fit WxH"))
    }
}
