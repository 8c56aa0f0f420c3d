//! What each column of a sheet holds, and how `--columns` writes that.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::model::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Question,
    /// The choices, with the right one among them.
    Choices,
    Wrong,
    /// The answer's text, or else a choice's letter or number.
    Answer,
    /// The right choice's number, counted from 1.
    Position,
    /// The same, counted from 0.
    Index,
    Alternatives,
    Explanation,
    /// In seconds.
    Time,
}

const NAMES: [(Role, &str); 9] = [
    (Role::Question, "question"),
    (Role::Choices, "choices"),
    (Role::Wrong, "wrong"),
    (Role::Answer, "answer"),
    (Role::Position, "position"),
    (Role::Index, "index"),
    (Role::Alternatives, "alternatives"),
    (Role::Explanation, "explanation"),
    (Role::Time, "time"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    /// A column that is not in here is ignored.
    roles: BTreeMap<usize, Role>,
    /// `None` leaves it to how the first row looks.
    pub has_header: Option<bool>,
}

impl Columns {
    pub fn new(question: usize, answer: usize, others: &[usize], role: Role) -> Self {
        let others = others.iter().map(|&column| (column, role));
        let roles = others.chain([(question, Role::Question), (answer, Role::Answer)]).collect();
        Self { roles, has_header: None }
    }

    pub fn set(&mut self, column: usize, role: Role) {
        self.roles.insert(column, role);
    }

    pub fn set_all(&mut self, columns: impl IntoIterator<Item = usize>, role: Role) {
        self.roles.extend(columns.into_iter().map(|column| (column, role)));
    }

    pub fn remove(&mut self, column: usize) {
        self.roles.remove(&column);
    }

    pub fn role(&self, column: usize) -> Option<Role> {
        self.roles.get(&column).copied()
    }

    pub fn with_role(&self, role: Role) -> Vec<usize> {
        self.roles.iter().filter(|&(_, &it)| it == role).map(|(&column, _)| column).collect()
    }

    /// The columns that say what is right, in whichever way.
    pub fn answers(&self) -> Vec<usize> {
        [Role::Answer, Role::Position, Role::Index].map(|role| self.with_role(role)).concat()
    }

    pub fn check(&self) -> Result<(), String> {
        let is_whole = self.with_role(Role::Question).len() == 1 && self.answers().len() == 1;
        is_whole
            .then_some(())
            .ok_or("name one column for the question and one for the answer".to_owned())
    }
}

/// Why the columns' roles are not clear, and those that the headings hint at.
pub struct Doubt {
    pub reason: String,
    pub guess: Option<Columns>,
}

/// A column's name in a spreadsheet: A to Z, and then AA.
pub fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.to_string() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

/// Columns in rising order, such as `B-D+F`.
pub fn ranges(columns: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{}-{}", letters(*first), letters(*last)),
        _ => letters(run[0]),
    };
    Vec::from_iter(columns.chunk_by(|a, b| a + 1 == *b).map(range)).join("+")
}

fn parse_column(text: &str) -> Result<usize, String> {
    let found =
        (0..limits::SHEET_COLUMNS).find(|&it| letters(it).eq_ignore_ascii_case(text.trim()));
    found.ok_or(format!("'{text}' is not a column's letter, such as C"))
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = NAMES.iter().filter_map(|&(role, name)| {
            let columns = self.with_role(role);
            (!columns.is_empty()).then(|| format!("{name}={}", ranges(&columns)))
        });
        let header = self.has_header.map(|it| format!("header={}", if it { "yes" } else { "no" }));
        f.write_str(&Vec::from_iter(parts.chain(header)).join(","))
    }
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut columns, mut role) = (Self::default(), None);
        // A part with no role of its own goes on with the last, as in `wrong=C,E`.
        for part in text.split([',', '+']) {
            if let said @ ("header=yes" | "header=no") = part.trim() {
                columns.has_header = Some(said == "header=yes");
                continue;
            }
            let (name, range) = part.split_once('=').map_or((None, part), |(a, b)| (Some(a), b));
            if let Some(name) = name.map(|it| it.trim().trim_end_matches('s').to_lowercase()) {
                role = NAMES.iter().find(|(_, it)| it.trim_end_matches('s') == name).map(|it| it.0);
            }
            let role = role.ok_or_else(|| {
                let roles = NAMES.map(|(_, name)| name).join(", ");
                format!("write it like question=C,choices=D-G,answer=H; the roles are {roles}")
            })?;
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = (parse_column(first)?, parse_column(last)?);
            for column in first.min(last)..=first.max(last) {
                if columns.roles.insert(column, role).is_some() {
                    return Err(format!("column {} is named twice", letters(column)));
                }
            }
        }
        columns.check().map(|()| columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_is_read_as_it_is_printed_and_mistakes_are_named() {
        let cases = [
            ("question=C,choices=D-G,answer=H", "question=C,choices=D-G,answer=H"),
            ("Answer=aa, question=b,wrong=C,E+F", "question=B,wrong=C+E-F,answer=AA"),
            ("question=A", "name one column"),
            ("question=A,answer=A", "column A is named twice"),
            ("question=1,answer=2", "'1' is not a column's letter"),
            ("quest=A", "write it like"),
        ];
        for (spec, start) in cases {
            let outcome = spec.parse::<Columns>().map_or_else(|why| why, |it| it.to_string());
            assert!(outcome.starts_with(start), "{spec}: {outcome}");
        }
    }
}
