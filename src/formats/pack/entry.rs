//! What the readers of the pack formats share.

use super::sheet::Sample;
use crate::model::{Question, limits, refer_to_each_other, text};

/// A question or why it is none, and where it starts, such as `line 3`.
pub struct Entry {
    pub place: String,
    pub question: Result<Question, String>,
}

impl Entry {
    pub fn at_line(line: usize, question: Result<Question, String>) -> Self {
        Self { place: format!("line {line}"), question }
    }
}

/// What a reader has found, and what it has to say about how it read the file.
#[derive(Default)]
pub struct Reading {
    pub entries: Vec<Entry>,
    pub notes: Vec<String>,
}

/// Why a whole file cannot be used.
#[derive(Debug, PartialEq)]
pub struct Unreadable {
    pub message: String,
    /// The start of a sheet whose columns are in doubt.
    pub sample: Option<Box<Sample>>,
}

impl From<String> for Unreadable {
    fn from(message: String) -> Self {
        Self { message, sample: None }
    }
}

pub fn check_limit(count: usize, limit: usize, noun: &str) -> Result<(), String> {
    if count > limit {
        return Err(format!("it is over the limit of {}", text::count(limit as u64, noun)));
    }
    Ok(())
}

pub fn check_count(questions: usize) -> Result<(), String> {
    check_limit(questions, limits::PACK_QUESTIONS, "question")
}

/// Finds the lines of places in a text, which must be asked for in order.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: 1 }
    }

    pub fn line_at(&mut self, offset: usize) -> usize {
        self.line += memchr::memchr_iter(b'\n', &self.text[self.offset..offset]).count();
        self.offset = offset;
        self.line
    }

    /// `part` must be a slice of the text.
    pub fn line_of(&mut self, part: &str) -> usize {
        self.line_at(part.as_ptr().addr() - self.text.as_ptr().addr())
    }
}

/// The answer among the wrong choices, in an order that is the same each time but tells nothing.
pub fn shuffle_choices(question: &str, answer: &str, mut choices: Vec<String>) -> Vec<String> {
    choices.push(answer.to_owned());
    choices.sort();
    choices.dedup();
    if choices == ["False", "True"] {
        choices.reverse();
    } else {
        fastrand::Rng::with_seed(crc32fast::hash(question.as_bytes()).into()).shuffle(&mut choices);
        // "None of the above" comes last.
        choices.sort_by_cached_key(|it| refer_to_each_other(std::slice::from_ref(it)));
    }
    choices
}
