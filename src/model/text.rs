//! Text from strangers, made safe for any terminal.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::limits;

/// Enough for the scripts that need marks, and too few to pile them into the next row.
const MARKS_PER_LETTER: usize = 2;

/// One line of at most `columns`, without escapes, invisible characters or stray spaces.
pub fn clean(text: &str, columns: usize) -> String {
    let mut cleaned = String::new();
    let (mut used, mut marks_left) = (0, 0);
    let spaced = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    for c in spaced.filter(|&c| is_visible(c)).nfc() {
        if is_combining_mark(c) {
            let Some(fewer) = usize::checked_sub(marks_left, 1) else { continue };
            marks_left = fewer;
        } else if c == ' ' && (cleaned.is_empty() || cleaned.ends_with(' ')) {
            continue;
        } else {
            marks_left = if c.is_alphabetic() { MARKS_PER_LETTER } else { 0 };
        }
        used += c.width().unwrap_or(0);
        if used > columns {
            break;
        }
        cleaned.push(c);
    }
    cleaned.truncate(cleaned.trim_end().len());
    cleaned
}

/// Whether a character draws something, and terminals agree on how wide that is.
fn is_visible(c: char) -> bool {
    const BLANK_LETTERS: [char; 4] = ['\u{115F}', '\u{2800}', '\u{3164}', '\u{FFA0}'];
    let selector = matches!(c, '\u{34F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}');
    let flag_or_skin_tone = matches!(c, '\u{1F1E6}'..='\u{1F1FF}' | '\u{1F3FB}'..='\u{1F3FF}');
    let draws = c.width().is_some_and(|width| width > 0) || is_combining_mark(c);
    draws && !selector && !flag_or_skin_tone && !BLANK_LETTERS.contains(&c)
}

/// A part of a file for a message, in quotes. Bytes that are not text are described instead.
pub fn quoted(text: &str, columns: usize) -> String {
    match text.contains(|c: char| {
        c.is_control() && !c.is_whitespace() || c == char::REPLACEMENT_CHARACTER
    }) {
        true => "binary data".to_owned(),
        false => format!("'{}'", clean(text, columns)),
    }
}

/// Whether it has only ASCII letters and digits, and the given punctuation.
pub fn is_plain(text: &str, punctuation: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

/// Cleans `text`, and refuses it if it is still too long.
pub fn within(text: &str, columns: usize, what: &str) -> Result<String, String> {
    let cleaned = clean(text, usize::MAX);
    match cleaned.chars().filter_map(UnicodeWidthChar::width).sum::<usize>() {
        width if width > columns => {
            Err(format!("{what} is at most {columns} columns, not {width}"))
        }
        _ => Ok(cleaned),
    }
}

pub fn capitalized(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// `12,345`.
pub fn grouped(number: u64) -> String {
    let mut digits = number.to_string();
    for comma_at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma_at, ',');
    }
    digits
}

/// `1 pixel`, `12,345 pixels`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A player's or a team's name: clean, not empty and within the limit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(#[serde(deserialize_with = "read_name")] String);

/// It refuses nothing, since two versions may differ on how wide a letter is.
fn read_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    String::deserialize(from).map(|text| Name::lossy(&text).0)
}

impl Name {
    /// Who the host's own pixels are by. No player gets this name.
    pub const HOST: &str = "(host)";

    /// The nearest thing to `text` that is a name.
    pub fn lossy(text: &str) -> Self {
        let cleaned = clean(text, limits::NAME_COLUMNS);
        Self(if cleaned.is_empty() { "player".to_owned() } else { cleaned })
    }

    /// This name's series: `ana`, `ana-2`, `ana-3`, shortened where the number needs the room.
    pub fn numbered(&self, number: u32) -> Self {
        if number <= 1 {
            return self.clone();
        }
        let suffix = format!("-{number}");
        Self(clean(&self.0, limits::NAME_COLUMNS - suffix.width()) + &suffix)
    }

    /// Equal for names that people would take for the same.
    pub fn key(&self) -> String {
        self.0.nfkc().flat_map(char::to_lowercase).collect()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Name {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match within(text, limits::NAME_COLUMNS, "a name")? {
            name if name.is_empty() => Err("a name needs a visible character".to_owned()),
            name => Ok(Self(name)),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn cleaning_keeps_writing_and_drops_tricks() {
        let cases = [
            ("  ana \t maria\r\n", "ana maria"),
            ("\x1b[2Jana\x07\u{9b}", "[2Jana"),
            ("a\u{202E}n\u{200B}a\u{200D}", "ana"),
            ("Zoe\u{308}", "Zoë"),
            ("x\u{300}\u{301}\u{302}\u{303}", "x\u{300}\u{301}"),
            ("\u{301}ana", "ana"),
            ("प्रिया 小明", "प्रिया 小明"),
            ("👍🏽❤\u{FE0F}", "👍❤"),
            ("\u{3164}\u{2800}", ""),
        ];
        for (raw, cleaned) in cases {
            assert_eq!(clean(raw, 24), cleaned);
        }
        assert_eq!(clean("小明小明", 5), "小明");
    }

    #[test]
    fn names_are_bounded_and_numbered() {
        assert!("\x1b".parse::<Name>().is_err());
        assert!("x".repeat(25).parse::<Name>().unwrap_err().contains("24 columns"));
        assert_eq!(Name::lossy("ana").numbered(2).as_str(), "ana-2");
        assert_eq!(Name::lossy(&"x".repeat(30)).numbered(10).as_str(), "x".repeat(21) + "-10");
        assert_eq!(Name::lossy("ＡNA").key(), "ana");
    }

    #[test]
    fn counts_are_grouped() {
        let counts = [1, 999, 1000, 12_345_678].map(|number| count(number, "row"));
        assert_eq!(counts, ["1 row", "999 rows", "1,000 rows", "12,345,678 rows"]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_text_gives_a_name_that_is_safe_and_accepted(raw in any::<Vec<char>>()) {
            let name = Name::lossy(&String::from_iter(raw));
            prop_assert!(!name.as_str().chars().any(char::is_control));
            prop_assert_eq!(name.as_str().parse::<Name>(), Ok(name.clone()));
        }
    }
}
