//! Palette files, told apart by content. The built-in palettes are such files under assets/.

mod text_file;

use std::collections::HashSet;
use std::io::{Cursor, Read};

use text_file::Entry;

use super::{encoding, image_file};
use crate::model::{Palette, Rgb, Swatch, limits, spelling, text};

pub const BUILT_IN: [(&str, &str); 3] = [
    ("place2017", include_str!("../../../assets/palettes/place2017.gpl")),
    ("place2022", include_str!("../../../assets/palettes/place2022.gpl")),
    ("classic", include_str!("../../../assets/palettes/classic.gpl")),
];

/// Far more than any palette needs, so that a wrong file is not read to its end.
const LARGEST_FILE: u64 = 1 << 20;
const FORMATS: &str =
    "a palette is GIMP's .gpl, Lospec's .hex or .png, JASC's .pal, or paint.net's .txt";

pub fn default() -> Palette {
    built_in("place2017").expect("the built-in palettes are tested")
}

pub fn built_in(name: &str) -> Option<Palette> {
    let (_, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    read(text.as_bytes()).ok().map(|(palette, _)| palette)
}

/// Returns the palette, and a warning for each kind of entry that was left out.
pub fn read(file: impl Read) -> Result<(Palette, Vec<String>), String> {
    let mut bytes = Vec::new();
    file.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(format!("it is over the limit of {} MiB; {FORMATS}", LARGEST_FILE >> 20));
    }
    let (mut swatches, warnings) = match encoding::decode(&bytes) {
        Some((text, _)) => usable_colors(text_file::entries(&text)?)?,
        None if image_file::is_image(&bytes) => (colors_of_image(&bytes)?, Vec::new()),
        None => return Err(format!("it is neither text nor an image; {FORMATS}")),
    };
    give_names(&mut swatches);
    Ok((Palette::new(swatches)?, warnings))
}

fn usable_colors(entries: Vec<Entry>) -> Result<(Vec<Swatch>, Vec<String>), String> {
    let (mut swatches, mut warnings) = (Vec::<Swatch>::new(), Vec::new());
    let (mut repeated, mut transparent) = (Vec::new(), Vec::new());
    for Entry { line, swatch, is_opaque } in entries {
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
    Ok((swatches, warnings))
}

/// An image's colours in the order in which they first come, as Lospec's PNG palettes are meant.
fn colors_of_image(bytes: &[u8]) -> Result<Vec<Swatch>, String> {
    let (mut seen, most) = (HashSet::new(), *limits::PALETTE_COLORS.end());
    let image = image_file::decode(Cursor::new(bytes))?;
    let colors = image.pixels().filter(|pixel| pixel[3] > 0).map(|it| Rgb([it[0], it[1], it[2]]));
    let different = Vec::from_iter(colors.filter(|&rgb| seen.insert(rgb)).take(most + 1));
    if different.len() > most {
        return Err(format!("the image has over {most} colours, which is the most for a palette"));
    }
    Ok(different.into_iter().map(|rgb| Swatch { rgb, name: String::new() }).collect())
}

/// Keeps each name that means something and is the first of its spelling. A colour without one is
/// named after the nearest that has, and a number tells namesakes apart.
fn give_names(swatches: &mut [Swatch]) {
    const NUMBER_COLUMNS: usize = 4;
    let mut taken = HashSet::new();
    let mut unnamed = Vec::new();
    for swatch in swatches {
        let name = text::clean(&swatch.name, limits::NAME_COLUMNS);
        let is_code =
            text_file::hex_bytes(&name).is_some() || !name.chars().any(char::is_alphabetic);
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
        let cases: [(&[u8], &str); 11] = [
            (b"ff0000ff\n000000ff", plain),
            (b"#FFFF0000\n#FF000000", plain),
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
            ("ff0000ff\nff00ffff\n", "its colours could be RRGGBBAA or AARRGGBB"),
            (
                "\x01\x02\x7f\n",
                "line 1: expected the start of a GIMP, JASC, Lospec or paint.net palette, not binary data",
            ),
            ("ff0000\n", "a palette has 2 to 255 colours, not 1"),
            (&too_many, "line 256: a palette has at most 255"),
        ];
        for (file, complaint) in cases {
            assert!(describe(file).starts_with(complaint), "{}", describe(file));
        }
    }
}
