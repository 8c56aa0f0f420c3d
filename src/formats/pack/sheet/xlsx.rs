//! Rows from an Excel workbook, with each number and date in its cell's format.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use ssfmt::{DateSystem, FormatOptions};

use super::rows::{Origin, RowCollector, Sheet};
use crate::formats::pack::entry::check_limit;
use crate::model::{limits, text};

/// From here on, a spreadsheet has no more exact digits.
const HUGE: f64 = 1e15;
/// Excel's own limit.
const LONGEST_FORMAT: usize = 255;

pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let damaged = |error: XlsxError| format!("the workbook is damaged ({error})");
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let date_system =
        if workbook.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let mut listed = workbook.sheets_metadata().to_vec();
    listed.retain(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);

    let (mut collector, mut sheets) = (RowCollector::default(), Vec::new());
    for sheet in listed {
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let (mut number, mut cells) = (1, Vec::new());
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let format = reader.styles().get(style).and_then(|it| it.number_format.as_ref());
            let shown = show(cell.get_value(), format, &options);
            let (row, column) = cell.get_position();
            let (row, column) = (row as usize + 1, column as usize);
            if shown.is_empty() {
                continue;
            }
            if row != number {
                collector.push(number, std::mem::take(&mut cells).iter().map(String::as_str))?;
                if row > number + 1 {
                    collector.note_gap();
                }
                number = row;
            }
            check_limit(column + 1, limits::SHEET_COLUMNS, "column")?;
            check_limit(shown.len(), limits::CELL_BYTES, "byte")
                .map_err(|why| why + " in a cell")?;
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = shown;
        }
        collector.push(number, cells.iter().map(String::as_str))?;
        let name = text::clean(&sheet.name, limits::TITLE_COLUMNS);
        sheets.push(collector.finish_sheet(Origin::Workbook { name }));
    }
    Ok(sheets)
}

fn show(
    value: &DataRef,
    format: Option<&calamine::NumberFormat>,
    options: &FormatOptions,
) -> String {
    let number = match value {
        DataRef::Int(number) => *number as f64,
        DataRef::Float(number) => *number,
        DataRef::DateTime(date) if date.as_f64() < 0.0 => {
            return early_date(date.as_f64(), options);
        }
        DataRef::DateTime(date) => date.as_f64(),
        DataRef::Bool(truth) => return if *truth { "TRUE" } else { "FALSE" }.to_owned(),
        DataRef::SharedString(text) => return (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            return text.clone();
        }
        // A formula that has failed is no answer.
        DataRef::Error(_) | DataRef::Empty => return String::new(),
    };
    let code = match format.map(|it| (it.format_id, &it.format_code[..])) {
        // These built-in formats depend on the viewer's machine, which a file does not name.
        Some((Some(14 | 27..=31 | 34..=36 | 50..=58), _)) => "yyyy-mm-dd",
        Some((Some(32 | 33), _)) => "h:mm:ss",
        Some((_, code)) if code.len() <= LONGEST_FORMAT => code,
        _ => "General",
    };
    if number.abs() >= HUGE && code != "General" && !code.contains(['E', 'e']) {
        let (sign, digits) =
            (if number < 0.0 { "-" } else { "" }, number.abs().round().to_string());
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        return sign.to_owned()
            + &Vec::from_iter(groups).join(if code.contains(',') { "," } else { "" });
    }
    ssfmt::format(number, code, options).unwrap_or_else(|_| number.to_string())
}

/// Excel has no day before its epoch, and LibreOffice counts them backwards.
fn early_date(days: f64, options: &FormatOptions) -> String {
    let epoch = match options.date_system {
        DateSystem::Date1900 => jiff::civil::date(1899, 12, 30),
        DateSystem::Date1904 => jiff::civil::date(1904, 1, 1),
    };
    let date = jiff::Span::new().try_days(days.floor() as i64).and_then(|it| epoch.checked_add(it));
    date.map_or_else(|_| days.to_string(), |it| it.to_string())
}
