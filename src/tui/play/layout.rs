//! Where each part of the playing screen goes.

use ratatui::layout::{Constraint, Layout as Split, Margin, Rect};

use crate::tui::quiz::make_room;
use crate::tui::widgets::panel;
use crate::tui::widgets::swatches::Grid;

pub const SMALLEST: (u16, u16) = (36, 12);
/// Narrower than this, the status goes under the palette and not beside it.
const SIDE_BY_SIDE: u16 = 72;
const WIDEST_DOCK: u16 = 110;

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub header: Rect,
    pub announcements: Rect,
    /// The room for the picture, inside its frame.
    pub canvas_area: Rect,
    pub panel: Option<Rect>,
    pub quiz: Rect,
    pub dock: Rect,
    pub swatches: Rect,
    pub status: Rect,
    pub hint: Rect,
}

impl Layout {
    /// `None` if the terminal is too small to play in.
    pub fn new(
        area: Rect,
        grid: Grid,
        has_panel: bool,
        announcement_rows: u16,
        quiz_rows: u16,
    ) -> Option<Self> {
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            return None;
        }
        let beside = area.width >= SIDE_BY_SIDE;
        let palette_rows = grid.rows().min((area.height / 8).max(2));
        let dock_rows = if beside { palette_rows } else { palette_rows + 2 };
        let [header, announcements, body, dock, hint] = area.layout(&Split::vertical([
            Constraint::Length(1),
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
        let panel_width = if has_panel { panel::WIDTH.min(area.width - 12) } else { 0 };
        let [body, panel] =
            body.layout(&Split::horizontal([Constraint::Fill(1), Constraint::Length(panel_width)]));
        Some(Self {
            header,
            announcements,
            canvas_area: body.inner(Margin::new(1, 1)),
            panel: has_panel.then_some(panel),
            quiz,
            dock,
            swatches,
            status,
            hint,
        })
    }
}
