//! Which choice an answer means: the one with its text, or the one with its letter or number.

use super::choices::without_label;
use super::heading::{self, Label};
use super::html;

/// What a number in the answer's column stands for, throughout one sheet.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    Text,
    FromOne,
    FromZero,
}

/// One row's answer cell, beside its choices as they are written and as they are shown.
pub struct Answer<'a> {
    pub cell: &'a str,
    pub written: Vec<String>,
    pub shown: Vec<String>,
}

impl Answer<'_> {
    pub fn has_choices(&self) -> bool {
        self.shown.iter().any(|choice| !choice.is_empty())
    }

    /// The places of the right choices.
    pub fn find(&self, numbers: Numbers) -> Option<Vec<usize>> {
        let by_text = || self.by_text().map(|place| vec![place]);
        match numbers {
            Numbers::Text => by_text().or_else(|| self.by_label(numbers)),
            _ => self.by_label(numbers).or_else(by_text),
        }
    }

    pub fn by_text(&self) -> Option<usize> {
        let text = html::to_text(self.cell);
        let lower = text.to_lowercase();
        let is_loosely_same = |(place, choice): (usize, &String)| {
            choice.to_lowercase() == lower || without_label(&text, place) == Some(choice)
        };
        let exact = self.written.iter().position(|choice| choice == self.cell);
        exact
            .or_else(|| self.shown.iter().position(|choice| *choice == text))
            .or_else(|| self.shown.iter().enumerate().position(is_loosely_same))
            .filter(|&place| !self.written[place].is_empty())
    }

    /// A letter is always a label, and a number only if `numbers` says so.
    pub fn by_label(&self, numbers: Numbers) -> Option<Vec<usize>> {
        let place = |label| {
            let place = match (label, numbers) {
                (Label::Letter(index), _) | (Label::Digit(index), Numbers::FromZero) => index,
                (Label::Digit(number), Numbers::FromOne) => number.checked_sub(1)?,
                (Label::Digit(_), Numbers::Text) => return None,
            };
            self.shown.get(usize::from(place)).filter(|it| !it.is_empty()).map(|_| place.into())
        };
        heading::labels(self.cell)?.into_iter().map(place).collect()
    }

    /// Whether it may stand for a choice in a way that is not understood, unlike a text of its own.
    pub fn may_be_label(&self) -> bool {
        let is_numeric = |text: &str| text.parse::<f64>().is_ok();
        let is_unlike_choices = |is_like: &dyn Fn(&str) -> bool| {
            is_like(self.cell) && !self.shown.iter().any(|choice| is_like(choice))
        };
        self.is_number()
            || is_unlike_choices(&is_numeric)
            || is_unlike_choices(&|text| text.chars().count() == 1)
    }

    fn is_number(&self) -> bool {
        matches!(heading::labels(self.cell).as_deref(), Some([Label::Digit(_), ..]))
    }
}

impl Numbers {
    /// Whichever fits the most answers. `expects_places` settles a tie between text and places.
    pub fn likeliest(answers: &[Answer], expects_places: bool) -> Self {
        let fitting = |&numbers: &Self| {
            let fits = |answer: &&Answer| match numbers {
                Self::Text => answer.by_text().is_some(),
                _ => answer.by_label(numbers).is_some(),
            };
            answers.iter().filter(fits).count()
        };
        let last_wins = match expects_places {
            true => [Self::Text, Self::FromZero, Self::FromOne],
            false => [Self::FromZero, Self::FromOne, Self::Text],
        };
        last_wins.into_iter().max_by_key(fitting).unwrap_or(Self::Text)
    }

    /// Says what numbers were taken for, if any of the answers could be a choice's number.
    pub fn describe(self, answers: &[Answer], column: &str) -> Option<String> {
        let could_be_place = |answer: &Answer| {
            answer.is_number()
                && [Self::FromOne, Self::FromZero].iter().any(|&it| answer.by_label(it).is_some())
        };
        let (taken, other_role, other_start) = match self {
            Self::Text => ("the choice's text", "position", 1),
            Self::FromOne => ("the choice's position, from 1", "index", 0),
            Self::FromZero => ("the choice's position, from 0", "position", 1),
        };
        answers.iter().any(could_be_place).then(|| {
            format!(
                "took a number in column {column} for {taken}; \
                 {other_role}={column} in --columns would count from {other_start}"
            )
        })
    }
}
