//! From rows whose columns have roles to questions.

use super::answers::{Answer, Numbers};
use super::choices::{self, ChoiceCells};
use super::columns::{Role, letters};
use super::heading::Heading;
use super::layout::Layout;
use super::rows::{Origin, Row, asks, has_question_mark};
use super::{header, html};
use crate::formats::pack::entry::{Entry, Reading, shuffle_choices};
use crate::model::{Question, limits, parse_span, refer_to_each_other, text};

/// Enough rows to tell how a sheet gives its answers.
const SAMPLE_ROWS: usize = 2000;

pub fn read(layout: Layout) -> Reading {
    let (origin, question_column) = (layout.origin, layout.columns.with_role(Role::Question)[0]);
    let is_repeated_header = |row: &Row| {
        Heading::of(row.cell(question_column)) == Heading::Question && header::is_header(row)
    };
    // A template's unused rows have only their number, or a time limit.
    let is_unused = |row: &Row| {
        row.filled()
            .all(|(column, _)| matches!(layout.columns.role(column), None | Some(Role::Time)))
    };
    let rows = Vec::from_iter(
        layout.body.iter().filter(|row| !is_repeated_header(row) && !is_unused(row)),
    );
    let (reader, notes) = RowReader::new(layout, &rows[..rows.len().min(SAMPLE_ROWS)]);
    let unit = if matches!(origin, Origin::Workbook { .. }) { "row" } else { "line" };
    let entry = |row: &&Row| Entry {
        place: format!("{unit} {}", row.number),
        question: reader.question(row),
    };
    let notes = if matches!(origin, Origin::Lines) { Vec::new() } else { notes };
    Reading { entries: rows.iter().map(entry).collect(), notes }
}

struct RowReader {
    question: usize,
    answer: usize,
    alternatives: Vec<usize>,
    explanation: Vec<usize>,
    time: Vec<usize>,
    choices: ChoiceCells,
    wrong: ChoiceCells,
    numbers: Numbers,
    /// A row that is wider has been shifted by a separator that lacked its quotes.
    header_width: Option<usize>,
}

impl RowReader {
    /// Settles what the roles leave open, by the `sample`, and says what it has settled.
    fn new(mut layout: Layout, sample: &[&Row]) -> (Self, Vec<String>) {
        // Where several rows, and most, are wider, a column only lacks its heading.
        let is_usual = |&width: &usize| {
            let wider = sample.iter().filter(|row| row.width() > width).count();
            wider < 2 || 2 * wider <= sample.len()
        };
        let mut reader = Self {
            question: layout.columns.with_role(Role::Question)[0],
            answer: layout.columns.answers()[0],
            alternatives: layout.columns.with_role(Role::Alternatives),
            explanation: layout.columns.with_role(Role::Explanation),
            time: layout.columns.with_role(Role::Time),
            choices: ChoiceCells::new(layout.choice_columns(), sample),
            wrong: ChoiceCells::new(layout.columns.with_role(Role::Wrong), sample),
            numbers: Numbers::Text,
            header_width: layout
                .header
                .map(Row::width)
                .filter(|&it| layout.columns.role(it).is_none())
                .filter(is_usual),
        };
        let answers = sample.iter().map(|row| reader.answer(row));
        let answers = Vec::from_iter(answers.filter(|it| it.has_choices() && !it.cell.is_empty()));
        reader.numbers = match layout.columns.role(reader.answer) {
            Some(Role::Position) => Numbers::FromOne,
            Some(Role::Index) => Numbers::FromZero,
            _ => Numbers::likeliest(
                &answers,
                !layout.is_given && layout.header.is_some_and(header::expects_places),
            ),
        };

        // "Options" that never include the answer are the wrong ones.
        let is_apart = |it: &Answer| it.find(reader.numbers).is_none() && !it.may_be_label();
        if !layout.is_given && answers.len() > 1 && answers.iter().all(is_apart) {
            layout.columns.set_all(layout.columns.with_role(Role::Choices), Role::Wrong);
            reader.choices = ChoiceCells::new(Vec::new(), sample);
            reader.wrong = ChoiceCells::new(layout.columns.with_role(Role::Wrong), sample);
        }
        let numbers_note = reader.numbers.describe(&answers, &letters(reader.answer));
        (reader, [layout.describe()].into_iter().chain(numbers_note).collect())
    }

    fn answer<'a>(&self, row: &'a Row) -> Answer<'a> {
        let written = self.choices.of(row);
        Answer { cell: row.cell(self.answer), shown: choices::plain(&written), written }
    }

    /// `In 1969, who?,Armstrong` and `Metres?,1,000` would otherwise pass as alternatives.
    fn is_split_at_comma(&self, row: &Row) -> bool {
        let [question, answer, next] =
            [self.question, self.answer, self.answer + 1].map(|it| row.cell(it));
        let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|it| it.is_ascii_digit());
        let is_thousands =
            is_digits(answer) && answer.len() <= 3 && is_digits(next) && next.len() == 3;
        let is_question = !has_question_mark(question) && asks(answer) && !next.is_empty();
        self.alternatives.contains(&(self.answer + 1)) && (is_thousands || is_question)
    }

    /// Whether a row without choices is a word and a number, under a column of choices' numbers.
    fn is_total(&self, question: &str, answer: &str) -> bool {
        let is_word = question.chars().all(|c| c.is_ascii_alphabetic() || c == ':');
        self.numbers != Numbers::Text && is_word && answer.parse::<u32>().is_ok()
    }

    fn question(&self, row: &Row) -> Result<Question, String> {
        if row.has_open_quote {
            return Err("a quote is never closed, so the rest of the file is one cell".to_owned());
        }
        if let Some(width) = self.header_width.filter(|&width| row.width() > width) {
            return Err(format!("it has more cells than the header, {} for {width}", row.width()));
        }
        if self.is_split_at_comma(row) {
            return Err("a comma seems to have split a cell; put that cell in quotes".to_owned());
        }
        let (text, answer) = (html::to_text(row.cell(self.question)), self.answer(row));
        if text.contains("{{c1::") {
            return Err("Anki's cloze notes are not read".to_owned());
        }
        let (wrong, is_in_order) = (self.wrong.of(row), answer.has_choices());
        let (mut answers, mut choices) = if answer.cell.is_empty() {
            (Vec::new(), Vec::new())
        } else if answer.has_choices() {
            let places = answer.find(self.numbers).ok_or_else(|| {
                format!(
                    "the answer '{}' is not one of the choices",
                    text::clean(answer.cell, limits::TITLE_COLUMNS)
                )
            })?;
            let right = Vec::from_iter(places.into_iter().map(|place| answer.shown[place].clone()));
            (right, [answer.shown, choices::plain(&wrong)].concat())
        } else if self.is_total(&text, answer.cell) {
            return Err("it has no choices, and looks like a total".to_owned());
        } else {
            let choices = choices::plain(&[vec![answer.cell.to_owned()], wrong].concat());
            (vec![choices[0].clone()], choices)
        };
        let Some(right) = answers.first().filter(|it| !it.is_empty()) else {
            return Err("there is no answer".to_owned());
        };
        choices.retain(|choice| !choice.is_empty());
        if !(is_in_order && refer_to_each_other(&choices)) {
            choices = shuffle_choices(&text::clean(&text, usize::MAX), right, choices);
        }
        for &column in &self.alternatives {
            let cell = html::to_text(row.cell(column));
            answers.extend(
                cell.split(['|', ';', '\n']).take(limits::ALTERNATIVES + 1).map(str::to_owned),
            );
        }
        let explanation =
            Vec::from_iter(self.explanation.iter().map(|&it| html::to_text(row.cell(it))));
        let seconds = self.time.iter().find_map(|&it| seconds(row.cell(it)));
        let question = Question::new(&text, &answers, &choices)?;
        Ok(question.with_explanation(&explanation.join(" ")).with_seconds(seconds))
    }
}

/// `20`, `20.0` or `20 s`. A very small number is more likely to be minutes, and is not taken.
fn seconds(cell: &str) -> Option<u16> {
    let seconds =
        cell.parse().ok().or_else(|| Some(parse_span(&cell.replace(' ', "")).ok()?.as_secs_f64()));
    seconds.filter(|it| *it >= 2.0).map(|it: f64| it as u16)
}
