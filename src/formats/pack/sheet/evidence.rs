//! The roles of the columns of a sheet with no header, as far as its cells make them clear.

use std::collections::HashSet;

use super::choices::ChoiceCells;
use super::columns::{Columns, Doubt, Role, letters, ranges};
use super::heading::{self, Label};
use super::rows::{self, Row};
use crate::model::limits;

/// Enough rows to judge a sheet by.
const SAMPLE_ROWS: usize = 1000;

/// Without evidence for anything else, the columns are question, answer and alternatives.
pub fn roles(body: &[Row]) -> Result<Columns, Doubt> {
    let sample = Sample(body.iter().filter(|row| row.is_pair()).take(SAMPLE_ROWS).collect());
    let used =
        Vec::from_iter((0..rows::width(body)).filter(|&it| sample.cells(it).next().is_some()));
    let (question, rest) = match sample.skip_to_question(&used) {
        [question, rest @ ..] => (*question, rest),
        [] => (0, &[][..]),
    };
    let with = |answer: usize, others: Role| {
        let mut columns = Columns::default();
        columns.set(question, Role::Question);
        columns.set_all(rest.iter().copied(), others);
        columns.set(answer, Role::Answer);
        columns
    };
    let (&[first, ..], &[.., last]) = (rest, rest) else {
        let reason =
            format!("the questions are in column {}, with nothing after them", letters(question));
        return Err(Doubt {
            reason,
            guess: with(if question == 0 { 1 } else { question - 1 }, Role::Wrong),
        });
    };

    // The answer comes after its choices, perhaps with more columns after it, or else before them.
    let after = (1..rest.len().min(limits::CHOICES + 1)).rev().map(|at| (rest[at], &rest[..at]));
    for (answer, choices) in after.chain([(first, &rest[1..])]) {
        let mut columns = Columns::default();
        columns.set(question, Role::Question);
        columns.set_all(choices.iter().copied(), Role::Choices);
        columns.set(answer, Role::Answer);
        let labels = sample.labels(answer, choices);
        if sample.repeats_a_choice(answer, choices) || labels == Some(LabelKind::Letters) {
            return Ok(columns);
        }
        if labels == Some(LabelKind::Digits) {
            let reason = format!("column {} may give the right choice's number", letters(answer));
            return Err(Doubt { reason, guess: columns });
        }
    }
    if sample.has_choices(rest) {
        let reason = format!("columns {} may be right answers, or choices", ranges(rest));
        return Err(Doubt { reason, guess: with(first, Role::Wrong) });
    }
    let mut columns = with(first, Role::Alternatives);
    if let Some(&category) = rest[1..].iter().find(|&&it| sample.is_category(it)) {
        columns.remove(category);
        let reason = format!("column {} does not look like answers", letters(category));
        return Err(Doubt { reason, guess: columns });
    }
    columns.set_all(last + 1..rows::width(body), Role::Alternatives);
    Ok(columns)
}

#[derive(PartialEq)]
enum LabelKind {
    Letters,
    Digits,
}

struct Sample<'a>(Vec<&'a Row>);

impl Sample<'_> {
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.0.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    /// Whether this many of the rows are four fifths of them or more.
    fn is_nearly_all(&self, count: usize) -> bool {
        count > 0 && 5 * count >= 4 * self.0.len()
    }

    /// Passes over a column that counts the rows, and over others that never ask if a later one does.
    fn skip_to_question<'b>(&self, used: &'b [usize]) -> &'b [usize] {
        let asking =
            |column| self.cells(column).filter(|cell| rows::has_question_mark(cell)).count();
        match used.iter().position(|&column| asking(column) > 0) {
            Some(at) if 2 * asking(used[at]) >= self.0.len() => &used[at..],
            _ if used.len() > 2 && self.counts_rows(used[0]) => &used[1..],
            _ => used,
        }
    }

    /// The count may start again with each round, and have gaps.
    fn counts_rows(&self, column: usize) -> bool {
        let number = |cell: &str| {
            cell.trim_start_matches(['Q', '#']).trim_end_matches(['.', ')']).parse::<u32>().ok()
        };
        let numbers = Vec::from_iter(self.cells(column).filter_map(number));
        let steps = numbers
            .windows(2)
            .filter(|pair| pair[1].checked_sub(pair[0]) == Some(1) || pair[1] == 1);
        numbers.len() == self.0.len() && 2 * steps.count() >= numbers.len()
    }

    fn repeats_a_choice(&self, answer: usize, choices: &[usize]) -> bool {
        let cells = ChoiceCells::new(choices.to_vec(), &self.0);
        let repeats = |row: &&&Row| {
            let choices = cells.of(row);
            choices.len() > 1 && choices.iter().any(|it| !it.is_empty() && it == row.cell(answer))
        };
        self.is_nearly_all(self.0.iter().filter(repeats).count())
    }

    /// What a column holds, if that could be the labels of the choices.
    fn labels(&self, answer: usize, choices: &[usize]) -> Option<LabelKind> {
        let cells = ChoiceCells::new(choices.to_vec(), &self.0);
        let kind = |row: &&Row| {
            let count = cells.of(row).iter().filter(|it| !it.is_empty()).count();
            match heading::labels(row.cell(answer)).filter(|_| count > 1)?[0] {
                Label::Letter(index) => (usize::from(index) < count).then_some(LabelKind::Letters),
                Label::Digit(digit) => (usize::from(digit) <= count).then_some(LabelKind::Digits),
            }
        };
        [LabelKind::Letters, LabelKind::Digits].into_iter().find(|wanted| {
            let count = self.0.iter().filter_map(kind).filter(|it| it == wanted).count();
            count > 1 && self.is_nearly_all(count)
        })
    }

    /// Alternatives come in any number. Choices are three or more in most rows.
    fn has_choices(&self, columns: &[usize]) -> bool {
        let is_full =
            |row: &&&Row| columns.iter().filter(|&&it| !row.cell(it).is_empty()).count() >= 3;
        let full = self.0.iter().filter(is_full).count();
        full > 1 && self.is_nearly_all(full)
    }

    /// A column that is always filled with the same few words, with points, or with sentences.
    fn is_category(&self, column: usize) -> bool {
        let (count, different) =
            (self.cells(column).count(), HashSet::<_>::from_iter(self.cells(column)).len());
        let sentences = self
            .cells(column)
            .filter(|it| it.split(' ').count() > 5 && !it.contains(['|', ';']))
            .count();
        let are_points = different < count && self.cells(column).all(|it| it.parse::<u8>().is_ok());
        count > 1
            && self.is_nearly_all(count)
            && (are_points || 2 * different <= count || 2 * sentences > count)
    }
}
