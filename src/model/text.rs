//! Text from strangers, made safe for any terminal.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Cause, limits};

/// Enough for the scripts that need marks, and too few to pile them into the next row.
const MARKS_PER_LETTER: usize = 2;
const KEYCAP: char = '\u{20E3}';
/// An emoji counts as a column for each so many bytes, so that columns also bound a text's bytes.
const BYTES_PER_COLUMN: usize = 12;

/// One line of at most `columns`, without escapes, invisible characters or stray spaces.
pub fn clean(text: &str, columns: usize) -> String {
    measured(text, columns).0
}

/// The cleaned text, and the columns that it counts as.
fn measured(text: &str, columns: usize) -> (String, usize) {
    let spaced = text.replace(char::is_whitespace, " ");
    let composed = String::from_iter(pieces(&spaced).flat_map(str::chars).nfc());
    let mut cleaned = String::new();
    let (mut used, mut marks_left) = (0, 0);
    for piece in pieces(&composed) {
        let width = if is_joined_emoji(piece) {
            marks_left = 0;
            piece.width().max(piece.len().div_ceil(BYTES_PER_COLUMN))
        } else if piece.starts_with(is_combining_mark) {
            let Some(fewer) = usize::checked_sub(marks_left, 1) else { continue };
            marks_left = fewer;
            piece.width()
        } else if piece == " " && (cleaned.is_empty() || cleaned.ends_with(' ')) {
            continue;
        } else {
            marks_left = if piece.starts_with(char::is_alphabetic) { MARKS_PER_LETTER } else { 0 };
            piece.width()
        };
        if used + width > columns {
            break;
        }
        used += width;
        cleaned.push_str(piece);
    }
    used -= usize::from(cleaned.ends_with(' '));
    cleaned.truncate(cleaned.trim_end().len());
    (cleaned, used)
}

/// Each emoji of several characters as a whole, and each other character that is visible.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true).flat_map(|cluster| {
        let is_whole = is_joined_emoji(cluster);
        let parts = cluster.split_inclusive(move |_| !is_whole);
        parts.filter(move |part| is_whole || part.starts_with(is_visible))
    })
}

/// Such as a family, a flag, or a hand with a skin tone.
fn is_joined_emoji(cluster: &str) -> bool {
    cluster.chars().nth(1).is_some() && emojis::get(cluster).is_some()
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
    match measured(text, usize::MAX) {
        (_, width) if width > columns => {
            Err(format!("{what} is at most {columns} columns, not {width}"))
        }
        (cleaned, _) => Ok(cleaned),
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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(#[serde(deserialize_with = "read_name")] String);

/// It refuses nothing, since two versions may differ on how wide a letter is.
fn read_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    String::deserialize(from).map(|text| Name::lossy(&text).0)
}

impl Name {
    /// Why a text that is no name is none.
    pub fn cause_of_refusal(text: &str) -> Cause {
        let (_, columns) = measured(text, usize::MAX);
        if columns > limits::NAME_COLUMNS { Cause::NameTooLong } else { Cause::NameEmpty }
    }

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

    /// Equal for names that people would take for the same. Identity files are named after it.
    pub fn key(&self) -> String {
        let is_kept = |&c: &char| is_visible(c) && c != KEYCAP;
        let plain = String::from_iter(self.0.chars().filter(is_kept));
        // A name of flags alone has nothing else to tell it by.
        let text = if plain.trim().is_empty() { &self.0 } else { plain.trim() };
        text.nfkc().flat_map(char::to_lowercase).collect()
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
            ("👍🏽❤\u{FE0F} 🇧🇷", "👍🏽❤\u{FE0F} 🇧🇷"),
            ("👨\u{200D}👩\u{200D}👧 fam", "👨\u{200D}👩\u{200D}👧 fam"),
            ("🐟\u{200D}🚲a\u{FE0F}\u{1F3FD}", "🐟🚲a"),
            ("\u{3164}\u{2800}", ""),
        ];
        for (raw, cleaned) in cases {
            assert_eq!(clean(raw, 24), cleaned);
        }
        assert_eq!(clean("小明小明", 5), "小明");
        assert_eq!(clean("a👨\u{200D}👩\u{200D}👧", 2), "a");
    }

    #[test]
    fn names_are_bounded_and_numbered() {
        assert!("\x1b".parse::<Name>().is_err());
        assert!("x".repeat(25).parse::<Name>().unwrap_err().contains("24 columns"));
        assert_eq!(Name::lossy("ana").numbered(2).as_str(), "ana-2");
        assert_eq!(Name::lossy(&"x".repeat(30)).numbered(10).as_str(), "x".repeat(21) + "-10");
        assert_eq!(Name::lossy("ＡNA").key(), "ana");
        assert_eq!(Name::lossy("🇧🇷 👨\u{200D}👩\u{200D}👧👍🏽").key(), "👨👩👧👍");
        assert_ne!(Name::lossy("🇧🇷").key(), Name::lossy("🇵🇹").key());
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
