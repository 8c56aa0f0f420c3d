//! OpenTriviaQA's text: `#Q question`, `^ answer`, and choices after `A`, `B` and so on.

use std::borrow::Cow;

use super::entry::{Entry, LineCounter, check_count};
use crate::formats::encoding::decode_line;
use crate::model::Question;

fn question_in(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix("#Q").filter(|rest| !rest.starts_with(char::is_alphanumeric))
}

pub fn recognizes(text: &str) -> bool {
    text.lines().any(|line| question_in(line).is_some())
}

/// These files were put together from several sources, so each line is UTF-8 or Windows-1252. Any other
/// file is returned as it is.
pub fn in_one_encoding(bytes: &[u8]) -> Cow<'_, [u8]> {
    if str::from_utf8(bytes).is_ok() || !recognizes(&String::from_utf8_lossy(bytes)) {
        return bytes.into();
    }
    String::from_iter(bytes.split_inclusive(|&byte| byte == b'\n').map(decode_line))
        .into_bytes()
        .into()
}

pub fn read(text: &str) -> Result<Vec<Entry>, String> {
    check_count(text.lines().filter_map(question_in).count())?;
    let (lines, mut counter) = (Vec::from_iter(text.lines()), LineCounter::new(text));
    let entry = |block: &[&str]| {
        let start = question_in(block[0])?;
        Some(Entry::at_line(counter.line_of(block[0]), question(start, &block[1..])))
    };
    Ok(lines.chunk_by(|_, next| question_in(next).is_none()).filter_map(entry).collect())
}

/// A line with no marker carries on whatever came before it.
fn question(start: &str, lines: &[&str]) -> Result<Question, String> {
    let mut parts = vec![start.to_owned()];
    let mut markers = "^ABCDEFGHIJ".chars().peekable();
    let mut after_gap = false;
    for line in lines.iter().map(|line| line.trim()) {
        let marked = markers.peek().and_then(|&marker| {
            line.strip_prefix(marker)
                .filter(|rest| marker == '^' || !rest.starts_with(char::is_alphanumeric))
        });
        match (marked, parts.len()) {
            (Some(rest), _) => parts.extend(markers.next().map(|_| rest.to_owned())),
            (None, 2..) if after_gap && !line.is_empty() => break,
            (None, count) => parts[count - 1] += &format!(" {line}"),
        }
        after_gap = line.is_empty();
    }
    let (answer, choices) = parts[1..].split_at(parts.len().min(2) - 1);
    Question::new(&parts[0], answer, choices)
}
