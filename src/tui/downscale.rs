//! The canvas shrunk, one colour for each square block of pixels.

use ratatui::style::Color;

use super::theme::TerminalPalette;
use crate::client::SessionEvent;
use crate::model::{Canvas, ColorIndex, Position, Rgb, Size};

/// A block with anything painted in it shows at least this strongly, so that a lone pixel on a
/// large canvas can be found.
const MIN_STRENGTH: f32 = 0.5;

/// Blocks are mixed when first drawn, and again only after a pixel in them changes.
#[derive(Default)]
pub struct DownscaleCache {
    shape: Option<(Size, u16)>,
    blocks: Vec<Option<Color>>,
}

impl DownscaleCache {
    pub fn handle_event(&mut self, event: &SessionEvent) {
        match event {
            SessionEvent::Pixel(pixel) => self.forget(pixel.position),
            SessionEvent::Reloaded => self.forget_all(),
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
    pub fn block(
        &mut self,
        canvas: &Canvas,
        colors: &TerminalPalette,
        side: u16,
        x: u16,
        y: u16,
    ) -> Color {
        let size = canvas.size();
        if self.shape.replace((size, side)) != Some((size, side)) {
            self.blocks = vec![None; index(size, side, 0, size.height().div_ceil(side))];
        }
        *self.blocks[index(size, side, x, y)].get_or_insert_with(|| mix(canvas, colors, side, x, y))
    }
}

fn index(size: Size, side: u16, x: u16, y: u16) -> usize {
    usize::from(y) * usize::from(size.width().div_ceil(side)) + usize::from(x)
}

/// The same as [`DownscaleCache::block`], worked out afresh.
pub fn mix(canvas: &Canvas, colors: &TerminalPalette, side: u16, x: u16, y: u16) -> Color {
    let (palette, side) = (colors.palette(), usize::from(side));
    let (left, top) = (usize::from(x) * side, usize::from(y) * side);
    let width = usize::from(canvas.size().width());
    let (right, cells) = ((left + side).min(width), &canvas.cells()[top * width..]);
    let rows = || cells.chunks_exact(width).take(side).map(|row| &row[left..right]);
    let first = cells[left];
    if rows().all(|row| row.iter().all(|&color| color == first)) {
        return colors.fill(ColorIndex(first));
    }
    let mut totals = [0_u32; 4];
    for run in rows().flat_map(|row| row.chunks(TerminalPalette::MAX_PACKED_SUM)) {
        let sum: u64 = run.iter().map(|&color| colors.packed_rgb(ColorIndex(color))).sum();
        totals = std::array::from_fn(|part| totals[part] + u32::from((sum >> (16 * part)) as u16));
    }
    let ([sums @ .., painted], all) = (totals, rows().count() * (right - left));
    let strength = (painted as f32 / all as f32).max(MIN_STRENGTH);
    let Rgb(blank) = palette.swatch(palette.blank()).rgb;
    colors.depth().color(Rgb(std::array::from_fn(|channel| {
        let paint = sums[channel] as f32 / painted as f32;
        (paint * strength + f32::from(blank[channel]) * (1.0 - strength) + 0.5) as u8
    })))
}
