//! Questions in rows and columns, read in three steps:
//!
//! 1. bytes to rows: [`delimited`] and [`workbook`];
//! 2. rows to the roles of the columns: [`layout`], by [`header`] or by [`evidence`];
//! 3. roles to questions: [`questions`].

mod answers;
mod choices;
mod columns;
mod delimited;
mod evidence;
mod header;
mod heading;
mod html;
mod layout;
mod ods;
mod preview;
mod questions;
mod rows;
mod workbook;
mod xlsx;

pub use columns::Columns;
pub use delimited::read as from_text;
use layout::Layout;
use rows::{Origin, Sheet};
pub use workbook::{is_workbook, read as from_workbook};

use super::entry::{Reading, Unreadable};

/// Of several sheets, those with a header are read. If none has one, the first is.
pub fn read(mut sheets: Vec<Sheet>, given: Option<&Columns>) -> Result<Reading, Unreadable> {
    sheets.retain(|sheet| !sheet.rows.is_empty());
    let has_header = |sheet: &Sheet| header::find(&sheet.rows).is_some();
    let any_has_header = sheets.iter().any(has_header);
    let mut reading = Reading::default();
    for (index, sheet) in sheets.iter().enumerate() {
        let name = match &sheet.origin {
            Origin::Workbook { name } if sheets.len() > 1 => format!("sheet '{name}', "),
            _ => String::new(),
        };
        let is_wanted = if any_has_header { has_header(sheet) } else { index == 0 };
        if !is_wanted {
            reading.notes.push(format!("{name}which has no header, was left out"));
            continue;
        }
        let layout = Layout::of(sheet, given).map_err(|doubt| Unreadable {
            message: format!(
                "{name}{}; say what the columns hold, starting from --columns {}",
                doubt.reason, doubt.guess
            ),
            preview: preview::of(&sheet.rows),
        })?;
        let Some(layout) = layout else { continue };
        let Reading { entries, notes } = questions::read(sheet, layout);
        reading.notes.extend(notes.into_iter().map(|note| format!("{name}{note}")));
        for mut entry in entries {
            entry.place.insert_str(0, &name);
            reading.entries.push(entry);
        }
    }
    Ok(reading)
}
