//! The end of an event: the whole picture beside the leaders, until the player goes back to look closer.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::layout::Layout;
use super::{PlayScreen, ViewContext};
use crate::tui::projector::divide_for_standings;
use crate::tui::viewport::{Viewport, Zoom};
use crate::tui::widgets::{key_hints, standings, status_overlay};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Finale {
    #[default]
    NotYet,
    Showing,
    Dismissed,
}

impl Finale {
    pub fn follow(&mut self, view: ViewContext) {
        *self = match (*self, view.board.conditions.is_over(view.now)) {
            (_, false) => Self::NotYet,
            (Self::NotYet, true) => Self::Showing,
            (unchanged, true) => unchanged,
        };
    }
}

impl PlayScreen {
    pub(super) fn draw_finale(&mut self, layout: Layout, view: ViewContext, buffer: &mut Buffer) {
        let top = layout.announcements.bottom();
        let (canvas_area, standings) =
            divide_for_standings(Rect { y: top, height: layout.hint.y - top, ..self.area });
        if let Some(canvas) = view.canvas {
            let whole = Viewport::new(
                canvas.size(),
                canvas_area,
                Zoom::fitting(canvas.size(), canvas_area),
            );
            let playing = std::mem::replace(&mut self.canvas_view.viewport, whole);
            self.canvas_view.draw(canvas, &self.colors, buffer, |_, _, color| color);
            self.canvas_view.viewport = playing;
        }
        standings.inspect(|&area| standings::draw(area, view, buffer));
        status_overlay::draw(canvas_area, view, buffer);
        key_hints(&[("Esc", "look around"), ("q", "quit")], layout.hint.width)
            .centered()
            .render(layout.hint, buffer);
    }
}
