//! The built-in palettes, which are GIMP palette files under assets/.

use crate::model::{Palette, Rgb, Swatch};

const BUILT_IN: [(&str, &str); 3] = [
    ("place2017", include_str!("../../assets/palettes/place2017.gpl")),
    ("place2022", include_str!("../../assets/palettes/place2022.gpl")),
    ("classic", include_str!("../../assets/palettes/classic.gpl")),
];

pub fn default() -> Palette {
    built_in("place2017").expect("the built-in palettes are tested")
}

pub fn built_in(name: &str) -> Result<Palette, String> {
    let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
    else {
        return Err(format!("the palettes are {}", BUILT_IN.map(|(name, _)| name).join(", ")));
    };
    Palette::new(text.lines().filter_map(swatch).collect())
}

fn swatch(line: &str) -> Option<Swatch> {
    let mut words = line.split_whitespace();
    let mut channel = || words.next()?.parse().ok();
    let rgb = Rgb([channel()?, channel()?, channel()?]);
    Some(Swatch { rgb, name: words.collect::<Vec<_>>().join(" ") })
}
