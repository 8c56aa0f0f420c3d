//! Which part of the canvas is where on the screen.
//!
//! A cell is two square *dots*, one above the other. A *unit* is the smallest thing drawn: a pixel,
//! or when zoomed far out, a square block of them.

use std::fmt;
use std::ops::Range;

use ratatui::layout::{Margin, Position as Cell, Rect};

use super::input::Direction;
use crate::model::{Position, Size};

const BORDER: Margin = Margin::new(1, 1);

/// Each unit is `dots` dots and `pixels` pixels across. One of the two is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zoom {
    pub dots: u16,
    pub pixels: u16,
}

impl Zoom {
    /// Two columns and one row.
    pub const NORMAL: Self = Self::magnified(2);
    const LARGEST: Self = Self::magnified(8);

    const fn magnified(dots: u16) -> Self {
        Self { dots, pixels: 1 }
    }

    /// The largest zoom at which the whole canvas fits in `cells`.
    pub fn fitting(size: Size, cells: Rect) -> Self {
        let (across, down) = (cells.width.max(1), cells.height.max(1).saturating_mul(2));
        match (across / size.width()).min(down / size.height()) {
            0 => Self {
                dots: 1,
                pixels: size.width().div_ceil(across).max(size.height().div_ceil(down)),
            },
            dots => Self::magnified(dots),
        }
    }

    /// Whether each cell lies within one pixel, so that the mouse can point at pixels.
    pub fn is_exact(self) -> bool {
        self.dots.is_multiple_of(2)
    }

    /// This or the next smaller zoom that does not split pixels across cells needlessly.
    pub fn playable(self) -> Self {
        Self { dots: (self.dots & !1).max(1), ..self }
    }

    fn closer(self) -> Self {
        match self.pixels {
            1 => Self::magnified(
                (self.dots + 1).next_power_of_two().min(Self::LARGEST.dots).max(self.dots),
            ),
            pixels => Self { dots: 1, pixels: pixels.next_power_of_two() / 2 },
        }
    }

    fn further(self, fitting: Self) -> Self {
        match self.dots {
            1 => Self { dots: 1, pixels: (self.pixels * 2).min(fitting.pixels).max(self.pixels) },
            dots => Self::magnified(dots.next_power_of_two() / 2),
        }
    }
}

/// Shows the zoom relative to the normal size, such as `2x` or `1/4`.
impl fmt::Display for Zoom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.dots {
            1 => write!(f, "1/{}", self.pixels * 2),
            dots => write!(f, "{}x", f32::from(dots) / 2.0),
        }
    }
}

/// One direction of the view, counted in units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Axis {
    first: i32,
    shown: i32,
    total: i32,
}

impl Axis {
    fn new(pixels: u16, room_dots: i32, zoom: Zoom) -> Self {
        let total = pixels.div_ceil(zoom.pixels).into();
        Self { first: 0, shown: (room_dots / i32::from(zoom.dots)).min(total), total }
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
    zoom: Zoom,
    x: Axis,
    y: Axis,
}

impl Viewport {
    /// Starts at the canvas's centre, and leaves no room for a border.
    pub fn new(size: Size, room: Rect, zoom: Zoom) -> Self {
        Self::in_room(size, room, false, zoom)
    }

    /// Leaves room for a border, unless the whole canvas fits only without one.
    pub fn framed(size: Size, room: Rect, zoom: Zoom) -> Self {
        Self::in_room(size, room, true, zoom)
    }

    fn in_room(size: Size, room: Rect, wants_border: bool, zoom: Zoom) -> Self {
        let within = |bounds: Rect| {
            let x = Axis::new(size.width(), bounds.width.into(), zoom);
            let y = Axis::new(size.height(), i32::from(bounds.height) * 2, zoom);
            Self { size, room, wants_border, bounds, zoom, x, y }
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

    /// Keeps the centre where it is, as the terminal or the canvas changes size.
    pub fn reshape(&mut self, size: Size, room: Rect) {
        if (size, room) != (self.size, self.room) {
            let center = self.center();
            *self = Self::in_room(size, room, self.wants_border, self.zoom);
            self.center_on(center);
        }
    }

    /// Whether the two differ only in how far they are panned.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        (self.size, self.bounds, self.zoom) == (other.size, other.bounds, other.zoom)
    }

    /// The cells that the picture takes, in the middle of `bounds`.
    pub fn picture(&self) -> Rect {
        let dots = |axis: Axis| axis.shown as u16 * self.zoom.dots;
        let (width, height) = (dots(self.x), dots(self.y).div_ceil(2));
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

    /// The pixel under a cell. Unless the zoom is exact, it is only one of several there.
    pub fn pixel_at(&self, cell: Cell) -> Option<Position> {
        let picture = self.picture();
        let pixel = |axis: Axis, dot: u16| {
            let pixels = i32::from(self.zoom.pixels);
            (axis.first + i32::from(dot / self.zoom.dots)) * pixels + pixels / 2
        };
        picture.contains(cell).then(|| {
            self.size
                .clamp(pixel(self.x, cell.x - picture.x), pixel(self.y, (cell.y - picture.y) * 2))
        })
    }

    /// One pixel of each unit that is shown.
    pub fn samples(&self) -> impl Iterator<Item = Position> {
        let ((columns, rows), size, pixels) =
            (self.units(), self.size, i32::from(self.zoom.pixels));
        rows.flat_map(move |y| columns.clone().map(move |x| size.clamp(x * pixels, y * pixels)))
    }

    /// The cells that show a pixel, if any do.
    pub fn cells_of(&self, position: Position) -> Option<Rect> {
        let (picture, dots) = (self.picture(), self.zoom.dots);
        let (x, y) = self.unit_of(position);
        let dot = |axis: Axis, unit| {
            axis.units().contains(&unit).then(|| (unit - axis.first) as u16 * dots)
        };
        let (left, top) = (dot(self.x, x)?, dot(self.y, y)?);
        let cells = Rect::new(picture.x + left, picture.y + top / 2, dots, dots.div_ceil(2));
        self.size.contains(position).then_some(cells)
    }

    /// Moves the view by some units.
    pub fn pan(&mut self, (right, down): (i32, i32)) {
        self.x.scroll_to(self.x.first + right);
        self.y.scroll_to(self.y.first + down);
    }

    /// This view, with the picture pulled from one cell to another.
    pub fn dragged(mut self, from: Cell, to: Cell) -> Self {
        let units = |from: u16, to: u16, dots_per_cell: i32| {
            (i32::from(from) - i32::from(to)) * dots_per_cell / i32::from(self.zoom.dots)
        };
        self.pan((units(from.x, to.x, 1), units(from.y, to.y, 2)));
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
        self.set_zoom(self.zoom.closer(), around);
    }

    /// Stops once the whole canvas fits.
    pub fn zoom_out(&mut self, around: Position) {
        if !self.shows_all() || self.zoom.dots > Zoom::NORMAL.dots {
            self.set_zoom(self.zoom.further(self.fitting()), around);
        }
    }

    /// The border is given up for a picture that shows every pixel, and not for a blurred one.
    pub fn fitting(&self) -> Zoom {
        let whole = Zoom::fitting(self.size, self.room);
        let keeps_border = self.wants_border && whole.pixels > 1;
        if keeps_border { Zoom::fitting(self.size, self.room.inner(BORDER)) } else { whole }
    }

    /// Keeps `around` where it is on the screen, as far as the canvas's edges allow.
    pub fn set_zoom(&mut self, zoom: Zoom, around: Position) {
        let was_at = self.cells_of(around);
        *self = Self::in_room(self.size, self.room, self.wants_border, zoom);
        self.center_on(around);
        if let (Some(now_at), Some(was_at)) = (self.cells_of(around), was_at) {
            *self = self.dragged(now_at.as_position(), was_at.as_position());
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

    #[test]
    fn zooming_out_ends_at_the_fit_and_zooming_in_comes_back() {
        let size = Size::new(1000, 1000).unwrap();
        let mut viewport = Viewport::new(size, Rect::new(1, 2, 78, 18), Zoom::NORMAL);
        let mut levels = |step: fn(&mut Viewport, Position), count| {
            let level = |_| {
                step(&mut viewport, size.center());
                viewport.zoom().to_string()
            };
            (0..count).map(level).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(levels(Viewport::zoom_out, 7), "1/2 1/4 1/8 1/16 1/32 1/56 1/56");
        assert_eq!(levels(Viewport::zoom_in, 9), "1/32 1/16 1/8 1/4 1/2 1x 2x 4x 4x");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_pixel_zoomed_around_stays_in_bounds_and_under_its_cells(
            (width, height) in (1..=4096_u32, 1..=4096_u32),
            (columns, rows) in (10..250_u16, 6..70_u16),
            (x, y) in (0..4096, 0..4096),
            steps in prop::collection::vec(any::<bool>(), 1..12),
        ) {
            let (size, bounds) = (Size::new(width, height).unwrap(), Rect::new(1, 2, columns, rows));
            let (mut viewport, pixel) = (Viewport::framed(size, bounds, Zoom::NORMAL), size.clamp(x, y));
            viewport.reveal(pixel);
            for closer in steps {
                if closer { viewport.zoom_in(pixel) } else { viewport.zoom_out(pixel) }
                let cells = viewport.cells_of(pixel).unwrap();
                prop_assert_eq!(bounds.intersection(cells), cells);
                if viewport.zoom().is_exact() {
                    prop_assert!(cells.positions().all(|cell| viewport.pixel_at(cell) == Some(pixel)));
                }
            }
            viewport.set_zoom(viewport.fitting(), pixel);
            prop_assert!(viewport.shows_all());
        }
    }
}
