//! Reading a TOML table, with errors that name the line and the key.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Located;
use crate::model::{limits, text};

/// The keys that take `true` or `false`.
const SWITCHES: [&str; 3] = ["in_order", "manual", "show_wrong"];

pub struct Table<'a> {
    entries: &'a DeTable<'a>,
    /// Where it starts.
    offset: usize,
    file: &'a str,
}

pub fn line_of(offset: usize, file: &str) -> usize {
    1 + file.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The one of `known` that is most like `given`, and its likeness from 0 to 1.
pub fn nearest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<(&'a str, f64)> {
    let given = text::clean(given, limits::TITLE_COLUMNS).to_lowercase();
    let likeness = |it: &str| strsim::normalized_damerau_levenshtein(&given, &it.to_lowercase());
    known.map(|it| (it, likeness(it))).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Names the one of `known` that is nearest to `given`, and then all of them.
pub fn advice(given: &str, known: &[&str]) -> String {
    let (nearest, _) = nearest(given, known.iter().copied()).unwrap_or_default();
    format!("did you mean `{nearest}`? The choices are {}", known.join(", "))
}

impl<'a> Table<'a> {
    /// It may have these `keys`. One of `top_keys` has slipped under a heading.
    pub fn new(
        entries: &'a DeTable<'a>,
        offset: usize,
        file: &'a str,
        keys: &[&str],
        top_keys: &[&str],
    ) -> Result<Self, String> {
        let unknown = entries.keys().filter(|key| !keys.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else {
            return Ok(Self { entries, offset, file });
        };
        let (line, key) = (line_of(key.span().start, file), key.get_ref().as_ref());
        let advice = match top_keys.contains(&key) {
            true => "it belongs at the top, before the first heading in brackets".to_owned(),
            false => advice(key, keys),
        };
        Err(format!(
            "line {line}: there is no key `{}` here; {advice}",
            text::clean(key, limits::TITLE_COLUMNS)
        ))
    }

    pub fn line(&self) -> usize {
        line_of(self.offset, self.file)
    }

    /// A number counts as its digits.
    pub fn located<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<Located<T>>, String> {
        let Some(value) = self.entries.get(key) else { return Ok(None) };
        let place = self.place(key, value);
        let parsed = match value.get_ref() {
            DeValue::String(text) => parse(text),
            DeValue::Integer(number) if number.radix() == 10 => parse(number.as_str()),
            DeValue::Float(number) => parse(number.as_str()),
            DeValue::Boolean(truth) if SWITCHES.contains(&key) => parse(&truth.to_string()),
            other => Err(format!("write text in quotes, and not this {}", other.type_str())),
        };
        match parsed {
            Ok(value) => Ok(Some(Located { value, place })),
            Err(problem) => Err(format!("{place}: {problem}")),
        }
    }

    pub fn get<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        Ok(self.located(key, parse)?.map(|it| it.value))
    }

    /// The tables under `[key]` or `[[key]]`, which may have these `keys`.
    pub fn tables(&self, key: &str, keys: &[&str], top_keys: &[&str]) -> Result<Vec<Self>, String> {
        let Some(value) = self.entries.get(key) else { return Ok(Vec::new()) };
        let items =
            value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| &items[..]);
        let table = |item: &'a Spanned<DeValue<'a>>| match item.get_ref() {
            DeValue::Table(entries) => {
                Self::new(entries, item.span().start, self.file, keys, top_keys)
            }
            _ => Err(format!(
                "{}: write it as a heading in brackets, with keys such as `{}` below",
                self.place(key, item),
                keys[0]
            )),
        };
        items.iter().map(table).collect()
    }

    fn place(&self, key: &str, value: &Spanned<DeValue>) -> String {
        format!("line {}, `{key}`", line_of(value.span().start, self.file))
    }
}
