//! The readings that a sheet's cells allow, whatever its headings say.

use super::checks::{Rows, SAMPLE_ROWS, is_nearly_all};
use super::choices::ChoiceCells;
use super::columns::{Columns, Role, letters};
use super::heading::{self, Label};
use super::rows::{self, Row};
use crate::model::limits;

pub struct Candidate {
    pub columns: Columns,
    /// Why the cells do not prove it.
    pub doubt: Option<String>,
}

/// The likeliest first. The last are those that any sheet allows.
pub fn of(body: &[Row]) -> Vec<Candidate> {
    let rows = Rows(body.iter().filter(|row| row.is_pair()).take(SAMPLE_ROWS).collect());
    let used = Vec::from_iter((0..rows::width(body)).filter(|&it| rows.cells(it).next().is_some()));
    let is_prefix =
        |&&it: &&usize| rows.has_codes(it) || rows.is_category(it) && !rows.has_sentences(it);
    let skipped = used.iter().take(used.len().saturating_sub(2)).take_while(is_prefix).count();
    let start = used.iter().position(|&it| rows.asks(it)).unwrap_or(skipped);
    let [question, ref rest @ ..] = used[start..] else { return Vec::new() };
    let Some(&first) = rest.first() else { return Vec::new() };

    // The answer comes after its choices, perhaps with other columns between or after, or else before them.
    let mut pairs = Vec::new();
    for at in (1..rest.len().min(2 * limits::CHOICES)).rev() {
        pairs.extend(
            (1..=at.min(limits::CHOICES))
                .rev()
                .map(|count| (rest[at], &rest[..count], count == at)),
        );
    }
    let most = rest.len().min(limits::CHOICES + 1);
    pairs.extend((2..=most).rev().map(|end| (first, &rest[1..end], end == rest.len())));
    let among_choices = pairs.into_iter().filter_map(|(answer, choices, is_whole)| {
        let doubt = match pointer(&rows, answer, choices)? {
            Pointer::Digits => {
                Some(format!("column {} may give the right choice's number", letters(answer)))
            }
            Pointer::LettersOrText => {
                (!is_whole).then(|| "it is not clear where the choices end".to_owned())
            }
        };
        Some(Candidate { columns: Columns::new(question, answer, choices, Role::Choices), doubt })
    });
    let mut wrong = Vec::from_iter(
        rest[1..]
            .iter()
            .copied()
            .filter(|&it| rows.has_sentences(first) || !rows.has_sentences(it)),
    );
    wrong.retain(|&it| rows.is_like_answers(it, first));
    let later = Vec::from_iter(first + 1..rows::width(body));
    let plain = [(&later[..], Role::Alternatives), (&wrong, Role::Wrong), (&[], Role::Wrong)];
    let plain = plain.map(|(others, role)| Candidate {
        columns: Columns::new(question, first, others, role),
        doubt: None,
    });
    among_choices.chain(plain).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Pointer {
    LettersOrText,
    Digits,
}

/// How nearly all of a column's cells point to a choice, if they do.
fn pointer(rows: &Rows, answer: usize, choices: &[usize]) -> Option<Pointer> {
    let cells = ChoiceCells::new(choices.to_vec(), &rows.0);
    // Some of a sheet's questions may be typed.
    let has_choices = |row: &Row| choices.iter().any(|&it| !row.cell(it).is_empty());
    let answered = Vec::from_iter(
        rows.0.iter().filter(|row| !row.cell(answer).is_empty() && has_choices(row)),
    );
    let points = |row: &Row, by_digit: bool| {
        let (choices, cell) = (cells.of(row), row.cell(answer));
        let count = choices.iter().filter(|it| !it.is_empty()).count();
        count > 1
            && match heading::labels(cell).map(|it| it[0]) {
                Some(Label::Digit(digit)) if by_digit => usize::from(digit) <= count,
                Some(Label::Letter(index)) if !by_digit && usize::from(index) < count => true,
                _ => !by_digit && choices.iter().any(|it| it == cell),
            }
    };
    let holds = |by_digit| {
        is_nearly_all(answered.iter().filter(|row| points(row, by_digit)).count(), answered.len())
    };
    let kinds = [Pointer::LettersOrText, Pointer::Digits];
    kinds.into_iter().find(|&it| 3 * answered.len() >= rows.0.len() && holds(it == Pointer::Digits))
}
