//! The palette as a grid of swatches.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect};

use crate::model::ColorIndex;
use crate::tui::input::Direction;
use crate::tui::theme::{self, TerminalPalette};

const MAX_COLUMNS: u16 = 16;

/// How a palette is laid out. The arrow keys move in it.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    colors: u16,
    columns: u16,
}

impl Grid {
    pub fn new(colors: usize) -> Self {
        let colors = colors as u16;
        Self { colors, columns: colors.div_ceil(2).min(MAX_COLUMNS) }
    }

    pub fn rows(self) -> u16 {
        self.colors.div_ceil(self.columns)
    }

    /// The width that the grid takes of `room`, with a column for the scroll marks.
    pub fn width(self, room: u16) -> u16 {
        self.columns * (room / self.columns).clamp(2, 6) + 1
    }

    /// Left and right run through the whole palette; up and down stay in the column. Both wrap.
    pub fn step(self, from: ColorIndex, direction: Direction) -> ColorIndex {
        let (from, Self { colors, columns }) = (u16::from(from.0), self);
        let column = from % columns;
        let bottom = column + (colors - 1 - column) / columns * columns;
        ColorIndex(match direction {
            Direction::Left => (from + colors - 1) % colors,
            Direction::Right => (from + 1) % colors,
            Direction::Up => from.checked_sub(columns).unwrap_or(bottom),
            Direction::Down if from == bottom => column,
            Direction::Down => from + columns,
        } as u8)
    }
}

/// A grid on the screen. If it has more rows than its area, it shows the page with the choice.
pub struct Swatches {
    pub grid: Grid,
    pub area: Rect,
    pub chosen: ColorIndex,
}

impl Swatches {
    pub fn color_at(&self, cell: Cell) -> Option<ColorIndex> {
        self.each().find(|(_, cells)| cells.contains(cell)).map(|(color, _)| color)
    }

    pub fn draw(&self, colors: &TerminalPalette, buffer: &mut Buffer) {
        for (color, cells) in self.each() {
            let inside = " ".repeat(usize::from(cells.width).saturating_sub(2));
            let text = if color == self.chosen { format!("[{inside}]") } else { inside + "  " };
            buffer.set_stringn(cells.x, cells.y, text, cells.width.into(), colors.style(color));
        }
        let (first, area) = (self.first_row(), self.area);
        let more = [
            (first > 0, area.y, "▲"),
            (first + area.height < self.grid.rows(), area.bottom() - 1, "▼"),
        ];
        for (_, y, arrow) in more.into_iter().filter(|(shown, ..)| *shown) {
            buffer.set_string(area.right() - 1, y, arrow, theme::KEY);
        }
    }

    fn first_row(&self) -> u16 {
        let (row, page) = (u16::from(self.chosen.0) / self.grid.columns, self.area.height.max(1));
        row / page * page
    }

    fn each(&self) -> impl Iterator<Item = (ColorIndex, Rect)> {
        let (Grid { colors, columns }, area) = (self.grid, self.area);
        let width = area.width.saturating_sub(1) / columns;
        let shown = (self.first_row() * columns..colors).take((area.height * columns).into());
        (0..).zip(shown).map(move |(place, color): (u16, u16)| {
            let cells =
                Rect::new(area.x + place % columns * width, area.y + place / columns, width, 1);
            (ColorIndex(color as u8), cells)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_wrap_also_where_the_last_row_is_short() {
        use Direction::*;
        let cases = [
            (16, 5, Right, 6),
            (16, 15, Right, 0),
            (16, 0, Left, 15),
            (16, 5, Down, 13),
            (16, 13, Down, 5),
            (16, 5, Up, 13),
            (36, 3, Up, 35),
            (36, 4, Up, 20),
            (36, 20, Down, 4),
            (255, 254, Right, 0),
        ];
        for (colors, from, direction, to) in cases {
            assert_eq!(Grid::new(colors).step(ColorIndex(from), direction), ColorIndex(to));
        }
    }
}
