//! Rows from text: CSV and its kin, `question*answer` lines, and Anki's export.

use super::columns::{Columns, Role};
use super::header;
use super::rows::{Origin, RowCollector, Sheet};
use crate::formats::pack::entry::{LineCounter, check_limit};
use crate::model::limits;

/// Of the separators that fit equally well, the last wins.
const SEPARATORS: &[u8] = b"|,;*`\t";
/// The separator is detected from this many bytes at the start.
const SAMPLE_BYTES: usize = 64 << 10;
/// How documents start that have separators all over, and no rows.
const MARKUP: [&str; 6] = ["<?xml", "<!DOCTYPE", "<!doctype", "<html", "{\\rtf", "%PDF"];

pub fn read(text: &str) -> Result<Sheet, String> {
    let mut collector = RowCollector::default();
    if text.starts_with("#separator:") || text.starts_with("#html:") {
        return read_anki(text, collector);
    }
    if is_other_format(text) {
        return Ok(collector.finish_sheet(Origin::Csv));
    }
    let separator = likeliest_separator(text);
    split(text, separator, &mut collector)?;
    Ok(collector.finish_sheet(if b"*`".contains(&separator) { Origin::Lines } else { Origin::Csv }))
}

fn is_other_format(text: &str) -> bool {
    let is_moodle_gift = |line: &str| {
        line.starts_with("::") && line[2..].contains("::")
            || line.contains(" {=") && line.contains(" ~")
    };
    MARKUP.iter().any(|start| text.trim_start().starts_with(start))
        || text.lines().take(20).any(is_moodle_gift)
}

fn likeliest_separator(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let fit = |&separator: &u8| {
        let mut collector = RowCollector::default();
        // A separator that leads past a limit is judged by the rows up to there.
        let is_past_limit = split(sample, separator, &mut collector).is_err();
        let rows = collector.finish_sheet(Origin::Csv).rows;
        let pairs = || rows.iter().filter(|row| row.is_pair());
        let score = pairs().count() + pairs().filter(|row| row.asks()).count();
        (header::find(&rows).is_some(), score, is_past_limit)
    };
    SEPARATORS.iter().copied().max_by_key(fit).unwrap_or(b',')
}

fn split(text: &str, separator: u8, collector: &mut RowCollector) -> Result<(), String> {
    check_limit(
        memchr::memchr_iter(separator, text.as_bytes()).count(),
        limits::SHEET_CELLS,
        "cell",
    )?;
    match separator {
        b'*' | b'`' => split_lines(text, separator.into(), collector),
        _ => split_quoted(
            &without_spaces_before_quotes(text, separator.into()),
            separator,
            collector,
        ),
    }
}

/// A question may hold the separator itself, as `2*3?*6` does, or code between backticks.
fn split_lines(text: &str, separator: char, collector: &mut RowCollector) -> Result<(), String> {
    for (number, line) in (1..).zip(text.lines()) {
        let after_mark = line.find(&format!("?{separator}")).map(|mark| mark + 1);
        let opens_code = |&at: &usize| separator == '`' && (at == 0 || line[..at].ends_with(' '));
        let end = after_mark.or(line.find(separator).filter(|at| !opens_code(at)));
        let (question, answers) = line.split_at(end.unwrap_or(line.len()));
        collector.push(number, [question].into_iter().chain(answers.split(separator).skip(1)))?;
    }
    Ok(())
}

/// People who write CSV by hand put a space after the comma, which would hide a cell's opening quote.
fn without_spaces_before_quotes(text: &str, separator: char) -> String {
    let (mut kept, mut is_quoted, mut has_just_closed) =
        (String::with_capacity(text.len()), false, false);
    for piece in text.split_inclusive('"') {
        let before = piece.strip_suffix('"').unwrap_or(piece).trim_end_matches(' ');
        let starts_cell =
            before.ends_with([separator, '\n']) || kept.is_empty() && before.is_empty();
        let opens = !is_quoted && piece.ends_with('"') && starts_cell;
        kept.extend(if opens { [before, "\""] } else { [piece, ""] });
        // Two quotes in a row stand for one, and the cell goes on.
        (is_quoted, has_just_closed) = (opens || has_just_closed && piece == "\"", is_quoted);
    }
    kept
}

fn split_quoted(text: &str, separator: u8, collector: &mut RowCollector) -> Result<(), String> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut counter, mut record) = (LineCounter::new(text), csv::StringRecord::new());
    while reader.read_record(&mut record).map_err(|error| error.to_string())? {
        // A record's position is before the empty lines that lead up to it.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let empty_lines = text.as_bytes()[start..].iter().take_while(|&&it| it == b'\n').count();
        if empty_lines > 0 {
            collector.note_gap();
        }
        let is_last = reader.position().byte() as usize == text.len();
        let is_open = is_last
            && text[start..].matches('"').count() % 2 == 1
            && record.iter().next_back().is_some_and(|last| last.trim_end().contains('\n'));
        if let Some(row) = collector.push(counter.line_at(start + empty_lines), &record)? {
            row.has_open_quote = is_open;
        }
    }
    Ok(())
}

/// Lines such as `#separator:tab` and `#deck column:1` come first. A note's first two fields are
/// the question and the answer.
fn read_anki(text: &str, mut collector: RowCollector) -> Result<Sheet, String> {
    let settings =
        Vec::from_iter(text.lines().map_while(|it| it.strip_prefix('#')?.split_once(':')));
    let (mut separator, mut others) = (b'\t', Vec::new());
    for &(key, value) in &settings {
        match (key, value.to_lowercase().as_str()) {
            ("separator", "comma" | ",") => separator = b',',
            ("separator", "semicolon" | ";") => separator = b';',
            ("separator", "pipe" | "|") => separator = b'|',
            ("separator", "colon" | ":") => separator = b':',
            (_, number) if key.ends_with(" column") => others.extend(number.parse::<usize>()),
            _ => {}
        }
    }
    let mut columns = Columns::default();
    let fields = (0..limits::SHEET_COLUMNS).filter(|column| !others.contains(&(column + 1)));
    for (column, role) in fields.zip([Role::Question, Role::Answer]) {
        columns.set(column, role);
    }
    split(text, separator, &mut collector)?;
    let mut sheet = collector.finish_sheet(Origin::Anki(columns));
    sheet.rows.retain(|row| row.number > settings.len());
    Ok(sheet)
}
