//! A pane that is a title over some rows, of which one is chosen.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position as Cell, Rect};
use ratatui::text::{Line, Span};

use crate::tui::theme;
use crate::tui::widgets::{fill, spread};

pub type Row = (Line<'static>, Line<'static>);

pub struct List {
    pub area: Rect,
    pub len: usize,
    pub chosen: Option<usize>,
    /// Whether its pages count from its end, as a log's do.
    pub is_from_end: bool,
}

impl List {
    pub fn row_at(&self, cell: Cell) -> Option<usize> {
        self.shown().nth(cell.y.checked_sub(self.area.y + 1)?.into())
    }

    /// `title` is its name, and a note. Only the rows in view are made.
    pub fn draw(
        &self,
        (name, note): (&str, Span),
        has_focus: bool,
        row: impl Fn(usize) -> Row,
        buffer: &mut Buffer,
    ) {
        fill(self.area, theme::SIDE, buffer);
        let mut lines = self.area.rows();
        let Some(top) = lines.next() else { return };
        fill(top, theme::PANEL, buffer);
        let name = Span::styled(
            format!(" {name} "),
            if has_focus { theme::badge(theme::ACCENT) } else { theme::KEY },
        );
        spread(name.into(), Line::from(vec![note, " ".into()]), top, buffer);
        for (index, line) in self.shown().zip(lines) {
            let (left, right) = row(index);
            spread(left, right, line.inner(Margin::new(1, 0)), buffer);
            if self.chosen == Some(index) && has_focus {
                buffer.set_style(line, theme::badge(theme::ACCENT));
            }
        }
    }

    /// It turns a page when the chosen row leaves it.
    fn shown(&self) -> Range<usize> {
        let height = usize::from(self.area.height.saturating_sub(1)).max(1);
        if self.is_from_end {
            let end = self.len - self.chosen.map_or(0, |it| self.len - 1 - it) / height * height;
            end.saturating_sub(height)..end
        } else {
            let first =
                (self.chosen.unwrap_or(0) / height * height).min(self.len.saturating_sub(height));
            first..self.len.min(first + height)
        }
    }
}
