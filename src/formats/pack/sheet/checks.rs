//! Checking a reading against itself, for the signs that its columns are the wrong ones.

use std::collections::HashSet;

use super::columns::{Role, letters, ranges};
use super::heading::{self, Heading, Label};
use super::layout::Layout;
use super::questions;
use super::rows::{self, Row};
use crate::model::Question;

/// Enough rows to judge a reading by.
pub const SAMPLE_ROWS: usize = 200;

/// What a layout makes of a sheet's first rows.
pub struct Trial {
    pub questions: Vec<Question>,
    /// The first sign that it is wrong.
    pub sign: Option<String>,
}

impl Trial {
    pub fn of(layout: &Layout) -> Self {
        let layout =
            Layout { body: &layout.body[..layout.body.len().min(SAMPLE_ROWS)], ..layout.clone() };
        let entries = questions::read(layout.clone()).entries;
        let questions = Vec::from_iter(entries.into_iter().filter_map(|it| it.question.ok()));
        let answer = layout.columns.answers()[0];
        let rows = Rows(layout.body.iter().filter(|row| !row.cell(answer).is_empty()).collect());
        let sign = match 2 * questions.len() < rows.0.len() {
            true => {
                Some(format!("in most rows, column {} gives no usable answer", letters(answer)))
            }
            false => in_questions(&questions, rows.0.iter().any(|it| it.filled().count() > 2))
                .or_else(|| in_columns(&layout, &rows, &questions)),
        };
        Self { questions, sign }
    }
}

/// Years and formulas are questions too, where there is no other column that could hold those.
fn in_questions(questions: &[Question], has_more_columns: bool) -> Option<String> {
    let most = |has: &dyn Fn(&Question) -> bool| {
        is_nearly_all(questions.iter().filter(|it| has(it)).count(), questions.len())
    };
    let is_letter =
        |it: &String| matches!(heading::labels(it).as_deref(), Some([Label::Letter(..5)]));
    // "Is it a) red or b) blue?" has its choices in its text.
    let lacks_choices = |it: &Question| {
        it.choices().is_empty()
            && !["b)", "b."].iter().any(|end| it.text().to_lowercase().contains(end))
    };
    let has_letter = |it: &Question| {
        it.answers().iter().any(is_letter) && it.answers().iter().all(|it| it.chars().count() < 3)
    };
    let is_marked = |choice: &String| {
        let mark = choice.strip_suffix([')', ']']).and_then(|it| it.rsplit_once(['(', '[']));
        let is_word =
            mark.is_some_and(|it| matches!(Heading::of(it.1), Heading::Correct | Heading::Wrong));
        is_word || choice.len() > 2 && choice.trim_matches(['*', '✓', '✔', '✅']) != choice
    };
    let signs = [
        (
            most(&|it| is_code(it.text()) && (has_more_columns || it.text().ends_with(['.', ')']))),
            "the questions look like codes",
        ),
        (
            questions.len() > 2 && most(&|it| lacks_choices(it) && has_letter(it)),
            "the answers are single letters, and there are no choices",
        ),
        (
            most(&|it| it.choices().len() > 1 && it.answers().len() >= it.choices().len()),
            "every choice is right",
        ),
        (
            most(&|it| it.choices().iter().chain(&it.answers()[1..]).any(is_marked)),
            "the choices have marks that tell which is right",
        ),
    ];
    signs.into_iter().find(|it| it.0).map(|it| it.1.to_owned())
}

fn in_columns(layout: &Layout, rows: &Rows, questions: &[Question]) -> Option<String> {
    let with = |role| layout.columns.with_role(role);
    let (alternatives, choices) =
        (with(Role::Alternatives), [with(Role::Choices), with(Role::Wrong)].concat());
    let is_unnamed = |&column: &usize| {
        layout.header.is_none_or(|it| Heading::of(it.cell(column)) == Heading::Unknown)
    };
    let unused = (0..rows::width(layout.body))
        .filter(|&it| layout.columns.role(it).is_none() && rows.is_full(it));
    let unused = Vec::from_iter(unused.filter(is_unnamed).filter(|&it| {
        !rows.is_category(it) && (it > with(Role::Question)[0] || !rows.has_codes(it))
    }));
    let has_choices = questions.iter().any(|it| !it.choices().is_empty());
    let answers = Vec::from_iter(
        alternatives.iter().copied().filter(is_unnamed).filter(|&it| rows.is_full(it)),
    );
    let is_beside_choices =
        |&&it: &&usize| choices.len() > 1 && choices[0] < it && it < choices[choices.len() - 1];
    let has_numbers = |&it: &usize| rows.cells(it).all(|cell| cell.parse::<f64>().is_ok());
    let is_odd = |&&it: &&usize| {
        let others = || choices.iter().filter(move |&&other| other != it);
        let length = |&column: &usize| rows.cells(column).map(str::len).sum::<usize>();
        let is_time = rows.is_category(it) && has_numbers(&it) && !others().all(has_numbers);
        let is_remark =
            rows.has_sentences(it) && others().all(|other| 2 * length(other) < length(&it));
        match layout.header.map_or(Heading::Unknown, |header| Heading::of(header.cell(it))) {
            Heading::Time | Heading::Explanation => true,
            Heading::Unknown
                if layout.columns.role(it) == Some(Role::Wrong) && rows.is_category(it) =>
            {
                true
            }
            Heading::Unknown => choices.len() > 2 && (is_time || is_remark),
            _ => false,
        }
    };
    let answer = layout.columns.answers()[0];
    let could_be_choices =
        unused.iter().filter(|&&it| !rows.has_sentences(it) || layout.header.is_none());
    let could_be_choices = could_be_choices.filter(|&&it| rows.is_like_answers(it, answer));
    if could_be_choices.count() > 1 && !has_choices {
        Some(format!("columns {} may be the choices", ranges(&unused)))
    } else if let Some(&column) = unused
        .iter()
        .find(|it| is_beside_choices(it) || rows.asks(**it) && !rows.asks(with(Role::Question)[0]))
    {
        Some(format!("column {} is never used", letters(column)))
    } else if answers.len() > 1 {
        Some(format!(
            "columns {} may be right answers, or choices",
            ranges(&[layout.columns.answers(), answers].concat())
        ))
    } else {
        let odd = answers
            .iter()
            .find(|&&it| rows.is_category(it) || rows.has_sentences(it))
            .or(choices.iter().find(is_odd));
        odd.map(|&column| format!("column {} does not look like answers", letters(column)))
    }
}

pub fn is_nearly_all(count: usize, all: usize) -> bool {
    count > 0 && 5 * count >= 4 * all
}

/// Such as `12`, `GR01` or `B.`, but not `7x8`.
fn is_code(text: &str) -> bool {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "#_-.)".contains(c));
    let after_letters = text.trim_start_matches(|c: char| !c.is_ascii_digit());
    let is_sum = text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(['x', '-']);
    let is_numbered = !after_letters.is_empty()
        && text.trim_end_matches(['.', ')']).ends_with(|c: char| c.is_ascii_digit());
    is_plain && (is_numbered && !is_sum || text.len() == 2 && text.ends_with(['.', ')']))
}

/// Rows to judge columns by.
pub struct Rows<'a>(pub Vec<&'a Row>);

impl Rows<'_> {
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.0.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    pub fn asks(&self, column: usize) -> bool {
        2 * self.cells(column).filter(|it| rows::has_question_mark(it)).count()
            >= self.0.len().max(1)
    }

    pub fn has_codes(&self, column: usize) -> bool {
        is_nearly_all(self.cells(column).filter(|it| is_code(it)).count(), self.0.len())
    }

    /// Pages and lessons are no choices beside answers in words.
    pub fn is_like_answers(&self, column: usize, answer: usize) -> bool {
        let has_values =
            |it| self.has_codes(it) || self.cells(it).all(|cell| heading::labels(cell).is_some());
        !self.has_codes(column) || has_values(answer)
    }

    fn is_full(&self, column: usize) -> bool {
        is_nearly_all(self.cells(column).count(), self.0.len())
    }

    /// A column that is always filled with the same few words, or with points.
    pub fn is_category(&self, column: usize) -> bool {
        let (count, different) =
            (self.cells(column).count(), HashSet::<_>::from_iter(self.cells(column)).len());
        let are_points = different < count && self.cells(column).all(|it| it.parse::<u8>().is_ok());
        count > 1 && self.is_full(column) && (are_points || 2 * different <= count)
    }

    pub fn has_sentences(&self, column: usize) -> bool {
        let sentences =
            self.cells(column).filter(|it| it.split(' ').count() > 5 && !it.contains(['|', ';']));
        2 * sentences.count() > self.0.len()
    }
}
