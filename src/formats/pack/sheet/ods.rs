//! Rows from an OpenDocument spreadsheet.
//!
//! Each cell holds the text that it shows. calamine drops that text for numbers and dates, and
//! spells out every repeated cell in memory, so this reads the XML itself.

use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::rows::{Origin, RowCollector, Sheet};
use crate::formats::pack::entry::check_limit;
use crate::model::{limits, text};

#[derive(Default)]
struct Parser {
    collector: RowCollector,
    sheets: Vec<Sheet>,
    sheet_name: String,
    rows_above: usize,
    row_repeats: usize,
    cells: Vec<String>,
    /// How many columns of the row have passed, with the empty ones that are not in `cells` yet.
    column: usize,
    cell_repeats: usize,
    text: String,
    is_in_paragraph: bool,
    /// A comment on a cell has paragraphs too.
    is_in_comment: bool,
}

pub fn read(content: impl BufRead) -> Result<Vec<Sheet>, String> {
    let mut reader = Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let (mut parser, mut buffer) = (Parser::default(), Vec::new());
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer);
        match event.map_err(|error| format!("the workbook is damaged ({error})"))? {
            Event::Start(element) => parser.start(&element),
            Event::End(element) => parser.end(element.name().as_ref())?,
            Event::Text(text) => parser.add_text(&text),
            Event::GeneralRef(name) => {
                parser.add_text(&html_escape::decode_html_entities(&format!("&{};", &*name)));
            }
            Event::Eof => return Ok(parser.sheets),
            _ => {}
        }
    }
}

impl Parser {
    fn start(&mut self, element: &BytesStart) {
        let attribute = |name: &str| {
            let value = element.try_get_attribute(name).ok()??.value;
            Some(html_escape::decode_html_entities(&value).into_owned())
        };
        let repeats = |name| attribute(name).and_then(|it| it.parse().ok()).unwrap_or(1);
        match element.name().as_ref() {
            "table:table" => {
                let name = attribute("table:name").unwrap_or_default();
                (self.sheet_name, self.rows_above) = (text::clean(&name, limits::TITLE_COLUMNS), 0);
            }
            "table:table-row" => self.row_repeats = repeats("table:number-rows-repeated"),
            "table:table-cell" | "table:covered-table-cell" => {
                self.cell_repeats = repeats("table:number-columns-repeated");
                self.text.clear();
            }
            "office:annotation" => self.is_in_comment = true,
            "text:p" => self.is_in_paragraph = true,
            "text:s" | "text:tab" => self.add_text(" "),
            "text:line-break" => self.add_text("\n"),
            _ => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        if self.is_in_paragraph && !self.is_in_comment {
            self.text += text;
        }
    }

    fn end(&mut self, name: &str) -> Result<(), String> {
        match name {
            "table:table" => {
                let name = std::mem::take(&mut self.sheet_name);
                self.sheets.push(self.collector.finish_sheet(Origin::Workbook { name }));
            }
            "table:table-row" => self.end_row()?,
            "table:table-cell" | "table:covered-table-cell" => self.end_cell()?,
            "office:annotation" => self.is_in_comment = false,
            "text:p" => {
                self.add_text("\n");
                self.is_in_paragraph = false;
            }
            _ => {}
        }
        Ok(())
    }

    fn end_cell(&mut self) -> Result<(), String> {
        let first = self.column;
        self.column = first.saturating_add(self.cell_repeats);
        if !self.text.trim().is_empty() {
            check_limit(self.column, limits::SHEET_COLUMNS, "column")?;
            check_limit(self.text.len(), limits::CELL_BYTES, "byte")
                .map_err(|why| why + " in a cell")?;
            self.cells.resize(first, String::new());
            self.cells.resize(self.column, self.text.clone());
        }
        Ok(())
    }

    /// A row that is repeated would be the same question again, so it is taken once.
    fn end_row(&mut self) -> Result<(), String> {
        let number = self.rows_above.saturating_add(1);
        self.collector.push(number, std::mem::take(&mut self.cells).iter().map(String::as_str))?;
        (self.rows_above, self.column) = (self.rows_above.saturating_add(self.row_repeats), 0);
        Ok(())
    }
}
