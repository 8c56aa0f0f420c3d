//! The start of a sheet, for somebody who has to say what its columns hold.

use unicode_width::UnicodeWidthStr;

use super::checks::{SAMPLE_ROWS, Trial};
use super::columns::{Columns, letters};
use super::layout::Layout;
use super::rows::{self, Row, Sheet};
use crate::model::text;

const TABLE_ROWS: usize = 5;
const TABLE_COLUMNS: usize = 12;
const CELL_WIDTH: usize = 18;

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// Why the columns are asked for.
    pub reason: String,
    /// It shows no sign of being wrong.
    pub suggestion: Option<Columns>,
    sheet: Sheet,
}

impl Sample {
    pub(super) fn new(sheet: &Sheet, reason: String, suggestion: Option<Columns>) -> Self {
        let rows = sheet.rows.iter().take(SAMPLE_ROWS).cloned().collect();
        Self { reason, suggestion, sheet: Sheet { origin: sheet.origin.clone(), rows } }
    }

    /// Its first row, which tells it from a file's other sheets and outlasts changes to the questions.
    pub fn key(&self) -> String {
        let first = self.rows().iter().take(1).flat_map(Row::filled);
        first.map(|(at, cell)| format!("\0{at}\0{cell}")).collect()
    }

    pub fn width(&self) -> usize {
        rows::width(self.rows())
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows().iter().map(move |row| row.cell(column))
    }

    pub fn has_header(&self, columns: &Columns) -> bool {
        Layout::given(&self.sheet, columns).header.is_some()
    }

    pub fn try_out(&self, columns: &Columns) -> Result<Trial, String> {
        columns.check()?;
        let trial = Trial::of(&Layout::given(&self.sheet, columns));
        match trial.questions.is_empty() {
            true => {
                Err(trial.sign.unwrap_or("no row has both a question and an answer".to_owned()))
            }
            false => Ok(trial),
        }
    }

    /// The first rows under their columns' letters.
    pub fn table(&self) -> Vec<String> {
        let rows = &self.rows()[..self.rows().len().min(TABLE_ROWS)];
        let mut lines = vec![" ".repeat(4)];
        lines.extend(rows.iter().map(|row| format!("{:>4}", row.number)));
        for column in 0..rows::width(rows).min(TABLE_COLUMNS) {
            let mut cells = vec![letters(column)];
            cells.extend(rows.iter().map(|row| text::clean(row.cell(column), CELL_WIDTH)));
            let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(cells) {
                *line += &format!(" | {cell}{}", " ".repeat(width - cell.width()));
            }
        }
        lines
    }

    /// From the header on, or else from the first question.
    fn rows(&self) -> &[Row] {
        let Layout { header, body, .. } = Layout::given(&self.sheet, &Columns::default());
        &self.sheet.rows[self.sheet.rows.len() - body.len() - usize::from(header.is_some())..]
    }
}
