//! A viewport that draws what it shows.

use ratatui::buffer::Buffer;
use ratatui::style::Color;

use super::overview::Overview;
use super::theme::{self, Paints};
use super::viewport::Viewport;
use crate::model::{Canvas, Position};

pub struct Lens {
    pub view: Viewport,
    pub overview: Overview,
}

impl Lens {
    pub fn new(view: Viewport) -> Self {
        Self { view, overview: Overview::default() }
    }

    pub fn draw(&mut self, canvas: &Canvas, paints: &Paints, buffer: &mut Buffer) {
        let side = self.view.zoom().pixels;
        let overview = &mut self.overview;
        draw_units(&self.view, buffer, |x, y| match side {
            1 => {
                canvas.get(Position::new(x, y)).map_or(theme::BACKDROP, |color| paints.fill(color))
            }
            _ => overview.block(canvas, paints, side, x, y),
        });
    }
}

/// Fills the picture from the colour of each unit. A cell of one colour is a plain space, since
/// half blocks leave gaps in some fonts.
pub fn draw_units(
    view: &Viewport,
    buffer: &mut Buffer,
    mut color_of: impl FnMut(u16, u16) -> Color,
) {
    let (picture, dots, (columns, rows)) = (view.picture(), view.zoom().dots, view.units());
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
