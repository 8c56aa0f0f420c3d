//! A viewport that follows the mouse, and draws what it shows.

use ratatui::buffer::Buffer;
use ratatui::layout::Position as Cell;
use ratatui::style::Color;

use super::downscale::DownscaleCache;
use super::input::{Direction, Mouse};
use super::theme::{self, TerminalPalette};
use super::viewport::Viewport;
use crate::model::{Canvas, Position};

/// Units that one notch of the wheel pans.
const WHEEL_STEP: i32 = 2;

/// A press on the picture that has not been released.
struct Gesture {
    pressed_at: Cell,
    viewport_at_press: Viewport,
    /// Set once the mouse leaves the pressed pixel, and kept even if it comes back.
    is_drag: bool,
}

pub struct CanvasView {
    pub viewport: Viewport,
    pub downscaled: DownscaleCache,
    gesture: Option<Gesture>,
}

impl CanvasView {
    pub fn new(viewport: Viewport) -> Self {
        Self { viewport, downscaled: DownscaleCache::default(), gesture: None }
    }

    /// Pans and zooms. Returns the pixel that was clicked: pressed and released, and not dragged.
    pub fn handle_mouse(&mut self, action: Mouse, cell: Cell) -> Option<Position> {
        let viewport = &mut self.viewport;
        match action {
            Mouse::Press => {
                let gesture =
                    Gesture { pressed_at: cell, viewport_at_press: *viewport, is_drag: false };
                self.gesture = viewport.picture().contains(cell).then_some(gesture);
            }
            Mouse::Drag => self.drag(cell),
            Mouse::Release => {
                self.drag(cell);
                return self
                    .gesture
                    .take()
                    .filter(|it| !it.is_drag)?
                    .viewport_at_press
                    .pixel_at(cell);
            }
            Mouse::Wheel(direction) => viewport.pan(direction.times(WHEEL_STEP)),
            Mouse::CtrlWheel(Direction::Up) => viewport.zoom_in(viewport.pixel_at(cell)?),
            Mouse::CtrlWheel(Direction::Down) => {
                viewport.zoom_out(viewport.pixel_at(cell).unwrap_or(viewport.center()))
            }
            Mouse::CtrlWheel(_) | Mouse::Move | Mouse::RightPress => {}
        }
        None
    }

    fn drag(&mut self, cell: Cell) {
        self.gesture.take_if(|gesture| !gesture.viewport_at_press.has_shape_of(&self.viewport));
        let Some(Gesture { pressed_at, viewport_at_press, is_drag }) = &mut self.gesture else {
            return;
        };
        *is_drag |= viewport_at_press.pixel_at(cell) != viewport_at_press.pixel_at(*pressed_at);
        if *is_drag {
            self.viewport = viewport_at_press.dragged(*pressed_at, cell);
        }
    }

    /// `tint` may change the colour of each unit, given its column and row.
    pub fn draw(
        &mut self,
        canvas: &Canvas,
        colors: &TerminalPalette,
        buffer: &mut Buffer,
        tint: impl Fn(u16, u16, Color) -> Color,
    ) {
        let side = self.viewport.zoom().pixels;
        let downscaled = &mut self.downscaled;
        draw_units(&self.viewport, buffer, |x, y| {
            tint(
                x,
                y,
                match side {
                    1 => canvas
                        .get(Position::new(x, y))
                        .map_or(theme::BACKDROP, |color| colors.fill(color)),
                    _ => downscaled.block(canvas, colors, side, x, y),
                },
            )
        });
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
        (viewport.picture(), viewport.zoom().dots, viewport.units());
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
