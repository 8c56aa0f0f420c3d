//! A box with a list, in which one row may be chosen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::{key_hints, popup, spread};
use crate::tui::input::Direction;
use crate::tui::theme;

const WIDEST: u16 = 68;
/// Below the list: a gap, and the keys.
const FOOTER_ROWS: u16 = 2;

pub struct Menu {
    pub title: String,
    /// The two ends of each row.
    pub rows: Vec<(Line<'static>, Line<'static>)>,
    pub chosen: Option<usize>,
    pub keys: Vec<(&'static str, &'static str)>,
    /// The room that it has.
    pub area: Rect,
}

impl Menu {
    pub fn row_at(&self, cell: Cell) -> Option<usize> {
        let list = self.list();
        let index = self.first_row() + usize::from(cell.y.checked_sub(list.y)?);
        (list.contains(cell) && index < self.rows.len()).then_some(index)
    }

    pub fn draw(self, buffer: &mut Buffer) {
        let (frame, list, first) = (self.frame(), self.list(), self.first_row());
        popup::draw_frame(&self.title, theme::ACCENT, frame, buffer);
        for ((index, (left, right)), row) in
            self.rows.into_iter().enumerate().skip(first).zip(list.rows())
        {
            spread(left, right, row, buffer);
            if self.chosen == Some(index) {
                buffer.set_style(row, theme::badge(theme::ACCENT));
            }
        }
        if let Some(row) =
            popup::inside(frame).rows().next_back().filter(|row| row.y >= list.bottom())
        {
            key_hints(&self.keys, row.width).centered().render(row, buffer);
        }
    }

    fn frame(&self) -> Rect {
        let rows = self.rows.len().clamp(1, self.area.height.max(1).into()) as u16;
        popup::around(WIDEST, rows + FOOTER_ROWS, self.area)
    }

    fn list(&self) -> Rect {
        let inside = popup::inside(self.frame());
        Rect { height: inside.height.saturating_sub(FOOTER_ROWS), ..inside }
    }

    /// A long list turns a page when the chosen row leaves it.
    fn first_row(&self) -> usize {
        let height = usize::from(self.list().height.max(1));
        self.chosen.unwrap_or(0) / height * height
    }
}

/// The row that an arrow key or the wheel leads to.
pub fn step(chosen: Option<usize>, direction: Direction, rows: usize) -> Option<usize> {
    let last = rows.checked_sub(1)?;
    Some(match (chosen, direction) {
        (None, _) => 0,
        (Some(row), Direction::Up | Direction::Left) => row.saturating_sub(1).min(last),
        (Some(row), Direction::Down | Direction::Right) => (row + 1).min(last),
    })
}
