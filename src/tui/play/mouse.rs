//! What the mouse does.

use ratatui::layout::Position as Cell;

use super::dialogs::Dialog;
use super::{Interface, Scene};
use crate::tui::input::Mouse;
use crate::tui::viewport::Viewport;

/// Units that one notch of the wheel pans.
const WHEEL_STEP: i32 = 2;

/// A press on the picture that has not been released.
pub struct Gesture {
    pressed_at: Cell,
    view_then: Viewport,
    /// Once it has left its pixel it is a drag, even if it comes back.
    is_drag: bool,
}

impl Gesture {
    fn move_to(&mut self, cell: Cell) {
        self.is_drag |= self.view_then.pixel_at(cell) != self.view_then.pixel_at(self.pressed_at);
    }
}

impl Interface {
    pub(super) fn handle_mouse(&mut self, action: Mouse, cell: Cell, scene: Scene) {
        if self.dialog.is_some() {
            self.dialog.take_if(|dialog| *dialog == Dialog::Help && action == Mouse::Press);
            return;
        }
        match action {
            Mouse::Move => self.hover(cell, scene),
            Mouse::Press => self.press(cell),
            Mouse::Drag => self.drag(cell),
            Mouse::Release => self.release(cell, scene),
            Mouse::Wheel(direction) => {
                self.lens.view.pan(direction.times(WHEEL_STEP));
                self.hover(cell, scene);
            }
            Mouse::RightPress | Mouse::CtrlWheel(_) => {}
        }
    }

    fn hover(&mut self, cell: Cell, scene: Scene) {
        if let Some(position) = self.lens.view.pixel_at(cell) {
            self.aim.hover(position, scene.now);
        }
    }

    fn press(&mut self, cell: Cell) {
        let view = self.lens.view;
        let gesture = Gesture { pressed_at: cell, view_then: view, is_drag: false };
        self.gesture = view.picture().contains(cell).then_some(gesture);
        if let Some(color) = self.layout.and_then(|layout| self.swatches(layout).color_at(cell)) {
            self.choose(color);
        }
    }

    fn drag(&mut self, cell: Cell) {
        let Some(gesture) = &mut self.gesture else { return };
        gesture.move_to(cell);
        if gesture.is_drag {
            self.lens.view = gesture.view_then.dragged(gesture.pressed_at, cell);
        }
    }

    fn release(&mut self, cell: Cell, scene: Scene) {
        self.drag(cell);
        let click = self.gesture.take().filter(|gesture| !gesture.is_drag);
        let Some(position) = click.and_then(|click| click.view_then.pixel_at(cell)) else { return };
        self.remark = None;
        if self.aim.click(position, scene.now) {
            self.place(scene);
        }
    }
}
