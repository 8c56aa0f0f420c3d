//! A sheet as rows of text, whatever file it came from.

use std::ops::Range;

use csv::StringRecord;

use super::columns::Columns;
use crate::formats::pack::entry::check_limit;
use crate::model::limits;

const QUESTION_MARKS: [char; 2] = ['?', '？'];

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub origin: Origin,
    /// None of them is empty.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Csv,
    /// `question*answer` lines and their like, whose roles are fixed.
    Lines,
    /// Anki's export, which names its columns above the rows.
    Anki(Columns),
    Workbook {
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Its line in a text, or its number in a workbook.
    pub number: usize,
    /// Whether there is an empty row just above it.
    pub follows_gap: bool,
    /// Whether its last cell has swallowed the rest of the file.
    pub has_open_quote: bool,
    cells: StringRecord,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// The number of columns up to its last cell that is not empty.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// With only these columns, or `None` if they are empty.
    pub fn part(&self, columns: Range<usize>) -> Option<Self> {
        let end = self.filled().map(|it| it.0).filter(|it| columns.contains(it)).last()? + 1;
        let cells =
            (0..end).map(|it| if columns.contains(&it) { self.cell(it) } else { "" }).collect();
        Some(Self { cells, ..*self })
    }

    pub fn is_pair(&self) -> bool {
        self.filled().nth(1).is_some()
    }

    /// Whether it has a question mark at the end of a cell that could have an answer after it.
    pub fn asks(&self) -> bool {
        let last = if self.is_pair() { self.width() - 1 } else { self.width() };
        self.filled().any(|(column, cell)| column < last && asks(cell))
    }
}

pub fn asks(cell: &str) -> bool {
    cell.ends_with(QUESTION_MARKS)
}

pub fn has_question_mark(cell: &str) -> bool {
    cell.contains(QUESTION_MARKS)
}

pub fn width(rows: &[Row]) -> usize {
    rows.iter().map(Row::width).max().unwrap_or(0)
}

/// Collects the rows of one file, within the limits.
#[derive(Default)]
pub struct RowCollector {
    rows: Vec<Row>,
    row_count: usize,
    cell_count: usize,
    byte_count: usize,
    is_in_gap: bool,
}

impl RowCollector {
    pub fn note_gap(&mut self) {
        self.is_in_gap = true;
    }

    /// Leaves out an empty row, a comment, and the rule under a Markdown table's header. Returns
    /// the row if it is kept.
    pub fn push<'a>(
        &mut self,
        number: usize,
        cells: impl IntoIterator<Item = &'a str>,
    ) -> Result<Option<&mut Row>, String> {
        let mut kept = StringRecord::new();
        for (column, cell) in cells.into_iter().map(str::trim).enumerate() {
            if !cell.is_empty() {
                check_limit(column + 1, limits::SHEET_COLUMNS, "column")?;
                kept.extend(std::iter::repeat_n("", column - kept.len()).chain([cell]));
            }
        }
        let is_comment = kept.get(0).is_some_and(|first| first.starts_with("# ") && !asks(first));
        let is_rule =
            kept.as_slice().contains("---") && kept.as_slice().trim_matches(['-', ':']).is_empty();
        self.is_in_gap |= kept.is_empty();
        if kept.is_empty() || is_comment || is_rule {
            return Ok(None);
        }
        self.row_count += 1;
        self.cell_count += kept.len();
        self.byte_count += kept.as_slice().len();
        check_limit(self.row_count, limits::PACK_QUESTIONS, "row")?;
        check_limit(self.cell_count, limits::SHEET_CELLS, "cell")?;
        check_limit(self.byte_count, limits::WORKBOOK_UNPACKED_BYTES as usize, "byte")?;
        let follows_gap = std::mem::take(&mut self.is_in_gap);
        self.rows.push(Row { number, follows_gap, has_open_quote: false, cells: kept });
        Ok(self.rows.last_mut())
    }

    /// Ends a sheet. The limits go on counting for the next.
    pub fn finish_sheet(&mut self, origin: Origin) -> Sheet {
        Sheet { origin, rows: std::mem::take(&mut self.rows) }
    }
}
