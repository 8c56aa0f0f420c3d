//! Markers drawn over single pixels.

use ratatui::buffer::Buffer;
use ratatui::layout::Position as Cell;
use ratatui::style::{Color, Style};

use crate::model::Position;
use crate::tui::theme;
use crate::tui::viewport::Viewport;

/// A pair of symbols in a pixel's left and right columns, or one symbol where it has a single column.
#[derive(Clone, Copy)]
pub struct Marker {
    pub pair: [&'static str; 2],
    pub single: &'static str,
}

/// Draws a marker on a pixel. `style` may set the pixel's colour, the marker's, both or neither.
/// A marker without a colour is black or white, whichever shows.
pub fn mark(
    viewport: &Viewport,
    position: Position,
    marker: Marker,
    style: Style,
    buffer: &mut Buffer,
) {
    let Some(cells) = viewport.cells_of(position) else { return };
    buffer.set_style(cells, style);
    for y in cells.top()..cells.bottom() {
        if cells.width == 1 {
            put(Cell::new(cells.x, y), marker.single, style.fg, buffer);
        } else {
            put(Cell::new(cells.x, y), marker.pair[0], style.fg, buffer);
            put(Cell::new(cells.right() - 1, y), marker.pair[1], style.fg, buffer);
        }
    }
}

/// Points at a pixel from outside it, from the left and the right.
pub fn point_at(viewport: &Viewport, position: Position, markers: &[&str], buffer: &mut Buffer) {
    let Some(cells) = viewport.cells_of(position) else { return };
    for (x, marker) in [cells.x.wrapping_sub(1), cells.right()].into_iter().zip(markers) {
        for y in cells.top()..cells.bottom() {
            put(Cell::new(x, y), marker, None, buffer);
        }
    }
}

fn put(place: Cell, symbol: &str, fg: Option<Color>, buffer: &mut Buffer) {
    if let Some(cell) = buffer.cell_mut(place) {
        let fg = fg.unwrap_or_else(|| theme::text_color_on(cell.bg));
        cell.set_symbol(symbol).set_style(theme::STRONG.fg(fg));
    }
}
