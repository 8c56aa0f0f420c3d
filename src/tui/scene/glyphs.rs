//! Draws the canvas and a scene in cells.

use ratatui::buffer::Buffer;
use ratatui::layout::Position as Cell;
use ratatui::style::{Color, Style};

use super::{Mark, Scene, Sign};
use crate::model::{Canvas, Position};
use crate::tui::downscale::DownscaleCache;
use crate::tui::theme::{self, TerminalPalette};
use crate::tui::viewport::Viewport;
use crate::tui::widgets::outline;

/// The symbols in a pixel's left and right columns, and the one for a pixel of a single column.
type Symbols = [&'static str; 3];

/// A faint colour may look like another of the palette, so a wrong pixel has a dot as well.
const WRONG: Symbols = ["·", " ", "·"];
const SELECTION: Symbols = ["▒"; 3];

pub fn draw(
    scene: &Scene,
    viewport: &Viewport,
    canvas: &Canvas,
    colors: &TerminalPalette,
    downscaled: &mut DownscaleCache,
    buffer: &mut Buffer,
) {
    let side = viewport.zoom().pixels;
    draw_units(viewport, buffer, |x, y| {
        let color = match side {
            1 => canvas.get(Position::new(x, y)).map_or(theme::BACKDROP, |it| colors.fill(it)),
            _ => downscaled.block(canvas, colors, side, x, y),
        };
        scene.tint.apply((x, y), side, color, canvas, colors)
    });
    // A cell that holds two pixels has no room for a dot.
    if viewport.is_exact() {
        for position in
            viewport.samples().filter(|&it| scene.tint.wanted(it, canvas, colors).is_some())
        {
            draw_symbols(viewport, position, WRONG, Style::new(), buffer);
        }
    }
    outline::draw(&scene.protected, viewport, buffer);
    if let Some(selection) = scene.selection {
        for position in viewport.samples().filter(|&it| selection.contains(it)) {
            draw_symbols(viewport, position, SELECTION, Style::new().fg(theme::ACCENT), buffer);
        }
    }
    for &Mark { position, sign, color } in &scene.marks {
        let style = color.map_or_else(Style::new, |color| colors.style(color));
        draw_symbols(viewport, position, symbols(sign), style, buffer);
        match sign {
            Sign::Selected => point_at(viewport, position, ["▸", "◂"], buffer),
            Sign::Armed => point_at(viewport, position, ["▶", "◀"], buffer),
            _ => {}
        }
    }
}

fn symbols(sign: Sign) -> Symbols {
    match sign {
        Sign::Cursor | Sign::Selected => ["[", "]", "+"],
        Sign::Armed => ["<", ">", "◆"],
        Sign::Forbidden => ["×"; 3],
        Sign::Queued => ["{", "}", "@"],
        Sign::Unconfirmed => ["·"; 3],
        Sign::Aim => ["(", ")", "o"],
        Sign::Flash => ["░"; 3],
    }
}

/// Fills the picture from the colour of each unit. A cell of one colour is a plain space, since
/// half blocks leave gaps in some fonts.
pub fn draw_units(
    viewport: &Viewport,
    buffer: &mut Buffer,
    mut color_of: impl FnMut(u16, u16) -> Color,
) {
    let (picture, dots, (columns, rows)) =
        (viewport.picture(), viewport.zoom().height, viewport.units());
    for cell in picture.intersection(buffer.area).positions() {
        let x = columns.start as u16 + (cell.x - picture.x) / dots;
        let [upper_row, lower_row] =
            [0, 1].map(|half| rows.start as u16 + ((cell.y - picture.y) * 2 + half) / dots);
        let upper = color_of(x, upper_row);
        let lower = match lower_row {
            same if same == upper_row => upper,
            shown if rows.contains(&shown.into()) => color_of(x, shown),
            _ => theme::BACKDROP,
        };
        let cell = &mut buffer[cell];
        cell.reset();
        cell.set_bg(lower);
        if upper != lower {
            cell.set_symbol("▀").set_fg(upper);
        }
    }
}

/// `style` may set the pixel's colour, the symbols', both or neither. Symbols without a colour are
/// black or white, whichever shows.
fn draw_symbols(
    viewport: &Viewport,
    position: Position,
    [left, right, single]: Symbols,
    style: Style,
    buffer: &mut Buffer,
) {
    let Some(cells) = viewport.cells_of(position) else { return };
    buffer.set_style(cells, style);
    for y in cells.top()..cells.bottom() {
        if cells.width == 1 {
            put(Cell::new(cells.x, y), single, style.fg, buffer);
        } else {
            put(Cell::new(cells.x, y), left, style.fg, buffer);
            put(Cell::new(cells.right() - 1, y), right, style.fg, buffer);
        }
    }
}

/// Points at a pixel from outside it, from the left and the right.
fn point_at(viewport: &Viewport, position: Position, markers: [&str; 2], buffer: &mut Buffer) {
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
