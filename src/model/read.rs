//! Readers for serde's `deserialize_with`, which make what a peer has sent safe to keep and to show.

use serde::{Deserialize, Deserializer};

use super::{limits, text};

pub fn line<'de, const COLUMNS: usize, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    String::deserialize(from).map(|line| text::clean(&line, COLUMNS))
}

pub fn optional_line<'de, const COLUMNS: usize, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.map(|line| text::clean(&line, COLUMNS)))
}

/// Leaves out what comes after the first `MOST`.
pub fn list<'de, const MOST: usize, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    Ok(Vec::deserialize(from)?.into_iter().take(MOST).collect())
}

/// People put it into commands and addresses, so it has only letters, digits and dashes.
pub fn code<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let code = line::<{ limits::ADMIT_CODE_COLUMNS }, _>(from)?;
    Ok(code.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', ""))
}

pub fn percent<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    u8::deserialize(from).map(|percent| percent.min(100))
}
