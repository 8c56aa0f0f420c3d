//! The start of a sheet under its column letters, for somebody who has to name the columns.

use unicode_width::UnicodeWidthStr;

use super::columns::letters;
use super::rows::{self, Row};
use crate::model::text;

const ROWS: usize = 5;
const COLUMNS: usize = 12;
const CELL_WIDTH: usize = 18;

pub fn of(rows: &[Row]) -> Vec<String> {
    let first = rows.iter().position(Row::is_pair).unwrap_or(0);
    let rows = &rows[first..rows.len().min(first + ROWS)];
    let mut lines = vec![" ".repeat(4)];
    lines.extend(rows.iter().map(|row| format!("{:>4}", row.number)));
    for column in 0..rows::width(rows).min(COLUMNS) {
        let mut cells = vec![letters(column)];
        cells.extend(rows.iter().map(|row| text::clean(row.cell(column), CELL_WIDTH)));
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &format!(" | {cell}{}", " ".repeat(width - cell.width()));
        }
    }
    lines
}
