//! Questions in rows and columns, read in three steps:
//!
//! 1. bytes to rows: [`delimited`] and [`workbook`];
//! 2. rows to the roles of the columns: [`layout`], by [`header`] or from [`candidates`], if they pass the [`checks`];
//! 3. roles to questions: [`questions`].

mod answers;
mod candidates;
mod checks;
mod choices;
mod columns;
mod delimited;
mod header;
mod heading;
mod html;
mod layout;
mod ods;
mod questions;
mod rows;
mod sample;
mod workbook;
mod xlsx;

use std::ops::Range;

pub use checks::Trial;
use columns::Doubt;
pub use columns::{Columns, Role, letters};
pub use delimited::read as from_text;
use layout::Layout;
use rows::{Origin, Sheet};
pub use sample::Sample;
pub use workbook::{is_workbook, read as from_workbook};

use super::entry::{Entry, Reading, Unreadable};

/// Where the columns come from, unless the sheet proves them.
#[derive(Clone, Copy)]
pub enum Known<'a> {
    /// They overrule whatever the sheet says.
    Given(&'a Columns),
    /// Looks up those that were picked for a [`Sample::key`].
    Picked(&'a dyn Fn(&str) -> Option<Columns>),
}

/// Of several sheets, those with a header are read. If none has one, the first is.
pub fn read(sheets: Vec<Sheet>, known: Known) -> Result<Reading, Unreadable> {
    let (sheets, mut reading) = (wanted_first(sheets), Reading::default());
    for (index, sheet) in sheets.iter().enumerate() {
        let name = match &sheet.origin {
            Origin::Workbook { name } if sheets.len() > 1 => format!("sheet '{name}', "),
            _ => String::new(),
        };
        if index > 0 && header::find(&sheet.rows).is_none() {
            reading.notes.push(format!("{name}which has no header, was left out"));
            continue;
        }
        let columns = match known {
            Known::Given(columns) => Some(columns.clone()),
            Known::Picked(recall) => recall(&Sample::new(sheet, String::new(), None).key()),
        };
        let tables = if columns.is_some() { Vec::new() } else { side_by_side(sheet) };
        for table in if tables.is_empty() { std::slice::from_ref(sheet) } else { &tables } {
            let Reading { entries, notes } = read_table(table, columns.as_ref()).map_err(|Doubt { reason, guess }| {
                let message = match &guess {
                    Some(it) => format!("{name}{reason}; say what the columns hold, starting from --columns {it}"),
                    None => format!("{name}{reason}; say what the columns hold, by their letters and the flag `--columns`"),
                };
                Unreadable { message, sample: Some(Box::new(Sample::new(sheet, reason, guess))) }
            })?;
            reading.notes.extend(notes.into_iter().map(|note| format!("{name}{note}")));
            reading.entries.extend(
                entries.into_iter().map(|it| Entry { place: format!("{name}{}", it.place), ..it }),
            );
        }
    }
    Ok(reading)
}

/// The start of the first sheet that would be read, with the columns that it would be read by.
pub fn sample(sheets: Vec<Sheet>) -> Option<Sample> {
    let sheet = wanted_first(sheets).into_iter().next()?;
    let Doubt { reason, guess } = match Layout::proven(&sheet) {
        Ok(layout) => Doubt { reason: String::new(), guess: layout.map(|it| it.columns) },
        Err(doubt) => doubt,
    };
    Some(Sample::new(&sheet, reason, guess))
}

fn wanted_first(mut sheets: Vec<Sheet>) -> Vec<Sheet> {
    sheets.retain(|sheet| !sheet.rows.is_empty());
    sheets.sort_by_cached_key(|sheet| header::find(&sheet.rows).is_none());
    sheets
}

fn side_by_side(sheet: &Sheet) -> Vec<Sheet> {
    let tables = header::find(&sheet.rows).map(|index| header::tables(&sheet.rows[index]));
    let table = |columns: Range<usize>| Sheet {
        origin: sheet.origin.clone(),
        rows: sheet.rows.iter().filter_map(|row| row.part(columns.clone())).collect(),
    };
    tables.into_iter().flatten().map(table).collect()
}

fn read_table(sheet: &Sheet, given: Option<&Columns>) -> Result<Reading, Doubt> {
    let Some(columns) = given else {
        return Ok(Layout::proven(sheet)?.map(questions::read).unwrap_or_default());
    };
    let layout = Layout::given(sheet, columns);
    let sign = Trial::of(&layout).sign.map(|it| format!("these columns look wrong: {it}"));
    let mut reading = questions::read(layout);
    reading.notes.extend(sign);
    Ok(reading)
}
