//! What the mouse does.

use ratatui::layout::Position as Cell;

use super::dialogs::Dialog;
use super::finale::Finale;
use super::{Interface, Remark, Scene};
use crate::model::Position;
use crate::tui::input::Mouse;

impl Interface {
    pub(super) fn handle_mouse(&mut self, action: Mouse, cell: Cell, scene: Scene) {
        if self.dialog.is_some() {
            self.dialog.take_if(|it| matches!(it, Dialog::Help { .. }) && action == Mouse::Press);
            return;
        }
        if self.finale == Finale::Showing {
            return;
        }
        let minimap =
            self.minimap().filter(|it| it.area().contains(cell) && !self.lens.is_gripped());
        if let (Some(minimap), Mouse::Press) = (&minimap, action) {
            minimap.position_at(cell).inspect(|&position| self.lens.view.center_on(position));
            return self.aim.move_to(self.lens.view.center());
        }
        if self.handle_tool_mouse(action, cell) {
            return;
        }
        if let Some(position) = self.lens.handle_mouse(action, cell) {
            self.click(position, scene);
        }
        match (action, self.lens.view.pixel_at(cell).filter(|_| minimap.is_none())) {
            (Mouse::Move | Mouse::Wheel(_) | Mouse::CtrlWheel(_), Some(at)) => {
                self.aim.hover(at, scene.now)
            }
            (Mouse::RightPress, Some(at)) if self.lens.view.zoom().is_exact() => {
                self.pick_color(at, scene)
            }
            (Mouse::RightPress, Some(_)) => {
                self.remark(Remark::Bad("Zoom in to pick a colour".to_owned()), scene)
            }
            (Mouse::Press, None) => self.press_beside_picture(cell, scene),
            _ => {}
        }
    }

    fn press_beside_picture(&mut self, cell: Cell, scene: Scene) {
        if let Some(color) = self.layout.and_then(|layout| self.swatches(layout).color_at(cell)) {
            self.choose(color);
        }
        let listed = self.panel(scene).and_then(|panel| panel.position_at(cell));
        if let Some(position) = listed.filter(|&position| scene.board.size.contains(position)) {
            self.jump(position, scene);
        }
    }

    /// Where a cell covers several pixels, a click comes closer and selects none of them.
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
