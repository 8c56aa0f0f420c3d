//! A row's choices, whether each has a cell or they share one.

use serde_json::Value;

use super::html;
use super::rows::Row;
use crate::model::limits;

/// What may part choices in one cell, the surest first. The quoted ones are a Python list's.
const SEPARATORS: [&str; 9] = ["\n", "', '", "','", "||", "|", ";", " / ", ",", "$"];

pub struct ChoiceCells {
    columns: Vec<usize>,
    /// What parts the choices, if there is one column and most of its cells have it.
    separator: Option<&'static str>,
}

impl ChoiceCells {
    pub fn new(columns: Vec<usize>, rows: &[&Row]) -> Self {
        let cells = match columns[..] {
            [column] => {
                Vec::from_iter(rows.iter().map(|row| row.cell(column)).filter(|it| !it.is_empty()))
            }
            _ => Vec::new(),
        };
        let is_usual = |separator: &&str| {
            2 * cells.iter().filter(|it| it.trim_matches('$').contains(separator)).count()
                > cells.len()
        };
        Self { columns, separator: SEPARATORS.into_iter().find(is_usual) }
    }

    /// As they are written. An empty cell keeps its place, since an answer may count it.
    pub fn of(&self, row: &Row) -> Vec<String> {
        let cells = self.columns.iter().map(|&column| row.cell(column));
        if let [column] = self.columns[..]
            && let Some(choices) =
                from_json(row.cell(column)).or_else(|| split_at_labels(row.cell(column)))
        {
            return choices;
        }
        let Some(separator) = self.separator else { return cells.map(str::to_owned).collect() };
        let choices = cells.flat_map(|cell| {
            let list = cell.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(cell);
            let unquoted = list.trim().strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
            unquoted.filter(|_| separator.starts_with('\'')).unwrap_or(list).split(separator)
        });
        let choices = choices.map(str::trim).filter(|choice| !choice.is_empty());
        // One more than a question may have is enough to refuse it.
        choices.take(limits::CHOICES + 1).map(str::to_owned).collect()
    }
}

/// The values of a list or an object.
fn from_json(cell: &str) -> Option<Vec<String>> {
    let values = match serde_json::from_str(cell)
        .or_else(|_| serde_json::from_str(&format!("[{cell}]")))
        .ok()?
    {
        Value::Array(values) if cell.starts_with(['[', '"']) => values,
        Value::Object(entries) => entries.into_values().collect(),
        _ => return None,
    };
    let text = |it: Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
    Some(values.into_iter().take(limits::CHOICES + 1).map(text).collect())
}

/// The choices of a cell such as `A) Mars B) Io`, which needs no other separator.
fn split_at_labels(cell: &str) -> Option<Vec<String>> {
    let (first, mut rest) = (cell.chars().next().filter(|it| matches!(it, 'A' | 'a'))?, cell);
    let end = cell[1..].chars().next().filter(|it| matches!(it, ')' | '.'))?;
    let mut choices = Vec::new();
    for letter in (first..).skip(1).take(limits::CHOICES) {
        let Some(at) = rest.find(&format!(" {letter}{end}")) else { break };
        choices.push(rest[..at].trim_end_matches([' ', '\n', ',', ';', '|', '/']).to_owned());
        rest = &rest[at + 1..];
    }
    choices.push(rest.to_owned());
    Some(choices).filter(|it| it.len() > 1)
}

/// The choices as a player should see them: without HTML, and without `A)`, `B)` and so on.
pub fn plain(written: &[String]) -> Vec<String> {
    let texts = Vec::from_iter(written.iter().map(|it| html::to_text(it)));
    // In a question about HTML, the tags are all that tells the choices apart.
    let is_lost = |(index, text): (usize, &String)| {
        *text != written[index]
            && (text.is_empty() || texts.iter().filter(|it| *it == text).count() > 1)
    };
    let texts = if texts.iter().enumerate().any(is_lost) { written.to_vec() } else { texts };
    let unlabelled = texts.iter().enumerate().map(|(index, text)| {
        if text.is_empty() {
            Some(String::new())
        } else {
            without_label(text, index).map(str::to_owned)
        }
    });
    unlabelled.collect::<Option<_>>().filter(|_| texts.len() > 1).unwrap_or(texts)
}

/// What follows the label that the choice at `index` would have.
pub fn without_label(text: &str, index: usize) -> Option<&str> {
    let text = text.trim_start_matches('(');
    let (label, rest) =
        [")", ".", ":", "->"].iter().filter_map(|end| text.split_once(end)).min()?;
    let letter = char::from(b'a' + u8::try_from(index).ok().filter(|&it| it < 26)?).to_string();
    let is_number = label == (index + 1).to_string() && rest.starts_with(' ');
    (label.eq_ignore_ascii_case(&letter) || is_number)
        .then(|| rest.trim())
        .filter(|it| !it.is_empty())
}
