//! What the readers of the pack formats share.

use crate::model::Question;

/// A question or why it is none, and where in the text it starts.
pub struct Entry {
    pub offset: usize,
    pub question: Result<Question, String>,
}

/// Where a part of `text` starts in it.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The answer among the wrong choices, in an order that is the same each time but tells nothing.
pub fn shuffle_choices(question: &str, answer: &str, mut choices: Vec<String>) -> Vec<String> {
    choices.push(answer.to_owned());
    choices.sort();
    if choices == ["False", "True"] {
        choices.reverse();
    } else {
        fastrand::Rng::with_seed(crc32fast::hash(question.as_bytes()).into()).shuffle(&mut choices);
    }
    choices
}
