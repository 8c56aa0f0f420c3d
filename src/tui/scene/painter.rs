//! Draws the canvas and a scene in dots, and finds where they differ from the last frame's.

use embedded_graphics::geometry::{Point, Size as Dots};
use embedded_graphics::primitives::Rectangle;
use ratatui::layout::Rect;
use ratatui::style::Color;
use rustc_hash::FxHashSet;

use super::shapes::{self, Shape};
use super::{Scene, Tint};
use crate::model::{Area, Canvas, Palette, Position};
use crate::tui::bitmap::{self, Bitmap, Rgba};
use crate::tui::downscale;
use crate::tui::theme::{self, ColorDepth, TerminalPalette};
use crate::tui::viewport::Viewport;

/// After more new pixels than this between two frames, the whole picture counts as changed.
const MOST_REPAINTED: usize = 4096;
const DASH_DOTS: i32 = 3;

/// What the latest frame shows. It holds no dots, so its size does not depend on the window's.
pub struct Painter {
    viewport: Viewport,
    colors: TerminalPalette,
    tint: Tint,
    shapes: Vec<Shape>,
    repainted: Vec<Position>,
    /// `None` once the frame's picture has been taken.
    changes: Option<Changes>,
}

/// The cells that look different from the last frame's.
#[derive(Default)]
pub struct Changes {
    /// By a mark, which somebody may be waiting to see.
    pub urgent: Vec<Rect>,
    pub others: Vec<Rect>,
}

/// One frame's picture, of which a terminal paints the parts that it lacks.
pub struct Picture<'a> {
    painter: &'a Painter,
    canvas: &'a Canvas,
    pub changes: Changes,
}

impl Painter {
    /// Follows `last`. Without that, everything has changed.
    pub fn new(last: Option<Self>, scene: Scene, viewport: Viewport, palette: &Palette) -> Self {
        let (colors, last) = match last.filter(|it| it.colors.palette() == palette) {
            Some(Self { colors, viewport: was, tint, shapes, repainted, changes: None }) => {
                (colors, (was == viewport).then_some((tint, shapes, repainted)))
            }
            _ => (TerminalPalette::new(palette, ColorDepth::True), None),
        };
        let shapes = shapes::of(&scene, &viewport, &colors);
        let mut changes = Changes::default();
        match last.filter(|(.., repainted)| repainted.len() <= MOST_REPAINTED) {
            Some((old_tint, old_shapes, repainted)) => {
                let [old, new] = [&old_shapes, &shapes].map(FxHashSet::from_iter);
                changes
                    .urgent
                    .extend(old.symmetric_difference(&new).map(|it| viewport.cells_with(it.dots)));
                changes.others = retinted(&old_tint, &scene.tint, &viewport);
                changes.others.extend(repainted.into_iter().filter_map(|it| viewport.cells_of(it)));
            }
            None => changes.others.push(viewport.picture()),
        }
        Self {
            viewport,
            colors,
            tint: scene.tint,
            shapes,
            repainted: Vec::new(),
            changes: Some(changes),
        }
    }

    pub fn handle_pixel(&mut self, position: Position) {
        if self.repainted.len() <= MOST_REPAINTED && self.viewport.shows(position) {
            self.repainted.push(position);
        }
    }

    /// Gives each frame's picture once.
    pub fn take_picture<'a>(&'a mut self, canvas: &'a Canvas) -> Option<Picture<'a>> {
        let changes = self.changes.take()?;
        Some(Picture { painter: self, canvas, changes })
    }
}

/// The cells in which two tints may differ.
fn retinted(old: &Tint, new: &Tint, viewport: &Viewport) -> Vec<Rect> {
    let cells_of = |area: Area| viewport.cells_with(viewport.dots_of(area));
    let reach = |tint: &Tint| match tint {
        Tint::None => Vec::new(),
        Tint::Templates(templates) | Tint::Underlay(templates) => {
            templates.iter().map(|it| cells_of(it.area())).collect()
        }
        Tint::Fill(area, _) => vec![cells_of(*area)],
        Tint::Heat(_) | Tint::Spotlight(_) => vec![viewport.picture()],
    };
    match (old, new) {
        (Tint::Heat(old), Tint::Heat(new)) => {
            let side = viewport.zoom().pixels;
            let units = old.keys().chain(new.keys()).filter(|unit| old.get(unit) != new.get(unit));
            units
                .filter_map(|&(x, y)| viewport.cells_of(Position::new(x * side, y * side)))
                .collect()
        }
        _ if old == new => Vec::new(),
        _ => [reach(old), reach(new)].concat(),
    }
}

impl Picture<'_> {
    pub fn area(&self) -> Rect {
        self.painter.viewport.picture()
    }

    pub fn dots_in(&self, cells: Rect) -> Rectangle {
        let viewport = &self.painter.viewport;
        let [first, end] = [(cells.x, cells.y), (cells.right(), cells.bottom())]
            .map(|it| viewport.dot_at(it.into()));
        Rectangle::with_corners(first, end - Point::new(1, 1))
    }

    /// Paints some of the picture's cells.
    pub fn paint(&self, cells: Rect) -> Bitmap {
        let mut bitmap = Bitmap::filled(self.dots_in(cells), rgba(theme::BACKDROP));
        self.paint_units(&mut bitmap);
        for &Shape { dots, color, is_dashed } in &self.painter.shapes {
            let is_gap = |dot: Point| is_dashed && (dot.x + dot.y) / DASH_DOTS % 2 == 1;
            bitmap.fill(dots, |dot| rgba(if is_gap(dot) { theme::BLACK } else { color }));
        }
        bitmap
    }

    fn paint_units(&self, bitmap: &mut Bitmap) {
        let Painter { viewport, tint, colors, .. } = self.painter;
        let ((columns, rows), zoom) = (viewport.units(), viewport.zoom());
        let (start, Dots { width, height }) =
            (bitmap.area.top_left - viewport.origin(), bitmap.area.size);
        let across = runs(start.x, width, zoom.width, columns);
        let mut wrong = Vec::new();
        let mut lines = bitmap.dots.chunks_exact_mut(width as usize);
        for (y, dots_down) in runs(start.y, height, zoom.height, rows) {
            let Some(line) = lines.next() else { break };
            let mut filled = 0;
            for &(x, dots) in &across {
                line[filled..][..dots].fill(rgba(self.color_of(x, y)));
                filled += dots;
            }
            lines.by_ref().take(dots_down - 1).for_each(|next| next.copy_from_slice(line));
            if u32::from(zoom.height) >= shapes::ROOMY_DOTS {
                let pixels = across.iter().map(|&(x, _)| Position::new(x, y));
                wrong.extend(
                    pixels.filter_map(|it| Some((it, tint.wanted(it, self.canvas, colors)?))),
                );
            }
        }
        for (position, wanted) in wrong {
            let pixel = viewport.dots_of(Area::spanning(position, position));
            bitmap.fill(shapes::middle(pixel), |_| rgba(colors.fill(wanted)));
        }
    }

    fn color_of(&self, x: u16, y: u16) -> Color {
        let (Painter { viewport, tint, colors, .. }, canvas) = (self.painter, self.canvas);
        let side = viewport.zoom().pixels;
        let color = match side {
            1 => canvas.get(Position::new(x, y)).map_or(theme::BACKDROP, |it| colors.fill(it)),
            _ => downscale::mix(canvas, colors, side, x, y),
        };
        tint.apply((x, y), side, color, canvas, colors)
    }
}

/// The units that lie along `length` dots from the picture's dot `start`, each with how many of them it has.
fn runs(start: i32, length: u32, unit_dots: u16, units: std::ops::Range<i32>) -> Vec<(u16, usize)> {
    let (end, unit_dots) = (start + length as i32, i32::from(unit_dots));
    let run = |index: i32| {
        let dots = end.min((index + 1) * unit_dots) - start.max(index * unit_dots);
        ((units.start + index) as u16, dots as usize)
    };
    (start / unit_dots..((end - 1) / unit_dots + 1).min(units.len() as i32)).map(run).collect()
}

fn rgba(color: Color) -> Rgba {
    bitmap::opaque(theme::rgb_of(color))
}
