//! What the mouse does.

use ratatui::layout::Position as Cell;

use super::dialogs::Dialog;
use super::finale::Finale;
use super::{PlayScreen, Toast, ViewContext};
use crate::model::Position;
use crate::tui::input::Mouse;

impl PlayScreen {
    pub(super) fn handle_mouse(&mut self, action: Mouse, cell: Cell, view: ViewContext) {
        if self.dialog.is_some() {
            self.dialog.take_if(|it| matches!(it, Dialog::Help { .. }) && action == Mouse::Press);
            return;
        }
        if self.finale == Finale::Showing {
            return;
        }
        let minimap =
            self.minimap().filter(|it| it.area().contains(cell) && !self.canvas_view.is_pressed());
        if let (Some(minimap), Mouse::Press) = (&minimap, action) {
            minimap
                .position_at(cell)
                .inspect(|&position| self.canvas_view.viewport.center_on(position));
            return self.cursor.move_to(self.canvas_view.viewport.center());
        }
        if self.handle_tool_mouse(action, cell) {
            return;
        }
        if let Some(position) = self.canvas_view.handle_mouse(action, cell) {
            self.click(position, view);
        }
        match (action, self.canvas_view.viewport.pixel_at(cell).filter(|_| minimap.is_none())) {
            (Mouse::Move | Mouse::Wheel(_) | Mouse::CtrlWheel(_), Some(at)) => {
                self.cursor.hover(at, view.now)
            }
            (Mouse::RightPress, Some(at)) if self.canvas_view.viewport.zoom().is_exact() => {
                self.pick_color(at, view)
            }
            (Mouse::RightPress, Some(_)) => {
                self.toast(Toast::Bad("Zoom in to pick a colour".to_owned()), view)
            }
            (Mouse::Press, None) => self.press_beside_picture(cell, view),
            _ => {}
        }
    }

    fn press_beside_picture(&mut self, cell: Cell, view: ViewContext) {
        if let Some(color) = self.layout.and_then(|layout| self.swatches(layout).color_at(cell)) {
            self.choose(color);
        }
        let listed = self.panel(view).and_then(|panel| panel.position_at(cell));
        if let Some(position) = listed.filter(|&position| view.board.size.contains(position)) {
            self.jump(position, view);
        }
    }

    /// Where a cell covers several pixels, a click comes closer and selects none of them.
    fn click(&mut self, position: Position, view: ViewContext) {
        self.toast = None;
        if !self.canvas_view.viewport.zoom().is_exact() {
            self.cursor.move_to(position);
            self.canvas_view.viewport.zoom_in(position);
        } else if self.cursor.click(position, view.now) {
            self.place(view);
        }
    }
}
