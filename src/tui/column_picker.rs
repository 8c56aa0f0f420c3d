//! Picking what each column of a sheet holds, over its first rows and the questions that they would make.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::input::{Direction, Key};
use super::theme;
use super::widgets::{key_hints, popup};
use crate::formats::pack::{Columns, Role, Sample, Trial, letters};
use crate::model::{Question, span, text};

const CELL_COLUMNS: u16 = 15;
const SHOWN_ROWS: usize = 4;
const ROLES: [(Option<Role>, &str); 10] = [
    (None, "not used"),
    (Some(Role::Question), "question"),
    (Some(Role::Answer), "right answer"),
    (Some(Role::Choices), "choice"),
    (Some(Role::Wrong), "wrong choice"),
    (Some(Role::Alternatives), "also right"),
    (Some(Role::Explanation), "explanation"),
    (Some(Role::Time), "seconds"),
    (Some(Role::Position), "right no. 1…"),
    (Some(Role::Index), "right no. 0…"),
];
const KEYS: [(&str, &str); 5] = [
    ("←→", "column"),
    ("↑↓", "role"),
    ("Enter", "confirm"),
    ("h", "header or not"),
    ("Esc", "cancel"),
];

pub struct ColumnPicker {
    sample: Sample,
    columns: Columns,
    cursor: usize,
    trial: Result<Trial, String>,
}

impl ColumnPicker {
    pub fn new(sample: Sample) -> Self {
        let columns = sample.suggestion.clone().unwrap_or_default();
        Self { trial: sample.try_out(&columns), sample, columns, cursor: 0 }
    }

    pub fn sample(&self) -> &Sample {
        &self.sample
    }

    /// Returns the columns once they are confirmed.
    pub fn handle_key(&mut self, key: Key) -> Option<Columns> {
        let role = self.role_index(self.cursor);
        match key {
            Key::Enter if self.trial.is_ok() => return Some(self.columns.clone()),
            Key::Arrow(Direction::Left) => self.cursor = self.cursor.saturating_sub(1),
            Key::Arrow(Direction::Right) | Key::Tab => {
                self.cursor = (self.cursor + 1).min(self.sample.width().saturating_sub(1))
            }
            Key::Arrow(Direction::Down) | Key::Char(' ') => self.set_role(role + 1),
            Key::Arrow(Direction::Up) => self.set_role(role + ROLES.len() - 1),
            Key::Char('h') => {
                self.columns.has_header = Some(!self.sample.has_header(&self.columns))
            }
            _ => {}
        }
        self.trial = self.sample.try_out(&self.columns);
        None
    }

    pub fn draw(&self, buffer: &mut Buffer) {
        popup::draw_frame("What does each column hold?", theme::ACCENT, buffer.area, buffer);
        let heights = [
            Constraint::Length(2),
            Constraint::Length(SHOWN_ROWS as u16 + 3),
            Constraint::Fill(1),
            Constraint::Length(1),
        ];
        let [reason, table, questions, keys] =
            popup::inside(buffer.area).layout(&Layout::vertical(heights));
        let wrapped = |lines: Vec<Line<'static>>| Paragraph::new(lines).wrap(Wrap { trim: false });
        wrapped(vec![Line::styled(text::capitalized(&self.sample.reason), theme::QUIET)])
            .render(reason, buffer);
        self.draw_table(table, buffer);
        wrapped(self.outcome()).render(questions, buffer);
        key_hints(&KEYS, keys.width).centered().render(keys, buffer);
    }

    fn role_index(&self, column: usize) -> usize {
        ROLES.iter().position(|it| it.0 == self.columns.role(column)).unwrap_or(0)
    }

    fn set_role(&mut self, index: usize) {
        match ROLES[index % ROLES.len()].0 {
            Some(role) => self.columns.set(self.cursor, role),
            None => self.columns.remove(self.cursor),
        }
    }

    fn draw_table(&self, area: Rect, buffer: &mut Buffer) {
        let (fitting, width) = (usize::from(area.width / CELL_COLUMNS).max(1), self.sample.width());
        let first = self.cursor.saturating_sub(fitting / 2).min(width.saturating_sub(fitting));
        let places =
            Layout::horizontal(vec![Constraint::Length(CELL_COLUMNS); fitting]).split(area);
        let has_header = self.sample.has_header(&self.columns);
        for (column, &place) in (first..width).zip(places.iter()) {
            let (role, name) = ROLES[self.role_index(column)];
            let style = match role {
                _ if column == self.cursor => theme::badge(theme::ACCENT),
                Some(_) => theme::KEY,
                None => theme::QUIET,
            };
            let has_more = column + 1 == first + fitting && column + 1 < width;
            let title = letters(column) + if has_more { "     more →" } else { "" };
            let mut lines = vec![
                Line::styled(title, theme::QUIET),
                Line::from(Span::styled(format!("{name:<13}"), style)),
            ];
            for (index, cell) in self.sample.cells(column).take(SHOWN_ROWS).enumerate() {
                let is_asked = role.is_some() && !(has_header && index == 0);
                let cell = text::clean(cell, usize::from(CELL_COLUMNS) - 2);
                lines.push(Line::styled(cell, if is_asked { theme::PLAIN } else { theme::QUIET }));
            }
            Paragraph::new(lines).render(place, buffer);
        }
    }

    fn outcome(&self) -> Vec<Line<'static>> {
        let Trial { questions, sign } = match &self.trial {
            Ok(trial) => trial,
            Err(problem) => return vec![Line::styled(text::capitalized(problem), theme::WARNING)],
        };
        let heading = match sign {
            Some(sign) => Line::styled(format!("This looks wrong: {sign}"), theme::WARNING),
            None => Line::styled("It would be asked like this:", theme::QUIET),
        };
        [heading].into_iter().chain(questions.iter().take(SHOWN_ROWS).flat_map(as_asked)).collect()
    }
}

fn as_asked(question: &Question) -> [Line<'static>; 2] {
    let shown = if question.choices().is_empty() { question.answers() } else { question.choices() };
    let mut answers =
        Line::from_iter(shown.iter().map(|it| match question.answers().contains(it) {
            true => {
                Span::styled(format!("  ✓ {}", text::clean(it, 40)), theme::STRONG.fg(theme::GOOD))
            }
            false => Span::styled(format!("  ✗ {}", text::clean(it, 40)), theme::PLAIN),
        }));
    let rest =
        question.time().map(span).into_iter().chain([text::clean(question.explanation(), 40)]);
    answers.extend(rest.map(|it| Span::styled(format!("  {it}"), theme::QUIET)));
    [Line::styled(text::clean(question.text(), 150), theme::STRONG), answers]
}
