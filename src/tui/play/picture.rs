//! The canvas and all that is drawn over it, bottom layer first.

use ratatui::buffer::Buffer;
use ratatui::style::Style;

use super::cursor::CursorState;
use super::{PlayScreen, ViewContext};
use crate::client::PlayerState;
use crate::model::Request;
use crate::tui::activity_overlay;
use crate::tui::widgets::marks::{self, Marker};
use crate::tui::widgets::minimap::Minimap;
use crate::tui::widgets::{border, outline};

const CURSOR: Marker = Marker { pair: ["[", "]"], single: "+" };
const ARMED: Marker = Marker { pair: ["<", ">"], single: "◆" };
const BARRED: Marker = Marker { pair: ["×", "×"], single: "×" };
const UNCONFIRMED: Marker = Marker { pair: ["·", "·"], single: "·" };

impl PlayScreen {
    pub(super) fn draw_picture(&mut self, view: ViewContext, buffer: &mut Buffer) {
        let Some(canvas) = view.canvas else { return };
        if self.modes.heat {
            let heat = self.activity_overlay.heat(
                &self.canvas_view.viewport,
                self.colors.depth(),
                view.now,
            );
            self.canvas_view.draw(canvas, &self.colors, buffer, heat);
        } else {
            self.canvas_view.draw(canvas, &self.colors, buffer, |_, _, color| color);
            self.draw_template(buffer);
        }
        outline::draw(&view.board.conditions.protected, &self.canvas_view.viewport, buffer);
        self.draw_selection(buffer);
        border::draw(&self.canvas_view.viewport, buffer);
        self.activity_overlay.draw_flashes(&self.canvas_view.viewport, view.now, buffer);
        activity_overlay::draw_intents(
            view.session.subscriptions().intents(),
            &self.canvas_view.viewport,
            buffer,
        );
        self.draw_cursor(view, buffer);
        if let Some(minimap) = self.minimap() {
            minimap.draw(canvas, &self.colors, &mut self.minimap, buffer);
        }
    }

    /// It steps aside for the cursor.
    pub(super) fn minimap(&self) -> Option<Minimap> {
        let cursor = self.canvas_view.viewport.cells_of(self.cursor.position()).unwrap_or_default();
        Minimap::new(&self.canvas_view.viewport)
            .filter(|it| self.modes.minimap && !it.area().intersects(cursor))
    }

    fn draw_cursor(&self, view: ViewContext, buffer: &mut Buffer) {
        let (viewport, cursor) = (&self.canvas_view.viewport, self.cursor.position());
        // An unconfirmed pixel keeps its old colour, even under the cursor.
        let pending = view
            .session
            .player()
            .and_then(PlayerState::pending)
            .and_then(Request::pixel)
            .map(|it| it.position);
        if let Some(position) = pending {
            marks::mark(viewport, position, UNCONFIRMED, Style::new(), buffer);
        }
        if self.tools.is_some() {
            marks::mark(viewport, cursor, CURSOR, Style::new(), buffer);
        } else if view.board.conditions.is_protected(cursor) {
            marks::mark(viewport, cursor, BARRED, Style::new(), buffer);
        } else if pending != Some(cursor) {
            let (sign, pointers): (Marker, &[&str]) = match self.cursor.state(view.now) {
                CursorState::Hovering => (CURSOR, &[]),
                CursorState::Selected => (CURSOR, &["▸", "◂"]),
                CursorState::Armed => (ARMED, &["▶", "◀"]),
            };
            marks::mark(viewport, cursor, sign, self.colors.style(self.color), buffer);
            marks::point_at(viewport, cursor, pointers, buffer);
        }
    }
}
