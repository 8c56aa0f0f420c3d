//! The colours that a canvas allows.

use serde::{Deserialize, Serialize};

use super::{Oklab, Rgb, limits, text};

/// A colour's place in the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ColorIndex(pub u8);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swatch {
    pub rgb: Rgb,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<Swatch>", try_from = "Vec<Swatch>")]
pub struct Palette {
    swatches: Vec<Swatch>,
    looks: Vec<Oklab>,
    blank: ColorIndex,
}

impl Palette {
    /// Cleans the names, which may come from a file or a peer.
    pub fn new(mut swatches: Vec<Swatch>) -> Result<Self, String> {
        let allowed = limits::PALETTE_COLORS;
        if !allowed.contains(&swatches.len()) {
            let (least, most, found) = (allowed.start(), allowed.end(), swatches.len());
            return Err(format!("a palette has {least} to {most} colours, not {found}"));
        }
        for swatch in &mut swatches {
            swatch.name = text::clean(&swatch.name, limits::NAME_COLUMNS);
        }
        let looks: Vec<Oklab> = swatches.iter().map(|swatch| swatch.rgb.oklab()).collect();
        let blank = highest(&looks, Oklab::lightness);
        Ok(Self { swatches, looks, blank })
    }

    pub fn len(&self) -> usize {
        self.swatches.len()
    }

    pub fn contains(&self, color: ColorIndex) -> bool {
        usize::from(color.0) < self.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ColorIndex, &Swatch)> {
        (0..=u8::MAX).map(ColorIndex).zip(&self.swatches)
    }

    /// An index from outside the palette reads as blank.
    pub fn swatch(&self, color: ColorIndex) -> &Swatch {
        let color = if self.contains(color) { color } else { self.blank };
        &self.swatches[usize::from(color.0)]
    }

    /// The colour of a pixel that nobody has painted: the lightest.
    pub fn blank(&self) -> ColorIndex {
        self.blank
    }

    /// What a new player holds: red, or else the colour that shows best on a blank canvas.
    pub fn first_choice(&self) -> ColorIndex {
        let blank = self.looks[usize::from(self.blank.0)];
        let red = self.by_name("red").filter(|&red| red != self.blank);
        red.unwrap_or_else(|| highest(&self.looks, |look| look.difference(blank)))
    }

    pub fn by_rgb(&self, rgb: Rgb) -> Option<ColorIndex> {
        self.iter().find(|(_, swatch)| swatch.rgb == rgb).map(|(color, _)| color)
    }

    pub fn nearest(&self, rgb: Rgb) -> ColorIndex {
        let look = rgb.oklab();
        highest(&self.looks, |candidate| -look.mismatch(candidate))
    }

    /// Reads a colour as a person writes it: a name, an index or `#RRGGBB`.
    pub fn find(&self, wanted: &str) -> Result<ColorIndex, String> {
        let wanted = wanted.trim();
        let by_index = || wanted.parse().ok().map(ColorIndex).filter(|&color| self.contains(color));
        let by_hex = || self.by_rgb(Rgb::from_hex(wanted)?);
        self.by_name(wanted).or_else(by_index).or_else(by_hex).ok_or_else(|| {
            let names: Vec<&str> = self.swatches.iter().map(|swatch| &*swatch.name).collect();
            let (names, last) = (names.join(", "), self.len() - 1);
            format!("this canvas has no colour '{wanted}'; use {names}, or an index 0 to {last}")
        })
    }

    /// Whether the two hold the same colours in the same order, whatever they call them.
    pub fn same_colors(&self, other: &Self) -> bool {
        self.iter().map(|(_, ours)| ours.rgb).eq(other.iter().map(|(_, theirs)| theirs.rgb))
    }

    fn by_name(&self, name: &str) -> Option<ColorIndex> {
        let wanted = spelling(name);
        self.iter().find(|(_, swatch)| spelling(&swatch.name) == wanted).map(|(color, _)| color)
    }
}

impl From<Palette> for Vec<Swatch> {
    fn from(palette: Palette) -> Self {
        palette.swatches
    }
}

impl TryFrom<Vec<Swatch>> for Palette {
    type Error = String;

    fn try_from(swatches: Vec<Swatch>) -> Result<Self, String> {
        Self::new(swatches)
    }
}

/// A colour's name in a normal form, so that different spellings of it compare equal.
pub fn spelling(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "").replace("gray", "grey")
}

/// The first of the colours that score highest.
fn highest(looks: &[Oklab], score: impl Fn(Oklab) -> f32) -> ColorIndex {
    let scored = (0..=u8::MAX).zip(looks).map(|(index, &look)| (index, score(look)));
    ColorIndex(scored.min_by(|a, b| b.1.total_cmp(&a.1)).map_or(0, |(index, _)| index))
}

#[cfg(test)]
impl Palette {
    /// Unnamed greys from white (index 0) down to black.
    pub fn greys(count: u8) -> Self {
        let level = |index: u8| 255 - (u32::from(index) * 255 / u32::from(count - 1)) as u8;
        let grey = |index| Swatch { rgb: Rgb([level(index); 3]), name: format!("grey {index}") };
        Self::new((0..count).map(grey).collect()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::palette::built_in;

    #[test]
    fn colours_are_found_as_people_write_them() {
        let palette = built_in("place2017").unwrap();
        for written in ["light grey", "Light-Gray", "LIGHT_GREY", "1", "#e4e4e4", "E4E4E4"] {
            assert_eq!(palette.find(written), Ok(ColorIndex(1)), "{written}");
        }
        for unknown in ["rde", "16", "#123456", ""] {
            assert!(palette.find(unknown).unwrap_err().contains("pink, red, orange"), "{unknown}");
        }
    }

    #[test]
    fn built_in_palettes_start_white_with_red_chosen() {
        for (name, len) in [("place2017", 16), ("place2022", 32), ("classic", 8)] {
            let palette = built_in(name).unwrap();
            assert_eq!(palette.len(), len);
            assert_eq!(palette.swatch(palette.blank()).name, "white");
            assert_eq!(palette.swatch(palette.first_choice()).name, "red");
        }
    }

    #[test]
    fn without_red_the_first_choice_is_far_from_blank() {
        assert_eq!(Palette::greys(5).first_choice(), ColorIndex(4));
    }

    #[test]
    fn the_nearest_colour_is_the_one_a_person_would_pick() {
        let palette = built_in("place2017").unwrap();
        for (rgb, name) in [([255, 0, 0], "red"), ([0, 0, 0], "black"), ([0, 0, 200], "dark blue")]
        {
            assert_eq!(palette.swatch(palette.nearest(Rgb(rgb))).name, name);
        }
    }

    #[test]
    fn every_grey_stays_a_grey_in_the_palettes_of_reddit() {
        for name in ["place2017", "place2022"] {
            let palette = crate::formats::palette::built_in(name).unwrap();
            for rgb in (0..=253).flat_map(|level| [[level; 3], [level + 2, level, level + 1]]) {
                let found = palette.swatch(palette.nearest(Rgb(rgb)));
                let [least, _, most] = {
                    let mut channels = found.rgb.0;
                    channels.sort();
                    channels
                };
                assert!(most - least < 10, "{rgb:?} is {} in {name}", found.name);
            }
        }
    }
}
