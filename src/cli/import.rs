//! `termplace import`

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use clap::Args;
use flate2::bufread::MultiGzDecoder;
use indicatif::ProgressBar;
use serde_json::json;

use super::common::Common;
use super::progress::{self, Interrupt};
use super::{files, output};
use crate::error::{Context, Error, Result};
use crate::formats::dataset::{BadRow, Reader, Record, Sorter};
use crate::formats::{self, indexed_image, palette};
use crate::model::{Board, CanvasId, Palette, Pixel, Position, Size, Template, WallTime, text};
use crate::store::{Author, Draft};
use crate::system;

const EXAMPLES: &str = "\
Examples:
  termplace import logo.png --file art.termplace
  termplace import photo.jpg --file art.termplace --fit 200x200 --palette place2022
  termplace import 2022_place_canvas_history.csv.gzip --file place.termplace";

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// A file that starts with this many unusable rows is not read to its end.
const MAX_LEADING_BAD_ROWS: u64 = 1000;
/// Further unusable rows are only counted.
const LISTED_BAD_ROWS: u64 = 10;

/// Start a canvas file from an image, or from one of reddit's r/place datasets
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// A PNG, GIF, JPEG, WebP or BMP image, or the CSV of 2017, 2022 or 2023, plain or gzipped
    input: PathBuf,
    /// The canvas file to make; one that exists is never overwritten
    #[arg(long)]
    file: PathBuf,
    /// The canvas's colours [default: place2017, or the dataset's own]
    #[arg(long, value_name = "NAME|FILE")]
    palette: Option<PathBuf>,
    /// Scale an image down to fit this size
    #[arg(long, value_name = "WxH")]
    fit: Option<Size>,
    /// The canvas's size [default: the image's or the dataset's own]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
}

struct Imported {
    size: Size,
    placements: u64,
    skipped_rows: u64,
}

impl Import {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let path = self.file.display().to_string();
        if self.file.symlink_metadata().is_ok() {
            return Err(Error::bad_input(format!(
                "{path} exists, and import never overwrites; name a new file"
            )));
        }
        let interrupt = Interrupt::watch()?;
        let mut input = BufReader::new(File::open(&self.input).or_bad_input(self.reading())?);
        let is_image = formats::is_image(input.fill_buf().or_bad_input(self.reading())?);
        let import = if is_image { Self::import_image } else { Self::import_dataset };
        let Imported { size, placements, skipped_rows } = import(&self, input, &interrupt)?;
        let skipped = match skipped_rows {
            0 => String::new(),
            rows => format!("; skipped {}", text::count(rows, "row")),
        };
        common.report(
            json!({
                "file": path,
                "width": size.width(),
                "height": size.height(),
                "placements": placements,
                "skipped": skipped_rows,
            }),
            format_args!(
                "made {path}, {size}, from {}{skipped}",
                text::count(placements, "placement")
            ),
        )
    }

    fn import_image(&self, input: BufReader<File>, interrupt: &Interrupt) -> Result<Imported> {
        let palette = files::palette(self.palette.as_deref())?.unwrap_or_else(palette::default);
        let image = indexed_image::read(input, &palette, self.fit.or(self.size))
            .or_bad_input(self.reading())?;
        let size = self.size.unwrap_or(image.size());
        let image = Template::new(image, Position::default(), size).or_bad_input(self.reading())?;
        let (blank, now) = (palette.blank(), system::wall_time());
        let painted = || image.pixels().filter(|it| it.color != blank);
        let placements = painted().count() as u64;
        let history = painted().map(|pixel| Ok((now, Author::Host, pixel)));
        self.write(size, palette, placements, history, interrupt)?;
        Ok(Imported { size, placements, skipped_rows: 0 })
    }

    fn import_dataset(
        &self,
        mut input: BufReader<File>,
        interrupt: &Interrupt,
    ) -> Result<Imported> {
        if self.fit.is_some() {
            return Err("--fit is for images; --size crops a dataset").or_bad_input(self.reading());
        }
        let is_gzipped = input.fill_buf().is_ok_and(|start| start.starts_with(&GZIP_MAGIC));
        let bar = progress::bar("reading", input.get_ref().metadata().map_or(0, |file| file.len()));
        let input = bar.wrap_read(input);
        let bytes: Box<dyn Read> =
            if is_gzipped { Box::new(MultiGzDecoder::new(input)) } else { Box::new(input) };
        let unknown = "it is not an image, and has none of the headers of reddit's 2017, 2022 and 2023 datasets";
        let reader = Reader::new(bytes)
            .or_bad_input(self.reading())?
            .ok_or(unknown)
            .or_bad_input(self.reading())?;
        let size = self.size.unwrap_or(reader.edition().size());
        let palette =
            files::palette(self.palette.as_deref())?.unwrap_or_else(|| reader.edition().palette());
        let (sorter, skipped_rows) = self.read_rows(reader, size, &palette, &bar, interrupt)?;
        bar.finish_and_clear();

        let placements = sorter.len();
        let history = sorter.sorted().or_failed(self.sorting())?.map(|record| match record {
            Ok(Record { at, author, pixel }) => Ok((at, Author::Imported(author), pixel)),
            Err(error) => Err(error).or_failed(self.sorting()),
        });
        self.write(size, palette, placements, history, interrupt)?;
        Ok(Imported { size, placements, skipped_rows })
    }

    /// Reads every row, and returns the usable ones and the number of the others.
    fn read_rows(
        &self,
        mut reader: Reader<impl Read>,
        size: Size,
        palette: &Palette,
        bar: &ProgressBar,
        interrupt: &Interrupt,
    ) -> Result<(Sorter, u64)> {
        let folder =
            std::path::absolute(&self.file).or_bad_input(self.sorting())?.with_file_name("");
        let (mut sorter, mut skipped) = (Sorter::new(folder), 0);
        while (sorter.len() > 0 || skipped < MAX_LEADING_BAD_ROWS)
            && let Some(row) = reader.next_row(size, palette).or_bad_input(self.reading())?
        {
            interrupt.check()?;
            match row {
                Ok(row) => {
                    row.records().try_for_each(|it| sorter.push(it)).or_failed(self.sorting())?
                }
                Err(BadRow { line, problem }) => {
                    skipped += 1;
                    if skipped <= LISTED_BAD_ROWS {
                        progress::warn(bar, format_args!("skipped line {line}: {problem}"));
                    }
                }
            }
        }
        if skipped > LISTED_BAD_ROWS {
            let more = text::count(skipped - LISTED_BAD_ROWS, "more row");
            progress::warn(bar, format_args!("skipped {more}"));
        }
        match sorter.len() {
            0 => Err("it has no usable rows; if it is not reddit's, give its --size and --palette")
                .or_bad_input(self.reading()),
            _ => Ok((sorter, skipped)),
        }
    }

    fn write(
        &self,
        size: Size,
        palette: Palette,
        placements: u64,
        history: impl Iterator<Item = Result<(WallTime, Author, Pixel)>>,
        interrupt: &Interrupt,
    ) -> Result<()> {
        // It gets its key, and with that its id, when it is first served.
        let board = Board::new(CanvasId::of(&[]), size, palette);
        let mut draft = Draft::start(&self.file, &board, system::wall_time())?;
        let history = progress::bar("writing", placements).wrap_iter(history);
        draft.fill(history.map(|placement| interrupt.check().and(placement)))?;
        output::warn(draft.publish()?);
        Ok(())
    }

    fn reading(&self) -> impl std::fmt::Display {
        std::fmt::from_fn(|f| write!(f, "cannot import {}", self.input.display()))
    }

    fn sorting(&self) -> impl std::fmt::Display {
        std::fmt::from_fn(|f| {
            write!(f, "cannot write temporary files beside {}", self.file.display())
        })
    }
}
