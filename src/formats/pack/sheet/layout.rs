//! Which rows of a sheet are questions, and what their columns hold.

use super::columns::{Columns, Doubt, Role, letters, ranges};
use super::rows::{self, Origin, Row, Sheet};
use super::{evidence, header, heading};
use crate::model::{limits, text};

const MAX_TITLE_ROWS: usize = 3;

pub struct Layout<'a> {
    pub header: Option<&'a Row>,
    pub body: &'a [Row],
    pub columns: Columns,
    /// Whether the user named the columns, so that nothing may be read into them.
    pub is_given: bool,
}

impl<'a> Layout<'a> {
    /// `None` if the rows are no table at all.
    pub fn of(sheet: &'a Sheet, given: Option<&Columns>) -> Result<Option<Self>, Doubt> {
        let rows = &sheet.rows[..];
        let understood = header::find(rows);
        let (header, body) = match (understood, without_titles(rows), &sheet.origin) {
            (_, _, Origin::Anki(_)) => (None, rows),
            (Some(index), ..) => (Some(&rows[index]), &rows[index + 1..]),
            (_, [first, rest @ ..], Origin::Csv | Origin::Workbook { .. })
                if first.is_pair() && header::looks_like_header(first, rest) =>
            {
                (Some(first), rest)
            }
            (_, body, _) => (None, body),
        };
        if understood.is_none() && given.is_none() && is_prose(rows) {
            return Ok(None);
        }
        let columns = match (given, &sheet.origin, header) {
            (Some(columns), ..) | (_, Origin::Anki(columns), _) => columns.clone(),
            (_, _, Some(header)) if understood.is_some() => header::roles(header, body)?,
            (_, _, Some(header)) => {
                let reason =
                    format!("row {} looks like a header, and is not understood", header.number);
                let guess = evidence::roles(body).unwrap_or_else(|doubt| doubt.guess);
                return Err(Doubt { reason, guess });
            }
            (_, Origin::Lines, None) => {
                let mut columns = Columns::default();
                columns.set_all(0..rows::width(body), Role::Alternatives);
                columns.set(0, Role::Question);
                columns.set(1, Role::Answer);
                columns
            }
            (_, _, None) => evidence::roles(body)?,
        };
        Ok(Some(Self { header, body, columns, is_given: given.is_some() }))
    }

    /// The columns of the choices, in the order in which an answer counts them.
    pub fn choice_columns(&self) -> Vec<usize> {
        let mut columns = self.columns.with_role(Role::Choices);
        let label = |&column: &usize| heading::labels(self.header?.cell(column));
        if columns.iter().all(|column| label(column).is_some()) {
            columns.sort_by_key(label);
        }
        columns
    }

    /// Which columns are taken for what, and which are ignored.
    pub fn describe(&self) -> String {
        let is_used = |&column: &usize| self.body.iter().any(|row| !row.cell(column).is_empty());
        let ignored = (0..rows::width(self.body)).filter(|&it| self.columns.role(it).is_none());
        let ignored = Vec::from_iter(ignored.filter(is_used));
        let named = |&column: &usize| match self.header.map(|it| {
            text::clean(it.cell(column).lines().next().unwrap_or_default(), limits::NAME_COLUMNS)
        }) {
            Some(heading) if !heading.is_empty() => format!("{} ({heading})", letters(column)),
            _ => letters(column),
        };
        let header = self
            .header
            .map_or("no header".to_owned(), |it| format!("a header in row {}", it.number));
        let ignored = match ignored.len() {
            0 => "none".to_owned(),
            1..=10 => Vec::from_iter(ignored.iter().map(named)).join(", "),
            _ => ranges(&ignored),
        };
        format!("took {header}, and the columns {}; ignored {ignored}", self.columns)
    }
}

/// Plain prose also has some lines with a comma, so a few such lines do not make a table.
fn is_prose(rows: &[Row]) -> bool {
    let pairs = || rows.iter().filter(|row| row.is_pair());
    2 * pairs().count() < rows.len() && !pairs().any(Row::asks)
}

/// A title is a single cell, or one of a few rows that the sheet's one empty row sets apart.
fn without_titles(rows: &[Row]) -> &[Row] {
    let above_gap = match Vec::from_iter((1..rows.len()).filter(|&it| rows[it].follows_gap))[..] {
        [index @ ..=MAX_TITLE_ROWS] if rows[index..].iter().take(2).any(Row::asks) => index,
        _ => 0,
    };
    let is_title =
        |&(index, row): &(usize, &Row)| !row.asks() && (!row.is_pair() || index < above_gap);
    &rows[rows.iter().enumerate().take_while(is_title).count()..]
}
