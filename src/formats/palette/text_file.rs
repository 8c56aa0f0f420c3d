//! The palettes that are text: GIMP's .gpl, Lospec's .hex, JASC's .pal and paint.net's .txt.

use crate::model::{Rgb, Swatch, limits, text};

pub struct Entry {
    pub line: u64,
    pub swatch: Swatch,
    /// Whether the colour is visible at all. A colour that is partly transparent counts as solid.
    pub is_opaque: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Gimp {
        has_alpha: bool,
    },
    /// Holds the number of colours that the header promises, once that is read.
    Jasc {
        header_lines: u8,
        count: usize,
    },
    Hex,
}

pub fn entries(file: &str) -> Result<Vec<Entry>, String> {
    let (mut format, mut entries, mut count_line) = (None, Vec::new(), 0);
    let is_alpha_first = is_alpha_first(file);
    let hex = |text| hex(text, is_alpha_first.unwrap_or(true));
    for (line, text) in (1..).zip(file.lines().map(str::trim)) {
        let is_comment = text.starts_with(';')
            || text.starts_with("//")
            || text.strip_prefix('#').is_some_and(|rest| {
                rest.is_empty() || !rest.chars().all(|c| c.is_ascii_hexdigit())
            });
        let starts = |prefix: &str| {
            text.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix))
        };
        let (color, expected) = match &mut format {
            _ if text.is_empty() || is_comment => continue,
            None if starts("GIMP Palette") || starts("JASC-PAL") => {
                let jasc = Format::Jasc { header_lines: 2, count: 0 };
                format =
                    Some(if starts("GIMP") { Format::Gimp { has_alpha: false } } else { jasc });
                continue;
            }
            None => (hex(text), "the start of a GIMP, JASC, Lospec or paint.net palette"),
            Some(Format::Hex) => (hex(text), "a colour such as FF4500"),
            Some(Format::Gimp { has_alpha })
                if ["#", "Name:", "Columns:", "Channels:"].into_iter().any(starts) =>
            {
                *has_alpha |= starts("Channels:") && text.ends_with("RGBA");
                continue;
            }
            Some(Format::Gimp { has_alpha }) => {
                (decimal(text, *has_alpha), "red, green and blue from 0 to 255")
            }
            Some(Format::Jasc { header_lines: left @ 1.., count }) => match text.parse() {
                Ok(number) => {
                    (*left, *count, count_line) = (*left - 1, number, line);
                    continue;
                }
                Err(_) => (None, "the version or the number of colours"),
            },
            Some(Format::Jasc { .. }) => (
                decimal(text, true).or_else(|| decimal(text, false)),
                "red, green and blue from 0 to 255",
            ),
        };
        let (swatch, is_opaque) = color.ok_or_else(|| {
            format!(
                "line {line}: expected {expected}, not {}",
                text::quoted(text, limits::NAME_COLUMNS)
            )
        })?;
        format.get_or_insert(Format::Hex);
        entries.push(Entry { line, swatch, is_opaque });
    }
    match format {
        Some(Format::Jasc { count, .. }) if count != entries.len() => Err(format!(
            "line {count_line}: it promises {count} colours, and has {}",
            entries.len()
        )),
        Some(Format::Hex) if is_alpha_first.is_none() => {
            Err("its colours could be RRGGBBAA or AARRGGBB; write them as RRGGBB".to_owned())
        }
        _ => Ok(entries),
    }
}

/// Whether colours of eight digits are paint.net's AARRGGBB, and not RRGGBBAA. Short of its name,
/// the alpha is at the end that is FF more often. `None` if neither is.
fn is_alpha_first(file: &str) -> Option<bool> {
    let colors = || file.lines().filter_map(hex_bytes).filter(|bytes| bytes.len() == 4);
    let [first, last] = [0, 3].map(|end| colors().filter(|bytes| bytes[end] == 0xFF).count());
    if file.to_lowercase().contains("paint.net") || colors().next().is_none() {
        return Some(true);
    }
    (first != last).then_some(first > last)
}

/// The bytes of a colour in hexadecimal, which may have a comment after it.
pub fn hex_bytes(text: &str) -> Option<Vec<u8>> {
    let digits = text.split(';').next()?.trim().trim_start_matches('#');
    hex::decode(digits).ok().filter(|bytes| matches!(bytes.len(), 3 | 4))
}

fn hex(text: &str, is_alpha_first: bool) -> Option<(Swatch, bool)> {
    let (rgb, is_opaque) = match hex_bytes(text)?[..] {
        [red, green, blue] => ([red, green, blue], true),
        [alpha, red, green, blue] if is_alpha_first => ([red, green, blue], alpha > 0),
        [red, green, blue, alpha] => ([red, green, blue], alpha > 0),
        _ => return None,
    };
    Some((Swatch { rgb: Rgb(rgb), name: String::new() }, is_opaque))
}

/// `R G B`, perhaps an alpha, and then the name.
fn decimal(text: &str, has_alpha: bool) -> Option<(Swatch, bool)> {
    let mut words = text.split_whitespace();
    let mut channel = || words.next()?.parse::<u8>().ok();
    let rgb = Rgb([channel()?, channel()?, channel()?]);
    let is_opaque = !has_alpha || channel()? > 0;
    Some((Swatch { rgb, name: words.collect::<Vec<_>>().join(" ") }, is_opaque))
}
