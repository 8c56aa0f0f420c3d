//! Palette files: GIMP's .gpl, Lospec's .hex, JASC's .pal and paint.net's .txt, told apart by content.
//! The built-in palettes are such files under assets/.

use std::collections::HashSet;
use std::io::Read;

use super::lines::Lines;
use crate::model::{Palette, Rgb, Swatch, limits, spelling, text};

pub const BUILT_IN: [(&str, &str); 3] = [
    ("place2017", include_str!("../../assets/palettes/place2017.gpl")),
    ("place2022", include_str!("../../assets/palettes/place2022.gpl")),
    ("classic", include_str!("../../assets/palettes/classic.gpl")),
];

/// Far more than any palette needs, so that a wrong file is not read to its end.
const LARGEST_FILE: u64 = 1 << 20;

pub fn default() -> Palette {
    built_in("place2017").expect("the built-in palettes are tested")
}

pub fn built_in(name: &str) -> Option<Palette> {
    let (_, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    read(text.as_bytes()).ok().map(|(palette, _)| palette)
}

/// Returns the palette, and a warning for each kind of entry that was left out.
pub fn read(file: impl Read) -> Result<(Palette, Vec<String>), String> {
    let (mut swatches, mut warnings) = (Vec::<Swatch>::new(), Vec::new());
    let (mut repeated, mut transparent) = (Vec::new(), Vec::new());
    for Entry { line, swatch, is_opaque } in entries(file)? {
        if !is_opaque {
            transparent.push(line);
        } else if swatches.iter().any(|earlier| earlier.rgb == swatch.rgb) {
            repeated.push(line);
        } else if swatches.len() < *limits::PALETTE_COLORS.end() {
            swatches.push(swatch);
        } else {
            return Err(format!("line {line}: a palette has at most {} colours", swatches.len()));
        }
    }
    for (lines, what) in [(repeated, "repeated colour"), (transparent, "fully transparent colour")]
    {
        let count = text::count(lines.len() as u64, what);
        warnings.extend(lines.first().map(|line| format!("left out {count}, from line {line}")));
    }
    give_names(&mut swatches);
    Ok((Palette::new(swatches)?, warnings))
}

struct Entry {
    line: u64,
    swatch: Swatch,
    /// Whether the colour is visible at all. A colour that is partly transparent counts as solid.
    is_opaque: bool,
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

fn entries(file: impl Read) -> Result<Vec<Entry>, String> {
    let (mut lines, mut format, mut entries) =
        (Lines::new(file.take(LARGEST_FILE)), None, Vec::new());
    let mut count_line = 0;
    while let Some((line, bytes)) = lines.next().map_err(|error| error.to_string())? {
        let decoded = super::lines::decode(bytes);
        let text = decoded.trim();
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
                "line {line}: expected {expected}, not '{}'",
                text::clean(text, limits::NAME_COLUMNS)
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
        _ => Ok(entries),
    }
}

/// `RRGGBB`, or paint.net's `AARRGGBB`, perhaps with a comment after it.
fn hex(text: &str) -> Option<(Swatch, bool)> {
    let digits = text.split(';').next()?.trim().trim_start_matches('#');
    let (rgb, is_opaque) = match hex::decode(digits).ok()?[..] {
        [red, green, blue] => ([red, green, blue], true),
        [alpha, red, green, blue] => ([red, green, blue], alpha > 0),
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

/// Keeps each name that means something and is the first of its spelling. A colour without one is
/// named after the nearest that has, and a number tells namesakes apart.
fn give_names(swatches: &mut [Swatch]) {
    const NUMBER_COLUMNS: usize = 4;
    let mut taken = HashSet::new();
    let mut unnamed = Vec::new();
    for swatch in swatches {
        let name = text::clean(&swatch.name, limits::NAME_COLUMNS);
        let is_code = hex(&name).is_some() || !name.chars().any(char::is_alphabetic);
        swatch.name =
            if is_code || name.eq_ignore_ascii_case("untitled") { String::new() } else { name };
        if swatch.name.is_empty() || !taken.insert(spelling(&swatch.name)) {
            unnamed.push(swatch);
        }
    }
    if unnamed.is_empty() {
        return;
    }
    let known = BUILT_IN.iter().filter_map(|(name, _)| built_in(name));
    let known = known.flat_map(|palette| Vec::from_iter(palette.iter().map(|(_, it)| it.clone())));
    let known = Palette::new(known.collect()).expect("the built-in palettes are few");
    for swatch in unnamed {
        let stem = if swatch.name.is_empty() {
            &known.swatch(known.nearest(swatch.rgb)).name
        } else {
            &swatch.name
        };
        let stem = text::clean(stem, limits::NAME_COLUMNS - NUMBER_COLUMNS);
        let mut series =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
        swatch.name =
            series.find(|name| taken.insert(spelling(name))).expect("the series is endless");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(file: impl AsRef<[u8]>) -> String {
        match read(file.as_ref()) {
            Ok((palette, warnings)) => {
                let colors = palette.iter().map(|(_, it)| format!("{} {}", it.rgb, it.name));
                Vec::from_iter(colors.chain(warnings)).join("; ")
            }
            Err(problem) => problem,
        }
    }

    #[test]
    fn each_format_is_read_as_its_program_saves_it() {
        let plain = "#FF0000 red; #000000 black";
        let cases: [(&[u8], &str); 9] = [
            (b"ff0000\r\n000000", plain),
            (b"#FF0000\n\n#000000\n", plain),
            (b"JASC-PAL\r\n0100\r\n2\r\n255 0 0\r\n0 0 0 255\r\n", plain),
            (b"GIMP Palette\n#Name: x\n#facade\n255\t0\t0\tff0000\n0 0 0 Untitled\n", plain),
            (b"GIMP Palette\nChannels: RGBA\n255 0 0 255 red\n0 0 0 255\n", plain),
            (
                b"\xEF\xBB\xBF; paint.net\nFFFF0000\n80FF0000\nFF000000\nFF000000\n00123456\n",
                "#FF0000 red; #000000 black; left out 2 repeated colours, from line 3; \
                 left out 1 fully transparent colour, from line 6",
            ),
            (
                b"GIMP Palette\nName: x\nColumns: 4\n250 0 0\n9 9 9 Ink\n1 1 1 ink\n200 0 0 Red\n",
                "#FA0000 red 2; #090909 Ink; #010101 ink 2; #C80000 Red",
            ),
            (b"GIMP Palette\n1 1 1 caf\xE9\n255 255 255 7\n", "#010101 café; #FFFFFF white"),
            (b"GIMP Palette\n1 1 1 \x1b[31m\n2 2 2 b\n", "#010101 [31m; #020202 b"),
        ];
        for (file, expected) in cases {
            assert_eq!(describe(file), expected);
        }
    }

    #[test]
    fn a_malformed_file_is_refused_with_its_line() {
        let too_many = String::from_iter((0..256).map(|blue| format!("0000{blue:02x}\n")));
        let cases = [
            ("GIMP Palette\n0 0 0\n256 0 0 hot\n", "line 3: expected red, green and blue"),
            ("ff0000\n\nff00\n", "line 3: expected a colour"),
            ("#ff0000\n#ff000\n#000000\n", "line 2: expected a colour"),
            ("JASC-PAL\n0100\n3\n0 0 0\n1 1 1\n", "line 3: it promises 3 colours, and has 2"),
            ("JASC-PAL\n0100\nmany\n", "line 3: expected the version or the number"),
            ("Dear diary\n", "line 1: expected the start of a GIMP"),
            ("ff0000\n", "a palette has 2 to 255 colours, not 1"),
            (&too_many, "line 256: a palette has at most 255"),
        ];
        for (file, complaint) in cases {
            assert!(describe(file).starts_with(complaint), "{}", describe(file));
        }
    }
}
