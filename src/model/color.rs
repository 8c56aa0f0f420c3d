//! Colours, and how alike two of them look.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// Reads `RRGGBB`, with or without a `#`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let mut channels = [0; 3];
        hex::decode_to_slice(text.strip_prefix('#').unwrap_or(text), &mut channels).ok()?;
        Some(Self(channels))
    }

    pub fn oklab(self) -> Oklab {
        let linear = self.0.map(|channel| match f32::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        });
        let cones = multiply(RGB_TO_CONES, linear).map(f32::cbrt);
        Oklab(multiply(CONES_TO_OKLAB, cones))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02X}{green:02X}{blue:02X}")
    }
}

/// A colour in the Oklab space, where distance follows what the eye sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Oklab([f32; 3]);

impl Oklab {
    /// From 0 for black to 1 for white.
    pub fn lightness(self) -> f32 {
        self.0[0]
    }

    /// The square of the distance, which orders the same and costs less.
    pub fn difference(self, other: Self) -> f32 {
        self.0.iter().zip(other.0).map(|(ours, theirs)| (ours - theirs).powi(2)).sum()
    }

    /// How badly `other` would stand in for this colour. A tint shows far more on a grey than a wrong
    /// shade does, so the greyer this colour is, the more a difference in tint counts.
    pub fn mismatch(self, other: Self) -> f32 {
        let ([lightness, a, b], theirs) = (self.0, other.0);
        let greyness = (1.0 - a.hypot(b) / GREY_CHROMA).max(0.0);
        let tint = (a - theirs[1]).powi(2) + (b - theirs[2]).powi(2);
        (lightness - theirs[0]).powi(2) + tint * (1.0 + GREY_TINT_WEIGHT * greyness)
    }

    /// With differences in lightness counting half, for when keeping the hue matters more.
    pub fn hue_first(self) -> Self {
        let [lightness, a, b] = self.0;
        Self([lightness / 2.0, a, b])
    }
}

/// A colour with this much chroma is no longer taken for a grey at all.
const GREY_CHROMA: f32 = 0.04;
const GREY_TINT_WEIGHT: f32 = 15.0;

const RGB_TO_CONES: [[f32; 3]; 3] = [
    [0.412_221_5, 0.536_332_5, 0.051_446],
    [0.211_903_5, 0.680_699_5, 0.107_397],
    [0.088_302_5, 0.281_718_8, 0.629_978_7],
];

const CONES_TO_OKLAB: [[f32; 3]; 3] = [
    [0.210_454_3, 0.793_617_8, -0.004_072],
    [1.977_998_5, -2.428_592_2, 0.450_593_7],
    [0.025_904, 0.782_771_8, -0.808_675_8],
];

fn multiply(matrix: [[f32; 3]; 3], vector: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row.iter().zip(vector).map(|(weight, value)| weight * value).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn oklab_matches_the_published_values_for_white_and_red() {
        assert!(Rgb([255; 3]).oklab().difference(Oklab([1.0, 0.0, 0.0])) < 1e-6);
        assert!(Rgb([255, 0, 0]).oklab().difference(Oklab([0.628, 0.2249, 0.1258])) < 1e-6);
    }

    #[test]
    fn hex_reads_and_writes() {
        assert_eq!(Rgb::from_hex("#e50000").unwrap().to_string(), "#E50000");
        for bad in ["", "#fff", "+f0000", "#ééé", "1234567"] {
            assert_eq!(Rgb::from_hex(bad), None);
        }
    }
}
