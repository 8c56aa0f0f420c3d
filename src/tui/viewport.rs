//! Which part of the canvas is where on the screen, in the dots and units of [`zoom`](super::zoom).

use std::ops::Range;

use embedded_graphics::geometry::Point;
use embedded_graphics::primitives::Rectangle;
use ratatui::layout::{Margin, Rect};

use super::input::{Direction, Pointer};
use super::zoom::{Resolution, Zoom};
use crate::model::{Area, Position, Size};

const BORDER: Margin = Margin::new(1, 1);

/// One direction of the view, counted in units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Axis {
    first: i32,
    shown: i32,
    total: i32,
}

impl Axis {
    fn new(pixels: u16, unit_pixels: u16, room_dots: u16, unit_dots: u16) -> Self {
        let total = pixels.div_ceil(unit_pixels).into();
        Self { first: 0, shown: i32::from(room_dots / unit_dots).min(total), total }
    }

    fn scroll_to(&mut self, first: i32) {
        self.first = first.clamp(0, self.total - self.shown);
    }

    fn reveal(&mut self, unit: i32) {
        self.scroll_to(self.first.min(unit).max(unit + 1 - self.shown));
    }

    fn units(self) -> Range<i32> {
        self.first..self.first + self.shown
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    size: Size,
    /// The cells for the picture and its border.
    room: Rect,
    wants_border: bool,
    /// The cells that the picture may take.
    bounds: Rect,
    resolution: Resolution,
    zoom: Zoom,
    x: Axis,
    y: Axis,
}

impl Viewport {
    /// Starts at the canvas's centre, and leaves no room for a border.
    pub fn new(size: Size, room: Rect, resolution: Resolution, zoom: Zoom) -> Self {
        Self::in_room(size, room, false, resolution, zoom)
    }

    /// At the normal zoom. It leaves room for a border, unless the whole canvas fits only without one.
    pub fn framed(size: Size, room: Rect, resolution: Resolution) -> Self {
        Self::in_room(size, room, true, resolution, resolution.normal())
    }

    /// The whole canvas as large as it goes, with a border if there is room for one.
    pub fn whole(size: Size, room: Rect, resolution: Resolution) -> Self {
        Self::in_room(size, room, true, resolution, resolution.fitting(size, room))
    }

    fn in_room(
        size: Size,
        room: Rect,
        wants_border: bool,
        resolution: Resolution,
        zoom: Zoom,
    ) -> Self {
        let within = |bounds: Rect| {
            let across = bounds.width.saturating_mul(resolution.cell.width);
            let down = bounds.height.saturating_mul(resolution.cell.height);
            let x = Axis::new(size.width(), zoom.pixels, across, zoom.width);
            let y = Axis::new(size.height(), zoom.pixels, down, zoom.height);
            Self { size, room, wants_border, bounds, resolution, zoom, x, y }
        };
        let (bare, framed) = (within(room), within(room.inner(BORDER)));
        let keeps_border = wants_border && framed.shows_all() == bare.shows_all();
        let mut viewport = if keeps_border { framed } else { bare };
        viewport.center_on(size.center());
        viewport
    }

    pub fn room(&self) -> Rect {
        self.room
    }

    pub fn has_border(&self) -> bool {
        self.bounds != self.room
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn zoom(&self) -> Zoom {
        self.zoom
    }

    pub fn resolution(&self) -> Resolution {
        self.resolution
    }

    /// Whether the mouse can point at single pixels.
    pub fn is_exact(&self) -> bool {
        self.resolution.is_exact(self.zoom)
    }

    /// Keeps the centre where it is, as the terminal or the canvas changes. A new resolution
    /// brings back the normal zoom.
    pub fn reshape(&mut self, size: Size, room: Rect, resolution: Resolution) {
        if (size, room, resolution) != (self.size, self.room, self.resolution) {
            let center = self.center();
            let zoom = if resolution == self.resolution { self.zoom } else { resolution.normal() };
            *self = Self::in_room(size, room, self.wants_border, resolution, zoom);
            self.center_on(center);
        }
    }

    /// Whether the two differ only in how far they are panned.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        (self.size, self.bounds, self.zoom) == (other.size, other.bounds, other.zoom)
    }

    /// The cells that the picture takes, in the middle of `bounds`.
    pub fn picture(&self) -> Rect {
        let width = (self.x.shown as u16 * self.zoom.width).div_ceil(self.resolution.cell.width);
        let height = (self.y.shown as u16 * self.zoom.height).div_ceil(self.resolution.cell.height);
        let Rect { x, y, .. } = self.bounds;
        Rect::new(
            x + (self.bounds.width - width) / 2,
            y + (self.bounds.height - height) / 2,
            width,
            height,
        )
    }

    /// The columns and rows of units that are shown.
    pub fn units(&self) -> (Range<i32>, Range<i32>) {
        (self.x.units(), self.y.units())
    }

    /// The first and last pixel that are shown.
    pub fn corners(&self) -> (Position, Position) {
        let ((columns, rows), pixels) = (self.units(), i32::from(self.zoom.pixels));
        let last = self.size.clamp(columns.end * pixels - 1, rows.end * pixels - 1);
        (self.size.clamp(columns.start * pixels, rows.start * pixels), last)
    }

    pub fn center(&self) -> Position {
        let middle = |axis: Axis| (axis.first + axis.shown / 2) * i32::from(self.zoom.pixels);
        self.size.clamp(middle(self.x), middle(self.y))
    }

    /// How many pixels lie beyond one edge of the picture.
    pub fn hidden(&self, side: Direction) -> u16 {
        let (first, last) = self.corners();
        match side {
            Direction::Left => first.x,
            Direction::Up => first.y,
            Direction::Right => self.size.width() - 1 - last.x,
            Direction::Down => self.size.height() - 1 - last.y,
        }
    }

    pub fn shows_all(&self) -> bool {
        self.x.shown == self.x.total && self.y.shown == self.y.total
    }

    /// The pixel under the mouse. Unless the zoom is exact, it is only one of several there.
    pub fn pixel_at(&self, pointer: Pointer) -> Option<Position> {
        self.picture().contains(pointer.cell).then(|| self.pixel_nearest(pointer))
    }

    /// The same, but also for a mouse that has left the picture.
    pub fn pixel_nearest(&self, pointer: Pointer) -> Position {
        let dot = self.dot_at(pointer) - self.origin();
        let pixel = |axis: Axis, dot: i32, unit_dots: u16| {
            let unit = (dot / i32::from(unit_dots)).min(axis.shown - 1).max(0);
            let pixels = i32::from(self.zoom.pixels);
            (axis.first + unit) * pixels + pixels / 2
        };
        self.size
            .clamp(pixel(self.x, dot.x, self.zoom.width), pixel(self.y, dot.y, self.zoom.height))
    }

    /// Dots are counted from the terminal's top left corner.
    pub fn dot_at(&self, Pointer { cell, dot }: Pointer) -> Point {
        let along =
            |cell: u16, dots: u16, dot: u16| i32::from(cell) * i32::from(dots) + i32::from(dot);
        let size = self.resolution.cell;
        Point::new(along(cell.x, size.width, dot.0), along(cell.y, size.height, dot.1))
    }

    /// The picture's first dot.
    pub fn origin(&self) -> Point {
        self.dot_at(self.picture().as_position().into())
    }

    /// One pixel of each unit that is shown.
    pub fn samples(&self) -> impl Iterator<Item = Position> {
        let ((columns, rows), size, pixels) =
            (self.units(), self.size, i32::from(self.zoom.pixels));
        rows.flat_map(move |y| columns.clone().map(move |x| size.clamp(x * pixels, y * pixels)))
    }

    /// The dots that an area takes, which may lie outside the picture.
    pub fn dots_of(&self, area: Area) -> Rectangle {
        let start = |(x, y): (i32, i32)| {
            let (width, height) = (i32::from(self.zoom.width), i32::from(self.zoom.height));
            Point::new((x - self.x.first) * width, (y - self.y.first) * height)
        };
        let (right, bottom) = self.unit_of(area.position(area.size.area() - 1));
        let last = start((right + 1, bottom + 1)) - Point::new(1, 1);
        Rectangle::with_corners(
            self.origin() + start(self.unit_of(area.corner)),
            self.origin() + last,
        )
    }

    /// The picture's cells that have any of these dots.
    pub fn cells_with(&self, dots: Rectangle) -> Rect {
        let Some(last) = dots.bottom_right() else { return Rect::ZERO };
        let cells = |first: i32, last: i32, dots: u16| {
            let cell = |dot: i32, more: i32| {
                (dot.div_euclid(dots.into()) + more).clamp(0, i16::MAX.into()) as u16
            };
            (cell(first, 0), cell(last, 1) - cell(first, 0))
        };
        let (x, width) = cells(dots.top_left.x, last.x, self.resolution.cell.width);
        let (y, height) = cells(dots.top_left.y, last.y, self.resolution.cell.height);
        Rect::new(x, y, width, height).intersection(self.picture())
    }

    /// The cells that show a pixel, if any do.
    pub fn cells_of(&self, position: Position) -> Option<Rect> {
        self.shows(position)
            .then(|| self.cells_with(self.dots_of(Area::spanning(position, position))))
    }

    /// The area with all else that shows in its cells, where the mouse cannot tell those pixels apart.
    pub fn whole_cells(&self, area: Area) -> Area {
        let cells = self.cells_with(self.dots_of(area));
        if self.is_exact() || self.resolution.reports_dots || cells.is_empty() {
            return area;
        }
        let last_dot = (self.resolution.cell.width - 1, self.resolution.cell.height - 1);
        let last = Pointer { cell: (cells.right() - 1, cells.bottom() - 1).into(), dot: last_dot };
        let (first, last, pixels) = (
            self.pixel_nearest(cells.as_position().into()),
            self.pixel_nearest(last),
            self.zoom.pixels,
        );
        let [start, end] = [(first, 0), (last, pixels - 1)].map(|(it, more)| {
            self.size.clamp(
                (it.x / pixels * pixels + more).into(),
                (it.y / pixels * pixels + more).into(),
            )
        });
        Area::spanning(start, end)
    }

    pub fn shows(&self, position: Position) -> bool {
        let (x, y) = self.unit_of(position);
        self.size.contains(position) && self.x.units().contains(&x) && self.y.units().contains(&y)
    }

    /// How many units make a step that is easy to see.
    pub fn stride(&self) -> i32 {
        (self.resolution.cell.height / 2 / self.zoom.height).max(1).into()
    }

    /// Moves the view by some units.
    pub fn pan(&mut self, (right, down): (i32, i32)) {
        self.x.scroll_to(self.x.first + right);
        self.y.scroll_to(self.y.first + down);
    }

    /// This view, with the picture pulled from one dot to another.
    pub fn dragged(mut self, from: Point, to: Point) -> Self {
        let Point { x, y } = from - to;
        self.pan((x / i32::from(self.zoom.width), y / i32::from(self.zoom.height)));
        self
    }

    /// Pans no further than it takes to show a pixel.
    pub fn reveal(&mut self, position: Position) {
        let (x, y) = self.unit_of(position);
        self.x.reveal(x);
        self.y.reveal(y);
    }

    pub fn center_on(&mut self, position: Position) {
        let (x, y) = self.unit_of(position);
        self.x.scroll_to(x - self.x.shown / 2);
        self.y.scroll_to(y - self.y.shown / 2);
    }

    pub fn zoom_in(&mut self, around: Position) {
        self.set_zoom(self.resolution.closer(self.zoom), around);
    }

    /// Answers a click that cannot pick a pixel. Graphics have more steps, and so take two.
    pub fn zoom_towards(&mut self, clicked: Position) {
        self.zoom_in(clicked);
        if self.resolution.has_graphics() && self.zoom.height < self.resolution.cell.height {
            self.zoom_in(clicked);
        }
    }

    /// Stops once the whole canvas fits.
    pub fn zoom_out(&mut self, around: Position) {
        if !self.shows_all() || self.zoom.height > self.resolution.cell.height {
            self.set_zoom(self.resolution.further(self.zoom, self.fitting()), around);
        }
    }

    /// The border is given up for a picture that shows every pixel, and not for a blurred one.
    pub fn fitting(&self) -> Zoom {
        let whole = self.resolution.fitting(self.size, self.room);
        let keeps_border = self.wants_border && whole.pixels > 1;
        if keeps_border {
            self.resolution.fitting(self.size, self.room.inner(BORDER))
        } else {
            whole
        }
    }

    /// A zoom that shows the whole canvas, at which the mouse can point at pixels if there is one.
    pub fn playable(&self) -> Zoom {
        let playable = self.resolution.playable(self.size, self.room);
        if playable.pixels == 1 { playable } else { self.fitting() }
    }

    /// The zoom to start playing at: the normal one, or a smaller that shows all and is still exact.
    pub fn first_zoom(&self) -> Zoom {
        let (normal, whole) = (self.resolution.normal(), self.playable());
        if whole.height < normal.height && self.resolution.is_exact(whole) { whole } else { normal }
    }

    /// The zoom with this label, if the keys lead to one.
    pub fn zoom_labelled(&self, label: &str) -> Option<Zoom> {
        let shrunk = (1..16)
            .map(|power| Zoom::shrunk(1 << power))
            .filter(|it| it.pixels < self.fitting().pixels);
        let mut zooms = self.resolution.steps().chain(shrunk).chain([self.playable()]);
        zooms.find(|&zoom| self.resolution.label(zoom) == label)
    }

    /// Keeps `around` where it is on the screen, as far as the canvas's edges allow.
    pub fn set_zoom(&mut self, zoom: Zoom, around: Position) {
        let place = |it: &Self| {
            it.shows(around).then(|| it.dots_of(Area::spanning(around, around)).top_left)
        };
        let was_at = place(self);
        *self = Self::in_room(self.size, self.room, self.wants_border, self.resolution, zoom);
        self.center_on(around);
        if let (Some(now_at), Some(was_at)) = (place(self), was_at) {
            *self = self.dragged(now_at, was_at);
            self.reveal(around);
        }
    }

    fn unit_of(&self, position: Position) -> (i32, i32) {
        ((position.x / self.zoom.pixels).into(), (position.y / self.zoom.pixels).into())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const CELL_MOUSE: Resolution =
        Resolution { cell: ratatui::layout::Size::new(9, 19), reports_dots: false };
    const DOT_MOUSE: Resolution = Resolution { reports_dots: true, ..CELL_MOUSE };

    #[test]
    fn zooming_out_ends_at_the_fit_and_zooming_in_comes_back() {
        let size = Size::new(1000, 1000).unwrap();
        for (resolution, out, back) in [
            (
                Resolution::TEXT,
                "1/2 1/4 1/8 1/16 1/32 1/56 1/56",
                "1/32 1/16 1/8 1/4 1/2 1x 2x 4x 4x",
            ),
            (DOT_MOUSE, "8:1 4:1 2:1 1:1 1:2 1:3 1:3", "1:2 1:1 2:1 4:1 8:1 19:1 38:1 76:1 76:1"),
        ] {
            let mut viewport =
                Viewport::new(size, Rect::new(1, 2, 78, 18), resolution, resolution.normal());
            let mut levels = |step: fn(&mut Viewport, Position), count| {
                let level = |_| {
                    step(&mut viewport, size.center());
                    resolution.label(viewport.zoom())
                };
                (0..count).map(level).collect::<Vec<_>>().join(" ")
            };
            assert_eq!(levels(Viewport::zoom_out, 7), out);
            assert_eq!(levels(Viewport::zoom_in, 9), back);
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_pixel_zoomed_around_stays_in_bounds_and_under_the_mouse(
            (width, height) in (1..=4096_u32, 1..=4096_u32),
            (columns, rows) in (12..250_u16, 6..70_u16),
            (x, y) in (0..4096, 0..4096),
            steps in prop::collection::vec(any::<bool>(), 1..12),
            resolution in prop::sample::select(&[Resolution::TEXT, CELL_MOUSE, DOT_MOUSE][..]),
        ) {
            let (size, bounds) = (Size::new(width, height).unwrap(), Rect::new(1, 2, columns, rows));
            let (mut viewport, pixel) = (Viewport::framed(size, bounds, resolution), size.clamp(x, y));
            viewport.reveal(pixel);
            for closer in steps {
                if closer { viewport.zoom_in(pixel) } else { viewport.zoom_out(pixel) }
                let cells = viewport.cells_of(pixel).unwrap();
                prop_assert_eq!(bounds.intersection(cells), cells);
                let dots = viewport.dots_of(Area::spanning(pixel, pixel));
                let pointers = match resolution.reports_dots {
                    true => Vec::from_iter([dots.top_left, dots.bottom_right().unwrap()].map(|it| Pointer::at_dot((it.x, it.y), resolution.cell))),
                    false => Vec::from_iter(cells.positions().map(Pointer::from)),
                };
                if viewport.is_exact() {
                    prop_assert!(pointers.into_iter().all(|it| viewport.pixel_at(it) == Some(pixel)));
                }
            }
            for zoom in [viewport.fitting(), viewport.playable()] {
                viewport.set_zoom(zoom, pixel);
                prop_assert!(viewport.shows_all());
            }
        }
    }
}
