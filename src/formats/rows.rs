//! A table, for JSON, CSV or a terminal.

use serde_json::Value;

use super::csv_cell::text_cell;

/// Each row has a value for each key.
pub struct Rows<const N: usize> {
    pub keys: [&'static str; N],
    pub values: Vec<[Value; N]>,
}

impl<const N: usize> Rows<N> {
    pub fn to_json(&self) -> impl Iterator<Item = Value> {
        self.values.iter().map(|row| Value::from_iter(self.keys.into_iter().zip(row.clone())))
    }

    /// The byte order mark is what makes Excel read the accents as UTF-8.
    pub fn to_csv(&self) -> String {
        let lines = self.to_text(text_cell).map(|cells| cells.join(","));
        let lines = [self.keys.join(",")].into_iter().chain(lines);
        "\u{feff}".to_owned() + &String::from_iter(lines.map(|line| line + "\r\n"))
    }

    /// Each string goes through `text`, and a missing value is empty.
    pub fn to_text(&self, text: fn(&str) -> String) -> impl Iterator<Item = [String; N]> {
        let cell = move |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(string) => text(string),
            other => other.to_string(),
        };
        self.values.iter().map(move |row| row.each_ref().map(cell))
    }
}
