//! The canvas shrunk, one colour for each square block of pixels.

use ratatui::style::Color;

use super::theme::Paints;
use crate::client::Notice;
use crate::model::{Canvas, ColorIndex, Position, Rgb, Size};

/// A block with anything painted in it shows at least this strongly, so that a lone pixel on a
/// large canvas can be found.
const FAINTEST: f32 = 0.5;

/// Blocks are mixed when first drawn, and again only after a pixel in them changes.
#[derive(Default)]
pub struct Overview {
    shape: Option<(Size, u16)>,
    blocks: Vec<Option<Color>>,
}

impl Overview {
    pub fn handle_notice(&mut self, notice: &Notice) {
        match notice {
            Notice::Pixel(pixel) => self.forget(pixel.position),
            Notice::Reloaded => self.forget_all(),
            _ => {}
        }
    }

    pub fn forget_all(&mut self) {
        self.shape = None;
    }

    pub fn forget(&mut self, position: Position) {
        if let Some((size, side)) = self.shape.filter(|(size, _)| size.contains(position)) {
            self.blocks[index(size, side, position.x / side, position.y / side)] = None;
        }
    }

    /// The colour of the block in column `x` and row `y`, when blocks are `side` pixels across.
    pub fn block(&mut self, canvas: &Canvas, paints: &Paints, side: u16, x: u16, y: u16) -> Color {
        let size = canvas.size();
        if self.shape.replace((size, side)) != Some((size, side)) {
            self.blocks = vec![None; index(size, side, 0, size.height().div_ceil(side))];
        }
        *self.blocks[index(size, side, x, y)].get_or_insert_with(|| mix(canvas, paints, side, x, y))
    }
}

fn index(size: Size, side: u16, x: u16, y: u16) -> usize {
    usize::from(y) * usize::from(size.width().div_ceil(side)) + usize::from(x)
}

fn mix(canvas: &Canvas, paints: &Paints, side: u16, x: u16, y: u16) -> Color {
    let (palette, side) = (paints.palette(), usize::from(side));
    let (left, top) = (usize::from(x) * side, usize::from(y) * side);
    let right = (left + side).min(canvas.size().width().into());
    let rows = || canvas.rows().skip(top).take(side).map(|row| &row[left..right]);
    let first = canvas.cells()[top * usize::from(canvas.size().width()) + left];
    if rows().all(|row| row.iter().all(|&color| color == first)) {
        return paints.fill(ColorIndex(first));
    }
    let (mut sums, mut painted, mut all) = ([0_u32; 3], 0_u32, 0_u32);
    for color in rows().flatten().map(|&color| ColorIndex(color)) {
        all += 1;
        if color != palette.blank() {
            let Rgb(channels) = palette.swatch(color).rgb;
            sums = std::array::from_fn(|channel| sums[channel] + u32::from(channels[channel]));
            painted += 1;
        }
    }
    let strength = (painted as f32 / all as f32).max(FAINTEST);
    let Rgb(blank) = palette.swatch(palette.blank()).rgb;
    paints.depth().color(Rgb(std::array::from_fn(|channel| {
        let paint = sums[channel] as f32 / painted as f32;
        (paint * strength + f32::from(blank[channel]) * (1.0 - strength)).round() as u8
    })))
}
