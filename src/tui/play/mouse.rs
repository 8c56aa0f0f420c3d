//! What the mouse does.

use ratatui::layout::Position as Cell;

use super::dialogs::Dialog;
use super::{Interface, Scene};
use crate::model::Position;
use crate::tui::input::Mouse;

impl Interface {
    pub(super) fn handle_mouse(&mut self, action: Mouse, cell: Cell, scene: Scene) {
        if self.dialog.is_some() {
            self.dialog.take_if(|dialog| *dialog == Dialog::Help && action == Mouse::Press);
            return;
        }
        if let Some(position) = self.lens.handle_mouse(action, cell) {
            self.click(position, scene);
        }
        match action {
            Mouse::Move | Mouse::Wheel(_) | Mouse::CtrlWheel(_) => self.hover(cell, scene),
            Mouse::Press => self.press(cell),
            Mouse::Drag | Mouse::Release | Mouse::RightPress => {}
        }
    }

    fn hover(&mut self, cell: Cell, scene: Scene) {
        if let Some(position) = self.lens.view.pixel_at(cell) {
            self.aim.hover(position, scene.now);
        }
    }

    fn press(&mut self, cell: Cell) {
        if let Some(color) = self.layout.and_then(|layout| self.swatches(layout).color_at(cell)) {
            self.choose(color);
        }
    }

    fn click(&mut self, position: Position, scene: Scene) {
        self.remark = None;
        if !self.lens.view.zoom().is_exact() {
            self.aim.move_to(position);
            self.lens.view.zoom_in(position);
        } else if self.aim.click(position, scene.now) {
            self.place(scene);
        }
    }
}
