//! What lies over the canvas, described once in the canvas's coordinates. `glyphs` draws it in cells,
//! and `painter` in dots.

pub mod glyphs;
mod painter;
mod shapes;

use std::sync::Arc;

pub use painter::{Painter, Picture};
use ratatui::style::Color;
use rustc_hash::FxHashMap;

use super::theme::TerminalPalette;
use crate::model::{Area, Canvas, ColorIndex, Palette, Pixel, Position, Rgb, Template};

/// Colours for some of the units that the picture is drawn in, by column and row.
type Units = FxHashMap<(u16, u16), Rgb>;

#[derive(Default)]
pub struct Scene {
    pub tint: Tint,
    pub protected: Vec<Area>,
    /// What the host is about to act on.
    pub selection: Option<Area>,
    /// From the bottom up.
    pub marks: Vec<Mark>,
}

/// A change to the pixels' own colours.
#[derive(Clone, Default, PartialEq)]
pub enum Tint {
    #[default]
    None,
    /// Each pixel that differs from its template has the template's colour, faintly.
    Templates(Vec<Template>),
    /// Likewise, but only on blank pixels, so that what people have painted shows as it is.
    Underlay(Vec<Template>),
    /// These units have these colours. All others are dark.
    Heat(Units),
    /// These units have these colours. All others are nearly grey, so that black stands out as white does.
    Spotlight(Arc<Units>),
    /// The area has this colour.
    Fill(Area, ColorIndex),
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub position: Position,
    pub sign: Sign,
    /// The colour that the pixel would get.
    pub color: Option<ColorIndex>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Cursor,
    Selected,
    Armed,
    /// The cursor on a protected pixel.
    Forbidden,
    Queued,
    Unconfirmed,
    /// Somebody else aims there.
    Aim,
    /// Somebody else has just painted it.
    Flash,
}

impl Scene {
    pub fn mark(&mut self, position: Position, sign: Sign, color: Option<ColorIndex>) {
        self.marks.push(Mark { position, sign, color });
    }
}

impl Tint {
    /// Lights each unit of `side` pixels across that has one of the pixels.
    pub fn spotlight(pixels: impl Iterator<Item = Pixel>, side: u16, palette: &Palette) -> Self {
        let lit = |Pixel { position, color }| {
            ((position.x / side, position.y / side), palette.swatch(color).rgb)
        };
        Self::Spotlight(Arc::new(pixels.map(lit).collect()))
    }

    /// The colour of a unit that is `side` pixels across, and has `color` by itself.
    fn apply(
        &self,
        (x, y): (u16, u16),
        side: u16,
        color: Color,
        canvas: &Canvas,
        colors: &TerminalPalette,
    ) -> Color {
        let depth = colors.depth();
        match self {
            Self::None => color,
            Self::Fill(area, fill) if area.contains(Position::new(x * side, y * side)) => {
                colors.fill(*fill)
            }
            Self::Fill(..) => color,
            Self::Templates(_) | Self::Underlay(_) => self
                .wanted(Position::new(x * side, y * side), canvas, colors)
                .map_or(color, |wanted| depth.faint(colors.fill(wanted))),
            Self::Heat(lit) => lit
                .get(&(x, y))
                .map_or_else(|| depth.darkened(color, 0.25), |&rgb| depth.color(rgb)),
            Self::Spotlight(lit) => {
                lit.get(&(x, y)).map_or_else(|| depth.greyed(color), |&rgb| depth.color(rgb))
            }
        }
    }

    /// The template's colour, where the canvas has another.
    fn wanted(
        &self,
        position: Position,
        canvas: &Canvas,
        colors: &TerminalPalette,
    ) -> Option<ColorIndex> {
        let templates = match self {
            Self::Templates(templates) => templates,
            Self::Underlay(templates) if canvas.get(position) == Some(colors.palette().blank()) => {
                templates
            }
            _ => return None,
        };
        templates.iter().find_map(|template| template.correction(position, canvas))
    }
}
