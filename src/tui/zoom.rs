//! How large the canvas's pixels are on a terminal.
//!
//! A *dot* is the smallest square that a terminal can colour: half a cell, or with graphics one
//! pixel of its window. A *unit* is the smallest thing drawn: one of the canvas's pixels, or when
//! zoomed far out, a square block of them.

use ratatui::layout::{Rect, Size as Dots};

use crate::model::Size;

/// How finely a terminal draws and points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolution {
    pub cell: Dots,
    /// Whether the mouse reports a dot, and not only a cell.
    pub reports_dots: bool,
}

/// Each unit is `width` by `height` dots, and `pixels` pixels across. A unit of several pixels is one dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zoom {
    pub width: u16,
    pub height: u16,
    pub pixels: u16,
}

impl Zoom {
    const fn magnified(dots: u16) -> Self {
        Self { width: dots, height: dots, pixels: 1 }
    }

    pub const fn shrunk(pixels: u16) -> Self {
        Self { width: 1, height: 1, pixels }
    }
}

impl Resolution {
    /// Half blocks.
    pub const TEXT: Self = Self { cell: Dots::new(1, 2), reports_dots: false };

    pub fn has_graphics(self) -> bool {
        self != Self::TEXT
    }

    /// A pixel is one row high.
    pub fn normal(self) -> Zoom {
        self.of_rows(1)
    }

    /// The largest zoom with square pixels at which the whole canvas fits in `cells`.
    pub fn fitting(self, size: Size, cells: Rect) -> Zoom {
        let across = cells.width.max(1).saturating_mul(self.cell.width);
        let down = cells.height.max(1).saturating_mul(self.cell.height);
        match (across / size.width()).min(down / size.height()) {
            0 => Zoom::shrunk(size.width().div_ceil(across).max(size.height().div_ceil(down))),
            dots => Zoom::magnified(dots),
        }
    }

    /// The same, or somewhat smaller if the mouse can then point at pixels.
    pub fn playable(self, size: Size, cells: Rect) -> Zoom {
        let whole = self.fitting(size, cells);
        match (cells.width / 2 / size.width()).min(cells.height / size.height()) {
            rows if rows > 0 && !self.reports_dots => self.of_rows(rows),
            _ => whole,
        }
    }

    /// Whether the mouse can point at single pixels.
    pub fn is_exact(self, zoom: Zoom) -> bool {
        let fills_cells = zoom.width.is_multiple_of(self.cell.width)
            && zoom.height.is_multiple_of(self.cell.height);
        zoom.pixels == 1 && (self.reports_dots || fills_cells)
    }

    pub fn closer(self, zoom: Zoom) -> Zoom {
        match zoom.pixels {
            1 => self.steps().find(|step| step.height > zoom.height).unwrap_or(zoom),
            pixels => Zoom::shrunk(pixels.next_power_of_two() / 2),
        }
    }

    /// Shrinks the canvas no further than `fitting` does.
    pub fn further(self, zoom: Zoom, fitting: Zoom) -> Zoom {
        let shrunk = Zoom::shrunk((zoom.pixels * 2).min(fitting.pixels).max(zoom.pixels));
        self.steps().take_while(|step| step.height < zoom.height).last().unwrap_or(shrunk)
    }

    /// With graphics it is dots to pixels, such as `4:1`. In text it is relative to the normal size.
    pub fn label(self, zoom: Zoom) -> String {
        match zoom.height {
            dots if self.has_graphics() => format!("{dots}:{}", zoom.pixels),
            1 => format!("1/{}", zoom.pixels * 2),
            dots => format!("{}x", f32::from(dots) / 2.0),
        }
    }

    /// Where the mouse reports only cells, such a pixel fills whole cells, and so is not quite square.
    fn of_rows(self, rows: u16) -> Zoom {
        let height = rows * self.cell.height;
        let width = if self.reports_dots { height } else { rows * 2 * self.cell.width };
        Zoom { width, height, pixels: 1 }
    }

    /// The zooms that the keys step through, from one dot for a pixel upwards.
    pub fn steps(self) -> impl Iterator<Item = Zoom> {
        let doublings = (0..).map(|power| Zoom::magnified(1 << power));
        let below_normal = doublings.take_while(move |it| it.height * 3 <= self.cell.height * 2);
        below_normal.chain([1, 2, 4].map(|rows| self.of_rows(rows)))
    }
}
