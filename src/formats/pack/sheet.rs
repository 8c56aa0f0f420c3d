//! Rows of cells: a spreadsheet saved as CSV or TSV, or `question*answer` lines.

use super::entry::{Entry, offset_in, shuffle_choices};
use crate::model::Question;

/// Of the separators that fit equally well, the last wins.
const SEPARATORS: &[u8] = b"|,;*\t";
/// The separator is detected from this many bytes at the start.
const SAMPLE_BYTES: usize = 64 << 10;

const MAX_TITLE_ROWS: usize = 3;

struct Row {
    offset: usize,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    fn find(&self, heading: &str) -> Option<usize> {
        let singular = |cell: &String| cell.trim().to_lowercase().trim_end_matches('s').to_owned();
        self.cells.iter().position(|cell| singular(cell) == heading)
    }

    fn is_header(&self) -> bool {
        self.find("question").is_some_and(|column| column == 0 || self.find("answer").is_some())
    }

    fn is_pair(&self) -> bool {
        !self.cell(0).is_empty()
            && (1..self.cells.len()).any(|column| !self.cell(column).is_empty())
    }

    fn asks(&self) -> bool {
        self.cell(0).ends_with('?')
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Question,
    Answer,
    Alternatives,
    Wrong,
    /// A choice, which may be the right answer.
    Choice,
    Other,
}

impl Column {
    /// Tells what a column holds by its heading, or else by its index.
    fn of(index: usize, header: Option<&Row>) -> Self {
        let heading = header.map_or("", |header| header.cell(index)).to_lowercase();
        let question = header.and_then(|header| header.find("question")).unwrap_or(0);
        let has = |words: &str| words.split(' ').any(|word| heading.contains(word));
        match index {
            _ if index == question => Self::Question,
            _ if has("wrong incorrect") => Self::Wrong,
            _ if has("correct") => Self::Answer,
            _ if has("choice option") || matches!(heading.as_bytes(), [b'a'..=b'i']) => {
                Self::Choice
            }
            _ if has("alt also accept synonym") => Self::Alternatives,
            _ if has("answer") => Self::Answer,
            _ if has(
                "categ topic theme round difficult level point note comment source hint expla",
            ) =>
            {
                Self::Other
            }
            _ if question > 0 => Self::Other,
            1 => Self::Answer,
            _ if index == 2 || heading.is_empty() => Self::Alternatives,
            _ => Self::Other,
        }
    }
}

pub fn read(text: &str) -> Vec<Entry> {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let fit = |&separator: &u8| {
        let pairs = Vec::from_iter(rows(sample, separator).into_iter().filter(Row::is_pair));
        (
            pairs.iter().any(Row::is_header),
            pairs.len() + pairs.iter().filter(|row| row.asks()).count(),
        )
    };
    let rows = rows(text, SEPARATORS.iter().copied().max_by_key(fit).unwrap_or(b','));
    let header = rows.iter().position(Row::is_header);
    // Plain prose also has some lines with a comma, so a few such lines do not make a sheet.
    let pairs = Vec::from_iter(rows.iter().filter(|row| row.is_pair()));
    if header.is_none() && 2 * pairs.len() < rows.len() && !pairs.iter().any(|row| row.asks()) {
        return Vec::new();
    }
    let above_gap = above_only_gap(&rows, text);
    let is_title = |&(index, row): &(usize, &Row)| match header {
        Some(header) => index < header && !(row.asks() && row.is_pair()),
        None => !row.asks() && (!row.is_pair() || index < above_gap),
    };
    let entry = |(_, row): (usize, &Row)| Entry {
        offset: row.offset,
        question: question(row, header.map(|index| &rows[index])),
    };
    rows.iter()
        .enumerate()
        .skip_while(is_title)
        .filter(|(_, row)| !row.is_header())
        .map(entry)
        .collect()
}

/// How many rows are set apart at the top, by the one empty row that the file has.
fn above_only_gap(rows: &[Row], text: &str) -> usize {
    let follows_gap = |&index: &usize| {
        let line_before = text[..rows[index].offset].lines().next_back().unwrap_or_default();
        line_before.bytes().all(|byte| byte == b' ' || SEPARATORS.contains(&byte))
    };
    match Vec::from_iter((1..rows.len()).filter(follows_gap))[..] {
        [index @ ..=MAX_TITLE_ROWS] if rows[index].asks() => index,
        _ => 0,
    }
}

fn question(row: &Row, header: Option<&Row>) -> Result<Question, String> {
    if row.cells.last().is_some_and(|last| last.ends_with('\n') && last.matches('\n').count() > 1) {
        return Err("a quote is never closed, so the rest of the file is one cell".to_owned());
    }
    let cells = |wanted: Column| {
        let is_wanted = move |&index: &usize| Column::of(index, header) == wanted;
        (0..row.cells.len())
            .filter(is_wanted)
            .map(|index| row.cell(index))
            .filter(|cell| !cell.is_empty())
    };
    let text = cells(Column::Question).next().unwrap_or_default();
    let choices = Vec::from_iter(cells(Column::Choice));
    let answer = cells(Column::Answer).next().ok_or("there is no answer")?;
    let answer = match answer.to_lowercase().as_bytes() {
        &[letter @ b'a'..=b'i'] if !choices.contains(&answer) => {
            choices.get(usize::from(letter - b'a')).unwrap_or(&answer)
        }
        _ => answer,
    };
    let alternatives = cells(Column::Alternatives).flat_map(|cell| cell.split(['|', ';', '\n']));
    let answers = Vec::from_iter(
        [answer]
            .into_iter()
            .chain(cells(Column::Answer).skip(1))
            .chain(alternatives)
            .map(str::to_owned),
    );
    Question::new(
        text,
        &answers,
        &shuffle_choices(
            text,
            answer,
            cells(Column::Wrong).chain(choices).map(str::to_owned).collect(),
        ),
    )
}

/// Splits text into rows. Drops empty rows, comments, and empty or numbering columns at the left.
fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut rows =
        if separator == b'*' { starred_rows(text) } else { quoted_rows(text, separator) };
    let indent = |row: &Row| (0..row.cells.len()).find(|&column| !row.cell(column).is_empty());
    let is_comment = |row: &Row| row.cell(0).starts_with("# ") && !row.asks();
    rows.retain(|row| indent(row).is_some() && !is_comment(row));
    let is_filled =
        |row: &&Row| row.cells.iter().filter(|cell| !cell.trim().is_empty()).count() > 1;
    let margin = rows.iter().filter(is_filled).filter_map(indent).min().unwrap_or(0);
    let is_numbered = |row: &Row| {
        row.cell(margin).trim_end_matches('.').parse::<u32>().is_ok()
            && !row.cell(margin + 2).is_empty()
    };
    let has_numbers = rows.iter().filter(is_filled).all(is_numbered)
        && rows.iter().any(|row| row.cell(margin + 1).ends_with('?'));
    let margin = margin + usize::from(has_numbers);
    for row in &mut rows {
        row.cells.drain(..margin.min(row.cells.len()));
    }
    rows
}

/// A question may hold a star of its own before its question mark, as in `2*3?*6`.
fn starred_rows(text: &str) -> Vec<Row> {
    let row = |line: &str| {
        let end = line.find("?*").map(|mark| mark + 1).or(line.find('*')).unwrap_or(line.len());
        let cells = [&line[..end]].into_iter().chain(line[end..].split('*').skip(1));
        Row { offset: offset_in(text, line), cells: cells.map(str::to_owned).collect() }
    };
    text.lines().map(row).collect()
}

fn quoted_rows(text: &str, separator: u8) -> Vec<Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // A record's position is before the empty lines that lead up to it.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let offset = start + text.bytes().skip(start).take_while(|&byte| byte == b'\n').count();
        Row { offset, cells: record.iter().map(str::to_owned).collect() }
    };
    reader.into_records().map_while(Result::ok).map(row).collect()
}
