//! A viewport that follows the mouse, and draws what it shows.

use ratatui::buffer::Buffer;
use ratatui::widgets::{Clear, Widget};

use super::downscale::DownscaleCache;
use super::input::{Direction, Mouse, Pointer};
use super::scene::{Painter, Picture, Scene, glyphs};
use super::theme::TerminalPalette;
use super::viewport::Viewport;
use super::widgets::border;
use crate::client::{Repainted, SessionEvent};
use crate::model::{Canvas, Position};

/// Strides that one notch of the wheel pans.
const WHEEL_STEP: i32 = 2;
/// A mouse that reports dots may slip by this many during a click.
const SLIP_DOTS: i32 = 3;

/// A press on the picture that has not been released.
struct Gesture {
    pressed_at: Pointer,
    viewport_at_press: Viewport,
    /// Set once the mouse leaves the pressed pixel, and kept even if it comes back.
    is_drag: bool,
}

pub struct CanvasView {
    pub viewport: Viewport,
    downscaled: DownscaleCache,
    /// Set while the terminal has graphics.
    painter: Option<Painter>,
    gesture: Option<Gesture>,
}

impl CanvasView {
    pub fn new(viewport: Viewport) -> Self {
        Self { viewport, downscaled: DownscaleCache::default(), painter: None, gesture: None }
    }

    pub fn handle_event(&mut self, event: &SessionEvent) {
        match event {
            SessionEvent::Pixel(pixel) => self.handle_pixel(pixel.position),
            SessionEvent::Reloaded => self.handle_new_canvas(),
            _ => {}
        }
    }

    pub fn handle_repainted(&mut self, repainted: Repainted) {
        match repainted {
            Repainted::Pixels(positions) => {
                positions.into_iter().for_each(|it| self.handle_pixel(it))
            }
            Repainted::All => self.handle_new_canvas(),
        }
    }

    fn handle_pixel(&mut self, position: Position) {
        self.downscaled.forget(position);
        if let Some(painter) = &mut self.painter {
            painter.handle_pixel(position);
        }
    }

    pub fn handle_new_canvas(&mut self) {
        self.downscaled.forget_all();
        self.painter = None;
    }

    /// Pans and zooms. Returns the pixel that was clicked: pressed and released, and not dragged.
    pub fn handle_mouse(&mut self, action: Mouse, at: Pointer) -> Option<Position> {
        let viewport = &mut self.viewport;
        match action {
            Mouse::Press => {
                let gesture =
                    Gesture { pressed_at: at, viewport_at_press: *viewport, is_drag: false };
                self.gesture = viewport.picture().contains(at.cell).then_some(gesture);
            }
            Mouse::Drag => self.drag(at),
            Mouse::Release => {
                self.drag(at);
                let click = self.gesture.take().filter(|it| !it.is_drag)?;
                return click.viewport_at_press.pixel_at(click.pressed_at);
            }
            Mouse::Wheel(direction) => {
                viewport.pan(direction.times(WHEEL_STEP * viewport.stride()))
            }
            Mouse::CtrlWheel(Direction::Up) => viewport.zoom_in(viewport.pixel_at(at)?),
            Mouse::CtrlWheel(Direction::Down) => {
                viewport.zoom_out(viewport.pixel_at(at).unwrap_or(viewport.center()))
            }
            Mouse::CtrlWheel(_) | Mouse::Move | Mouse::RightPress => {}
        }
        None
    }

    fn drag(&mut self, to: Pointer) {
        self.gesture.take_if(|gesture| !gesture.viewport_at_press.has_shape_of(&self.viewport));
        let Some(Gesture { pressed_at, viewport_at_press: viewport, is_drag }) = &mut self.gesture
        else {
            return;
        };
        let (start, end) = (viewport.dot_at(*pressed_at), viewport.dot_at(to));
        let moved = (end - start).abs();
        let has_slipped = viewport.resolution().reports_dots && moved.x.max(moved.y) <= SLIP_DOTS;
        *is_drag |= !has_slipped && viewport.pixel_at(to) != viewport.pixel_at(*pressed_at);
        if *is_drag {
            self.viewport = viewport.dragged(start, end);
        }
    }

    /// Draws the canvas with its border. With graphics it only empties the picture's cells, and
    /// [`CanvasView::picture`] has what goes in those that stay empty.
    pub fn draw(
        &mut self,
        scene: Scene,
        canvas: &Canvas,
        colors: &TerminalPalette,
        buffer: &mut Buffer,
    ) {
        let (viewport, last) = (self.viewport, self.painter.take());
        border::draw(&viewport, buffer);
        if viewport.resolution().has_graphics() {
            Clear.render(viewport.picture().intersection(buffer.area), buffer);
            self.painter = Some(Painter::new(last, scene, viewport, colors.palette()));
        } else {
            glyphs::draw(&scene, &viewport, canvas, colors, &mut self.downscaled, buffer);
        }
    }

    /// `None` without graphics, and unless the canvas has been drawn since the last call.
    pub fn picture<'a>(&'a mut self, canvas: &'a Canvas) -> Option<Picture<'a>> {
        self.painter.as_mut()?.take_picture(canvas)
    }
}
