//! A scene's marks and outlines as rectangles of dots.

use embedded_graphics::geometry::{Point, Size as Dots};
use embedded_graphics::primitives::Rectangle;
use ratatui::style::Color;

use super::{Mark, Scene, Sign};
use crate::model::Area;
use crate::tui::theme::{self, TerminalPalette};
use crate::tui::viewport::Viewport;

/// A pixel of fewer dots across has no room for a sign within it.
pub const ROOMY_DOTS: u32 = 6;
/// The ring around a smaller pixel keeps this size, so that it can be found.
const SMALLEST_RING: u32 = 9;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    pub dots: Rectangle,
    pub color: Color,
    /// If set, dashes of black interrupt the colour.
    pub is_dashed: bool,
}

/// From the bottom up.
pub fn of(scene: &Scene, viewport: &Viewport, colors: &TerminalPalette) -> Vec<Shape> {
    let mut shapes = Shapes(Vec::new());
    for &area in &scene.protected {
        shapes.outline(viewport.dots_of(area), 1, theme::WHITE, true);
    }
    if let Some(area) = scene.selection {
        shapes.outline(viewport.dots_of(area).offset(2), 2, theme::ACCENT, true);
    }
    for &Mark { position, sign, color } in
        scene.marks.iter().filter(|it| viewport.shows(it.position))
    {
        let pixel = viewport.dots_of(Area::spanning(position, position));
        shapes.mark(pixel, sign, color.map(|it| colors.fill(it)));
    }
    shapes.0
}

/// The middle of a pixel, for a dot.
pub fn middle(pixel: Rectangle) -> Rectangle {
    pixel.offset(-(pixel.size.width.min(pixel.size.height) as i32) / 3)
}

struct Shapes(Vec<Shape>);

impl Shapes {
    fn mark(&mut self, pixel: Rectangle, sign: Sign, color: Option<Color>) {
        let is_roomy = pixel.size.height >= ROOMY_DOTS;
        if let Some(color) = color {
            self.fill(pixel, color);
        }
        match sign {
            Sign::Cursor => self.ring(pixel, 2, theme::WHITE),
            Sign::Selected => self.ring(pixel, 2, theme::ACCENT),
            Sign::Armed => self.ring(pixel, 3, theme::WARNING),
            Sign::Forbidden => self.ring(pixel, 2, theme::BUZZER),
            Sign::Aim => self.ring(pixel, 1, theme::ACCENT),
            Sign::Queued if is_roomy => self.outline(pixel.offset(-1), 1, theme::WHITE, true),
            Sign::Queued => {}
            Sign::Unconfirmed => self.fill(middle(pixel), theme::FAINT),
            Sign::Flash if is_roomy => self.outline(pixel, 2, theme::MUTED, false),
            Sign::Flash => {}
        }
    }

    /// A line around a pixel, between two black ones, so that it shows on any colour.
    fn ring(&mut self, pixel: Rectangle, thickness: u32, color: Color) {
        let inside = pixel.offset((SMALLEST_RING.saturating_sub(pixel.size.height) / 2) as i32);
        self.outline(inside.offset(thickness as i32 + 2), thickness + 2, theme::BLACK, false);
        self.outline(inside.offset(thickness as i32 + 1), thickness, color, false);
    }

    /// A line along the inside of a rectangle's edges.
    fn outline(&mut self, outer: Rectangle, thickness: u32, color: Color, is_dashed: bool) {
        let Dots { width, height } = outer.size;
        let (across, down) = (Dots::new(width, thickness), Dots::new(thickness, height));
        let far = |length: u32| length.saturating_sub(thickness) as i32;
        for (x, y, size) in
            [(0, 0, across), (0, far(height), across), (0, 0, down), (far(width), 0, down)]
        {
            let dots = Rectangle::new(outer.top_left + Point::new(x, y), size);
            self.0.push(Shape { dots, color, is_dashed });
        }
    }

    fn fill(&mut self, dots: Rectangle, color: Color) {
        self.0.push(Shape { dots, color, is_dashed: false });
    }
}
