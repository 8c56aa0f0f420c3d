//! Question packs, recognised by their content, and a bot's knowledge.

mod entry;
mod opentdb;
mod sheet;
#[cfg(test)]
mod tests;
mod triviaqa;

use std::io::Read;

pub use entry::Unreadable;
use entry::{Entry, Reading, check_limit};
use sheet::Known;
pub use sheet::{Columns, Role, Sample, Trial, letters};

use super::encoding;
use crate::model::{Question, limits, text};
use crate::quiz::Knowledge;

const QUESTIONS: &str = include_str!("../../../assets/quiz/questions.txt");
const KNOWLEDGE: &str = include_str!("../../../assets/quiz/knowledge.txt");
const FORMATS: &str = "a pack is a sheet (CSV, TSV, .xlsx or .ods), question*answer or \
    question`answer lines, Anki's text export, Open Trivia DB JSON, or OpenTriviaQA text";
/// Further unusable entries are only counted.
const LISTED_PROBLEMS: usize = 20;
const NONE_KNOWN: Known = Known::Picked(&|_| None);

/// What could be used, and what to tell the user about how it was read and what was left out.
pub type Parsed<T> = Result<(T, Vec<String>), Unreadable>;

pub fn built_in() -> Vec<Question> {
    read(QUESTIONS.as_bytes(), None).expect("the tests read the built-in pack").0
}

pub fn built_in_knowledge() -> Knowledge {
    Knowledge::Entries(KNOWLEDGE.lines().map(str::to_owned).collect())
}

/// `columns` overrules whatever a sheet says about its own.
pub fn read(file: impl Read, columns: Option<&Columns>) -> Parsed<Vec<Question>> {
    usable_questions(read_entries(&read_bytes(file)?, columns.map_or(NONE_KNOWN, Known::Given))?)
}

/// `recall` looks up the columns that were picked for a [`Sample::key`].
pub fn read_or_recall(
    file: impl Read,
    recall: &dyn Fn(&str) -> Option<Columns>,
) -> Parsed<Vec<Question>> {
    usable_questions(read_entries(&read_bytes(file)?, Known::Picked(recall))?)
}

/// `None` unless the file can be read as a sheet.
pub fn sample(file: impl Read) -> Option<Sample> {
    let bytes = read_bytes(file).ok()?;
    if sheet::is_workbook(&bytes) {
        return sheet::sample(sheet::from_workbook(&bytes).ok()?);
    }
    let (text, _) = decode(&bytes)
        .ok()
        .filter(|it| !opentdb::recognizes(&it.0) && !triviaqa::recognizes(&it.0))?;
    sheet::sample(vec![sheet::from_text(&text).ok()?])
}

/// Whether a note only says how the file was read.
pub fn is_description(note: &str) -> bool {
    note.starts_with("took ") || note.contains("', took ")
}

/// Reads a bot's knowledge, which is a pack or else a list with one answer on each line.
pub fn read_knowledge(file: impl Read) -> Parsed<Knowledge> {
    let bytes = read_bytes(file)?;
    let as_pack = read_entries(&bytes, NONE_KNOWN).and_then(|reading| {
        let entries = reading.entries.len();
        usable_questions(reading).map(|parsed| (parsed, entries))
    });
    let Ok((text, _)) = decode(&bytes) else {
        return as_pack.map(|((pack, notes), _)| (Knowledge::Pack(pack.into()), notes));
    };
    // "Washington, D.C." would make a row of a spreadsheet too.
    let is_worded = |it: &&Question| it.text().contains('?') || it.text().split(' ').count() > 3;
    match as_pack {
        Ok(((pack, notes), entries))
            if 2 * pack.iter().filter(is_worded).count() > pack.len()
                && 2 * pack.len() >= entries =>
        {
            Ok((Knowledge::Pack(pack.into()), notes))
        }
        Err(problem)
            if opentdb::recognizes(&text)
                || text.matches('?').count() * 8 > text.lines().count() =>
        {
            Err(problem)
        }
        _ => read_list(&text),
    }
}

fn read_list(text: &str) -> Parsed<Knowledge> {
    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        match text::within(line, limits::ANSWER_COLUMNS, "an answer") {
            Ok(entry) => entries.extend(Some(entry).filter(|entry| !entry.is_empty())),
            Err(problem) => problems.push(format!("line {number}: {problem}")),
        }
    }
    if entries.is_empty() {
        return Err("it has no answers; write one a line, or give a question pack"
            .to_owned()
            .into());
    }
    Ok((Knowledge::Entries(entries), shortened(problems)))
}

fn read_bytes(file: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    file.take(limits::PACK_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > limits::PACK_BYTES {
        return Err(format!("it is over the limit of {} MiB", limits::PACK_BYTES >> 20));
    }
    Ok(bytes)
}

/// The text, and a note if its encoding had to be guessed.
fn decode(bytes: &[u8]) -> Result<(String, Option<String>), String> {
    let bytes = &triviaqa::in_one_encoding(bytes);
    let (text, encoding) = encoding::decode(bytes).ok_or(format!("it is not text; {FORMATS}"))?;
    let line_ends = |bytes| memchr::memchr_iter(b'\n', bytes).count();
    check_limit(line_ends(text.as_bytes()), limits::PACK_LINES, "line")?;
    let note = str::from_utf8(bytes).err().filter(|_| encoding.is_ascii_compatible()).map(|error| {
        let (line, name) = (line_ends(&bytes[..error.valid_up_to()]) + 1, encoding.name());
        format!("line {line} is not UTF-8, so the file was read as {name}; if letters come out wrong, save it as UTF-8")
    });
    Ok((text, note))
}

fn read_entries(bytes: &[u8], known: Known) -> Result<Reading, Unreadable> {
    let with_formats = |problem| format!("{problem}; {FORMATS}");
    if sheet::is_workbook(bytes) {
        return sheet::read(sheet::from_workbook(bytes).map_err(with_formats)?, known);
    }
    let (text, encoding_note) = decode(bytes)?;
    let without_columns = |entries| Reading {
        entries,
        notes: Vec::from_iter(
            matches!(known, Known::Given(_))
                .then(|| "it is no sheet, so --columns is ignored".to_owned()),
        ),
    };
    let mut reading = if opentdb::recognizes(&text) {
        without_columns(opentdb::read(&text).map_err(with_formats)?)
    } else if triviaqa::recognizes(&text) {
        without_columns(triviaqa::read(&text)?)
    } else {
        sheet::read(vec![sheet::from_text(&text)?], known)?
    };
    reading.notes.extend(encoding_note);
    Ok(reading)
}

fn usable_questions(Reading { entries, mut notes }: Reading) -> Parsed<Vec<Question>> {
    let (mut questions, mut problems) = (Vec::new(), Vec::new());
    for Entry { place, question } in entries {
        match question {
            Ok(question) => {
                problems.extend(has_two_in_one(&question).then(|| {
                    format!("{place}: only the whole of '{}' is right; if either part is, write `one (or other)`", question.answer())
                }));
                questions.push(question)
            }
            Err(problem) => problems.push(format!("{place}: {problem}")),
        }
    }
    match problems.first() {
        _ if !questions.is_empty() => {
            notes.extend(shortened(problems));
            Ok((questions, notes))
        }
        Some(first) => Err(format!("it has no usable question ({first}); {FORMATS}").into()),
        None => Err(format!("it has no questions; {FORMATS}").into()),
    }
}

/// As in "Kilimanjaro or Kibo", which is not told from "Trick or treat".
fn has_two_in_one(question: &Question) -> bool {
    let is_alone = question.choices().is_empty() && question.answers().len() == 1;
    is_alone
        && [" or ", " oder ", " ou ", " или ", " / "]
            .iter()
            .any(|it| question.answer().contains(it))
}

fn shortened(mut problems: Vec<String>) -> Vec<String> {
    if let Some(more @ 2..) = problems.len().checked_sub(LISTED_PROBLEMS) {
        problems.truncate(LISTED_PROBLEMS);
        problems.push(format!("{} more were left out", text::grouped(more as u64)));
    }
    problems
}
