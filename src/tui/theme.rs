//! The interface's own colours, and the canvas's colours as this terminal can show them.
//!
//! Every cell is painted, from the fixed part of the 256-colour table, so that the interface looks
//! the same under any terminal theme.

use std::str::FromStr;

use ratatui::style::{Color, Modifier, Style};

use crate::model::{ColorIndex, Palette, Rgb};

pub const BACKDROP: Color = Color::Indexed(234);
pub const SIDE: Color = Color::Indexed(235);
pub const PANEL: Color = Color::Indexed(237);
pub const TEXT: Color = Color::Indexed(254);
pub const MUTED: Color = Color::Indexed(248);
pub const FAINT: Color = Color::Indexed(242);
pub const ACCENT: Color = Color::Indexed(117);
pub const GOOD: Color = Color::Indexed(114);
pub const WARNING: Color = Color::Indexed(221);
pub const DANGER: Color = Color::Indexed(210);
pub const BRONZE: Color = Color::Indexed(173);
pub const BUZZER: Color = Color::Indexed(203);
pub const QUIZ_CARD: Color = Color::Indexed(17);
pub const BLACK: Color = Color::Indexed(16);
pub const WHITE: Color = Color::Indexed(231);

pub const PLAIN: Style = Style::new().fg(TEXT);
pub const QUIET: Style = Style::new().fg(MUTED);
pub const STRONG: Style = PLAIN.add_modifier(Modifier::BOLD);
pub const KEY: Style = STRONG.fg(ACCENT);

/// Dark bold text on a signal colour.
pub const fn badge(color: Color) -> Style {
    STRONG.fg(BLACK).bg(color)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorDepth {
    True,
    Indexed,
}

impl FromStr for ColorDepth {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "256" => Ok(Self::Indexed),
            "truecolor" => Ok(Self::True),
            _ => Err("use 256 or truecolor"),
        }
    }
}

impl ColorDepth {
    /// The nearest colour to `rgb` that the terminal can show.
    pub fn color(self, rgb: Rgb) -> Color {
        match self {
            Self::True => true_color(rgb),
            Self::Indexed => Color::Indexed(quick_index(rgb)),
        }
    }

    pub fn darkened(self, color: Color, brightness: f32) -> Color {
        self.color(Rgb(rgb_of(color).0.map(|channel| (f32::from(channel) * brightness) as u8)))
    }

    /// A colour drawn most of the way towards a dark grey.
    pub fn greyed(self, color: Color) -> Color {
        self.color(Rgb(rgb_of(color).0.map(|channel| 48 + channel / 4)))
    }

    /// A colour washed out with grey. It is never the colour itself.
    pub fn faint(self, color: Color) -> Color {
        let washed = |grey: u8| self.color(Rgb(rgb_of(color).0.map(|it| it.midpoint(grey))));
        Some(washed(200)).filter(|&light| light != color).unwrap_or_else(|| washed(60))
    }
}

/// A canvas's palette, converted to the colours of a terminal.
pub struct TerminalPalette {
    depth: ColorDepth,
    palette: Palette,
    /// For each of the 256 possible indices: the colour, and black or white to write on it.
    styles: Vec<(Color, Color)>,
    packed_rgbs: Box<[u64; 256]>,
}

impl TerminalPalette {
    /// How many of [`TerminalPalette::packed_rgb`] can be summed before one part spills into the next.
    pub const MAX_PACKED_SUM: usize = 256;

    pub fn new(palette: &Palette, depth: ColorDepth) -> Self {
        let fills = match depth {
            ColorDepth::True => palette.iter().map(|(_, swatch)| true_color(swatch.rgb)).collect(),
            ColorDepth::Indexed => distinct_indices(palette),
        };
        let style_of = |index: u8| {
            let fill = fills.get(usize::from(index)).copied().unwrap_or(BACKDROP);
            (fill, text_color_for(palette.swatch(ColorIndex(index)).rgb))
        };
        let mut packed_rgbs = Box::new([0; 256]);
        for (color, swatch) in palette.iter().filter(|&(color, _)| color != palette.blank()) {
            let parts = swatch.rgb.0.into_iter().chain([1]).rev();
            packed_rgbs[usize::from(color.0)] =
                parts.fold(0, |word, part| word << 16 | u64::from(part));
        }
        Self {
            depth,
            palette: palette.clone(),
            styles: (0..=u8::MAX).map(style_of).collect(),
            packed_rgbs,
        }
    }

    /// Switches to `palette`, and returns whether it differs from the last one.
    pub fn update(&mut self, palette: &Palette) -> bool {
        let is_new = self.palette != *palette;
        if is_new {
            *self = Self::new(palette, self.depth);
        }
        is_new
    }

    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    pub fn depth(&self) -> ColorDepth {
        self.depth
    }

    pub fn fill(&self, color: ColorIndex) -> Color {
        self.styles[usize::from(color.0)].0
    }

    /// A colour's red, green, blue and a 1, in 16 bits each from the lowest; for blank, 0. Summing
    /// these averages pixels with one addition each.
    pub fn packed_rgb(&self, color: ColorIndex) -> u64 {
        self.packed_rgbs[usize::from(color.0)]
    }

    /// The colour, with whichever of black and white shows on it.
    pub fn style(&self, color: ColorIndex) -> Style {
        let (fill, fg) = self.styles[usize::from(color.0)];
        STRONG.bg(fill).fg(fg)
    }
}

/// Whether a colour is hard to tell from the interface's own backgrounds.
pub fn is_dark_grey(color: Color) -> bool {
    rgb_of(color).0.iter().all(|&channel| channel < 80)
}

/// Black or white, whichever shows on a cell of this colour.
pub fn text_color_on(fill: Color) -> Color {
    text_color_for(rgb_of(fill))
}

pub fn rgb_of(color: Color) -> Rgb {
    match color {
        Color::Rgb(red, green, blue) => Rgb([red, green, blue]),
        Color::Indexed(index @ 16..) => indexed_rgb(index),
        _ => Rgb([0; 3]),
    }
}

fn text_color_for(rgb: Rgb) -> Color {
    if rgb.oklab().lightness() > 0.62 { BLACK } else { WHITE }
}

fn true_color(Rgb([red, green, blue]): Rgb) -> Color {
    Color::Rgb(red, green, blue)
}

const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

/// The colour of an entry from 16 up: a 6x6x6 cube, then 24 greys.
fn indexed_rgb(index: u8) -> Rgb {
    match index {
        232.. => Rgb([8 + 10 * (index - 232); 3]),
        _ => Rgb([36, 6, 1].map(|unit| CUBE_LEVELS[usize::from((index - 16) / unit % 6)])),
    }
}

/// Gives each colour the nearest entry of the 256-colour table that is still free, if any is.
fn distinct_indices(palette: &Palette) -> Vec<Color> {
    let look = |rgb: Rgb| rgb.oklab().hue_first();
    let mut free: Vec<_> = (16..=255).map(|index| (index, look(indexed_rgb(index)))).collect();
    let take_nearest = |rgb: Rgb| {
        let wanted = look(rgb);
        let nearest =
            free.iter().min_by(|a, b| a.1.difference(wanted).total_cmp(&b.1.difference(wanted)));
        let index = nearest.map_or_else(|| quick_index(rgb), |&(index, _)| index);
        free.retain(|&(other, _)| other != index);
        Color::Indexed(index)
    };
    palette.iter().map(|(_, swatch)| swatch.rgb).map(take_nearest).collect()
}

/// A near entry of the 256-colour table, computed without a search.
fn quick_index(Rgb(channels @ [red, green, blue]): Rgb) -> u8 {
    let is_grey = red.max(green).max(blue) - red.min(green).min(blue) < 16;
    if is_grey && (4..243).contains(&green) {
        return 232 + (green - 3) / 10;
    }
    let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
    16 + channels.into_iter().fold(0, |index, channel| index * 6 + level(channel))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::formats::palette::built_in;

    #[test]
    fn every_built_in_colour_is_distinct_in_256_colours() {
        for name in ["place2017", "place2022", "classic"] {
            let palette = built_in(name).unwrap();
            let fills: HashSet<Color> = distinct_indices(&palette).into_iter().collect();
            assert_eq!(fills.len(), palette.len(), "{name}");
        }
        assert_eq!(distinct_indices(&Palette::greys(255)).len(), 255);
    }

    #[test]
    fn a_faint_colour_differs_from_the_full_one_in_256_colours() {
        for color in (16..=255).map(Color::Indexed) {
            assert_ne!(rgb_of(ColorDepth::Indexed.faint(color)), rgb_of(color));
        }
    }

    #[test]
    fn an_entry_of_the_table_maps_to_one_that_looks_the_same() {
        for rgb in (16..=255).map(indexed_rgb) {
            let found = indexed_rgb(quick_index(rgb));
            assert!(found.0.iter().zip(rgb.0).all(|(a, b)| a.abs_diff(b) <= 5), "{rgb} {found}");
        }
    }
}
