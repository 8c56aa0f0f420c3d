//! reddit's r/place datasets of 2017, 2022 and 2023.

mod edition;
mod fields;
mod lines;
mod record;
mod sorter;
#[cfg(test)]
mod tests;
mod writer;

use std::io::Read;

pub use edition::Edition;
use edition::Header;
use fields::{Shape, parse_time, split};
use lines::Lines;
pub use record::Record;
use sha2::{Digest, Sha256};
pub use sorter::Sorter;
pub use writer::Writer;

use super::encoding::decode_line;
use crate::model::{ColorIndex, Palette, Pixel, Size, WallTime, limits, text};

/// A spreadsheet may have put a title above the header, but not this many lines of one.
const HEADER_WITHIN_LINES: u64 = 50;

/// One row, which is several pixels if a moderator drew it.
pub struct Row {
    at: WallTime,
    author: u64,
    color: ColorIndex,
    shape: Shape,
    size: Size,
}

impl Row {
    pub fn records(&self) -> impl Iterator<Item = Record> {
        let Self { at, author, color, .. } = *self;
        let record = move |position| Record { at, author, pixel: Pixel { position, color } };
        self.shape.positions(self.size).map(record)
    }
}

/// Why a row cannot be used.
#[derive(Debug, PartialEq, Eq)]
pub struct BadRow {
    pub line: u64,
    pub problem: String,
}

pub struct Reader<R> {
    lines: Lines<R>,
    header: Header,
    header_line: String,
}

impl<R: Read> Reader<R> {
    /// Reads up to the header. `None` if there is none of reddit's.
    pub fn new(bytes: R) -> std::io::Result<Option<Self>> {
        let mut lines = Lines::new(bytes);
        while let Some((..=HEADER_WITHIN_LINES, line)) = lines.next()? {
            let header_line = decode_line(line).into_owned();
            if let Some(header) = Header::recognize(&header_line) {
                return Ok(Some(Self { lines, header, header_line }));
            }
        }
        Ok(None)
    }

    pub fn edition(&self) -> Edition {
        self.header.edition
    }

    /// Passes over blank rows, and the headers that come of joining several files.
    pub fn next_row(
        &mut self,
        size: Size,
        palette: &Palette,
    ) -> std::io::Result<Option<Result<Row, BadRow>>> {
        while let Some((line, bytes)) = self.lines.next()? {
            let text = decode_line(bytes);
            let cells = split(&text, self.header.separator);
            if cells.iter().any(|cell| !cell.is_empty())
                && text.trim_start_matches('\u{FEFF}') != self.header_line
            {
                let row = parse_row(&self.header, &cells, size, palette);
                // Cropping leaves out most rows on purpose.
                let whole = self.header.edition.size();
                if row.is_ok()
                    || size != whole && parse_row(&self.header, &cells, whole, palette).is_ok()
                {
                    self.lines.note_useful();
                }
                return Ok(Some(row.map_err(|problem| BadRow { line, problem })));
            }
        }
        Ok(None)
    }
}

fn parse_row(
    header: &Header,
    cells: &[&str],
    size: Size,
    palette: &Palette,
) -> Result<Row, String> {
    let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
    let bad = |what: &str, cell: &str| match text::quoted(cell, limits::TITLE_COLUMNS) {
        _ if cell.is_empty() => format!("the {what} is missing"),
        shown => format!("{shown} is not a {what} of the {} dataset", header.edition.year),
    };
    // An unquoted `x,y` shifts the columns, and its first half could pass for something else.
    if cells.iter().skip(header.columns).any(|cell| !cell.is_empty()) {
        return Err(format!("it has {} cells, and the header {}", cells.len(), header.columns));
    }
    let (time, color) = (cell(header.time), cell(header.color));
    let at = parse_time(time).ok_or_else(|| bad("time", time))?;
    let place = match header.place {
        [both, second] if both == second => cell(both).into(),
        [x, y] => std::borrow::Cow::Owned(format!("{},{}", cell(x), cell(y))),
    };
    let shape = Shape::parse(&place).ok_or_else(|| bad("coordinate", place.trim_matches(',')))?;
    let shape = shape.moved(header.edition.origin);
    if shape.positions(size).next().is_none() {
        return Err(format!("{place} is off the {size} canvas"));
    }
    let color = header.edition.color(color, palette).ok_or_else(|| bad("colour", color))?;
    let author = u64::from_be_bytes(Sha256::digest(cell(header.user)).as_chunks().0[0]);
    Ok(Row { at, author, color, shape, size })
}
