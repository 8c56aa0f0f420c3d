//! Which rows of a sheet are questions, and what their columns hold.

use super::candidates::{self, Candidate};
use super::checks::Trial;
use super::columns::{Columns, Doubt, Role, letters, ranges};
use super::rows::{self, Origin, Row, Sheet};
use super::{header, heading};
use crate::model::{limits, text};

const MAX_TITLE_ROWS: usize = 3;

#[derive(Clone)]
pub struct Layout<'a> {
    pub origin: &'a Origin,
    pub header: Option<&'a Row>,
    pub body: &'a [Row],
    pub columns: Columns,
    /// Whether the user named the columns, so that nothing may be read into them.
    pub is_given: bool,
}

impl<'a> Layout<'a> {
    pub fn given(sheet: &'a Sheet, columns: &Columns) -> Self {
        let (rows, origin) = (&sheet.rows[..], &sheet.origin);
        let understood = header::find(rows).filter(|_| columns.has_header != Some(false));
        let (header, body) = match (understood, without_titles(rows), origin) {
            (_, _, Origin::Anki(_)) => (None, rows),
            (Some(index), ..) => (Some(&rows[index]), &rows[index + 1..]),
            (_, [first, rest @ ..], Origin::Csv | Origin::Workbook { .. })
                if columns.has_header.unwrap_or_else(|| {
                    first.is_pair() && header::looks_like_header(first, rest)
                }) =>
            {
                (Some(first), rest)
            }
            (_, body, _) => (None, body),
        };
        Self { origin, header, body, columns: columns.clone(), is_given: true }
    }

    /// The layout that the headings or the cells prove, or `None` if the rows are no table at all. A doubt's
    /// guess shows no sign of being wrong.
    pub fn proven(sheet: &'a Sheet) -> Result<Option<Self>, Doubt> {
        let given = Self::given(sheet, &Columns::default());
        let Self { header, body, .. } = given;
        let with = |columns: &Columns, is_given| Self {
            columns: columns.clone(),
            is_given,
            ..given.clone()
        };
        let roles = match (header, &sheet.origin) {
            (_, Origin::Anki(columns)) => return Ok(Some(with(columns, false))),
            (Some(header), _) if header::is_header(header) => header::roles(header, body),
            _ if is_prose(&sheet.rows) => return Ok(None),
            (None, Origin::Lines) => {
                let later = Vec::from_iter(2..rows::width(body));
                return Ok(Some(with(&Columns::new(0, 1, &later, Role::Alternatives), false)));
            }
            (Some(header), _) => {
                let reason =
                    format!("row {} looks like a header, and is not understood", header.number);
                Err(Doubt { reason, guess: None })
            }
            (None, _) => match candidates::of(body).into_iter().next() {
                Some(Candidate { columns, doubt: None }) => Ok(columns),
                Some(Candidate { doubt: Some(reason), .. }) => Err(Doubt { reason, guess: None }),
                None => Err(Doubt {
                    reason: "no column has answers after the questions".to_owned(),
                    guess: None,
                }),
            },
        };
        let Doubt { reason, guess } = match roles.map(|columns| with(&columns, false)) {
            Ok(layout) => match Trial::of(&layout).sign {
                Some(reason) => Doubt { reason, guess: None },
                None => return Ok(Some(layout)),
            },
            Err(doubt) => doubt,
        };
        // What the cells point to comes before what the headings hint at, and that before what any sheet allows.
        let (pointing, plain): (Vec<_>, Vec<_>) = candidates::of(body)
            .into_iter()
            .filter(|it| header.is_none() || it.columns.with_role(Role::Alternatives).is_empty())
            .map(|it| header::with_extras(it.columns, header))
            .partition(|it| !it.with_role(Role::Choices).is_empty());
        let passes = |columns: &Columns| {
            let Trial { questions, sign } = Trial::of(&with(columns, true));
            sign.is_none() && !questions.is_empty()
        };
        Err(Doubt {
            reason,
            guess: pointing
                .into_iter()
                .chain(guess)
                .chain(plain)
                .filter(|it| it.check().is_ok())
                .find(passes),
        })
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
    let is_counter =
        |row: &&Row| !row.is_pair() && row.filled().all(|it| it.1.parse::<u32>().is_ok());
    2 * pairs().count() < rows.len() - rows.iter().filter(is_counter).count()
        && !pairs().any(Row::asks)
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
