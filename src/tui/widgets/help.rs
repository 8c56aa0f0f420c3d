//! Keys or signs with what they mean, in a box that scrolls.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{popup, wrap};
use crate::tui::theme;

/// The widths of the left column's key and meaning, and of the right column's key.
const COLUMNS: [usize; 3] = [15, 22, 11];
/// In a narrower terminal there is one column, not two.
const TWO_COLUMN_WIDTH: u16 = 78;

pub struct Help {
    area: Rect,
    rows: Vec<Line<'static>>,
}

impl Help {
    pub fn new(area: Rect) -> Self {
        Self { area, rows: Vec::new() }
    }

    /// In one column.
    pub fn add_list(&mut self, entries: &[(&str, &str)]) {
        self.rows.extend(entries.iter().map(|it| Line::from_iter(entry(it, COLUMNS[0], 0))));
    }

    pub fn add_table(&mut self, entries: &[(&str, &str)]) {
        if self.area.width < TWO_COLUMN_WIDTH {
            return self.rows.extend(entries.iter().map(|it| Line::from_iter(entry(it, 0, 0))));
        }
        let (left, right) = entries.split_at(entries.len().div_ceil(2));
        for (index, first) in left.iter().enumerate() {
            let mut row = Line::from_iter(entry(first, COLUMNS[0], COLUMNS[1]));
            row.extend(right.get(index).into_iter().flat_map(|it| entry(it, COLUMNS[2], 0)));
            self.rows.push(row);
        }
    }

    pub fn add_gap(&mut self) {
        self.rows.push(Line::default());
    }

    pub fn add_note(&mut self, text: &str) {
        let rows = wrap(text, popup::inside(self.area).width.min(TWO_COLUMN_WIDTH));
        self.rows.extend(rows.into_iter().map(|row| Line::styled(row, theme::QUIET)));
    }

    /// How far it can scroll.
    pub fn hidden_rows(&self) -> usize {
        self.rows.len().saturating_sub(popup::inside(self.area).height.into())
    }

    pub fn draw(self, first_row: usize, buffer: &mut Buffer) {
        let (hidden, widest) = (self.hidden_rows(), self.rows.iter().map(Line::width).max());
        let title = if hidden > 0 { "Help: ↑↓ for more" } else { "Help" };
        let mut shown = self.rows[first_row.min(hidden)..][..self.rows.len() - hidden].to_vec();
        // The box keeps its width as it scrolls.
        if let (Some(first), Some(widest)) = (shown.first_mut(), widest) {
            first.push_span(" ".repeat(widest - first.width()));
        }
        popup::draw(title, theme::ACCENT, shown, self.area, buffer);
    }
}

fn entry(
    (key, meaning): &(&str, &str),
    key_width: usize,
    meaning_width: usize,
) -> [Span<'static>; 2] {
    [
        Span::styled(format!("{key:<key_width$} "), theme::KEY),
        format!("{meaning:<meaning_width$}").into(),
    ]
}
