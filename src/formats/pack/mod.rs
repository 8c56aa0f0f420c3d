//! Question packs, recognised by their content, and a bot's knowledge.

mod entry;
mod opentdb;
mod sheet;
#[cfg(test)]
mod tests;
mod triviaqa;

use std::io::Read;

use entry::Entry;

use super::lines;
use crate::model::{Question, limits, text};
use crate::quiz::Knowledge;

const QUESTIONS: &str = include_str!("../../../assets/quiz/questions.txt");
const KNOWLEDGE: &str = include_str!("../../../assets/quiz/knowledge.txt");
const FORMATS: &str = "a pack is CSV or TSV (question, answer, alternatives), question*answer lines, \
    Open Trivia DB JSON, or OpenTriviaQA text";

/// What could be used, and a warning for each entry that could not.
pub type Parsed<T> = Result<(T, Vec<String>), String>;

pub fn built_in() -> Vec<Question> {
    parse(QUESTIONS).expect("the tests read the built-in pack").0
}

pub fn built_in_knowledge() -> Knowledge {
    Knowledge::Entries(KNOWLEDGE.lines().map(str::to_owned).collect())
}

pub fn read(file: impl Read) -> Parsed<Vec<Question>> {
    parse(&read_text(file)?)
}

/// Reads a bot's knowledge, which is a pack or else a list with one answer on each line.
pub fn read_knowledge(file: impl Read) -> Parsed<Knowledge> {
    let text = read_text(file)?;
    // "Washington, D.C." would make a row of a spreadsheet too.
    let is_worded = |question: &&Question| {
        question.text().contains('?') || question.text().split(' ').count() > 3
    };
    match parse(&text) {
        Ok((pack, warnings))
            if 2 * pack.iter().filter(is_worded).count() > pack.len()
                && pack.len() >= warnings.len() =>
        {
            return Ok((Knowledge::Pack(pack.into()), warnings));
        }
        Err(problem) if opentdb::recognizes(&text) || triviaqa::recognizes(&text) => {
            return Err(problem);
        }
        _ => {}
    }
    let (mut entries, mut warnings) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        match text::within(line, limits::ANSWER_COLUMNS, "an answer") {
            Ok(entry) => entries.extend(Some(entry).filter(|entry| !entry.is_empty())),
            Err(problem) => warnings.push(format!("line {number}: {problem}")),
        }
    }
    match entries.is_empty() {
        true => Err("it has no answers; write one a line, or give a question pack".to_owned()),
        false => Ok((Knowledge::Entries(entries), warnings)),
    }
}

fn read_text(file: impl Read) -> Result<String, String> {
    let mut bytes = Vec::new();
    if file
        .take(limits::PACK_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| error.to_string())? as u64
        > limits::PACK_BYTES
    {
        return Err(format!("it is over the limit of {} MiB", limits::PACK_BYTES >> 20));
    }
    lines::decode_all(&bytes).ok_or(format!("it is not text; {FORMATS}"))
}

fn parse(text: &str) -> Parsed<Vec<Question>> {
    let entries = if opentdb::recognizes(text) {
        opentdb::read(text).map_err(|problem| format!("{problem}; {FORMATS}"))?
    } else if triviaqa::recognizes(text) {
        triviaqa::read(text)
    } else {
        sheet::read(text)
    };
    let line_ends = Vec::from_iter(memchr::memchr_iter(b'\n', text.as_bytes()));
    let (mut questions, mut warnings) = (Vec::new(), Vec::new());
    for Entry { offset, question } in entries {
        let line = 1 + line_ends.partition_point(|&end| end < offset);
        match question {
            Ok(question) => questions.push(question),
            Err(problem) => warnings.push(format!("line {line}: {problem}")),
        }
    }
    match warnings.first() {
        _ if !questions.is_empty() => Ok((questions, warnings)),
        Some(first) => Err(format!("it has no usable question ({first}); {FORMATS}")),
        None => Err(format!("it has no questions; {FORMATS}")),
    }
}
