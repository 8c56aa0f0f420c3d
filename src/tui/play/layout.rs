//! Where each part of the playing screen goes.

use ratatui::layout::{Constraint, Layout as Split, Margin, Rect};

use crate::tui::quiz::make_room;

use crate::tui::widgets::swatches::Grid;
use crate::tui::widgets::too_small;

/// Narrower than this, the status goes under the palette and not beside it.
const SIDE_BY_SIDE: u16 = 72;
const WIDEST_DOCK: u16 = 110;

/// The room that the layers ask for. The canvas gets what is left.
#[derive(Clone, Copy, Default)]
pub struct Reserved {
    pub warning_rows: u16,
    pub announcement_rows: u16,
    pub quiz_rows: u16,
    pub panel_columns: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub header: Rect,
    pub warning: Rect,
    pub announcements: Rect,
    /// The room for the picture and its border.
    pub canvas_area: Rect,
    pub panel: Rect,
    pub quiz: Rect,
    pub dock: Rect,
    pub swatches: Rect,
    pub status: Rect,
    pub hint: Rect,
}

impl Layout {
    /// Every part is empty if the terminal is too small to play in.
    pub fn new(area: Rect, grid: Grid, reserved: Reserved) -> Self {
        let Reserved { warning_rows, announcement_rows, quiz_rows, panel_columns } = reserved;
        if too_small::is(area) {
            return Self::default();
        }
        let beside = area.width >= SIDE_BY_SIDE;
        let palette_rows = grid.rows().min((area.height / 8).max(2));
        let dock_rows = if beside { palette_rows } else { palette_rows + 2 };
        let [header, warning, announcements, body, dock, hint] = area.layout(&Split::vertical([
            Constraint::Length(1),
            Constraint::Length(warning_rows),
            Constraint::Length(announcement_rows),
            Constraint::Fill(1),
            Constraint::Length(dock_rows),
            Constraint::Length(1),
        ]));
        let (body, quiz) = make_room(body, quiz_rows);
        let inside =
            dock.centered_horizontally(Constraint::Max(WIDEST_DOCK)).inner(Margin::new(1, 0));
        let [swatches, status] = inside.layout(&if beside {
            let width = grid.width(inside.width - 46);
            Split::horizontal([Constraint::Length(width), Constraint::Fill(1)]).spacing(1)
        } else {
            Split::vertical([Constraint::Length(palette_rows), Constraint::Length(2)])
        });
        let panel_width = panel_columns.min(area.width - 12);
        let [body, panel] =
            body.layout(&Split::horizontal([Constraint::Fill(1), Constraint::Length(panel_width)]));
        Self {
            header,
            warning,
            announcements,
            canvas_area: body,
            panel,
            quiz,
            dock,
            swatches,
            status,
            hint,
        }
    }
}
