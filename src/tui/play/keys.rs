//! What each key does.

use super::aim::Grip;
use super::dialogs::Dialog;
use super::{Command, Interface, Remark, Scene};
use crate::tui::input::Key;

impl Interface {
    pub(super) fn handle_key(&mut self, key: Key, scene: Scene) {
        if key != Key::Enter {
            self.aim.press_other_key();
        }
        if let Some(dialog) = self.dialog.take() {
            return self.answer_dialog(dialog, key, scene);
        }
        if let Some(command) = Command::for_key(key) {
            return self.command(command, scene);
        }
        match key {
            _ if self.layout.is_none() => {}
            Key::Char('?') => self.open(Dialog::Help),
            Key::Enter => self.press_enter(scene),
            Key::Escape => {
                self.aim.let_go();
                self.remark = None;
            }
            Key::Arrow(direction) => self.choose(self.grid().step(self.color, direction)),
            _ => {
                if let Some(step) = key.step() {
                    self.step_cursor(step);
                }
            }
        }
    }

    fn press_enter(&mut self, scene: Scene) {
        self.lens.view.reveal(self.aim.cursor());
        if self.aim.press_enter(scene.now) {
            if self.place(scene) {
                self.aim.beware_of_repeats(scene.now);
            }
        } else if self.aim.grip(scene.now) == Grip::Armed {
            self.remark = None;
        } else if scene.session.lock(scene.now).is_some() {
            self.remark(Remark::Locked, scene);
        }
    }

    /// A cursor that has been panned out of sight starts from the nearest pixel in sight.
    fn step_cursor(&mut self, (right, down): (i32, i32)) {
        let view = &mut self.lens.view;
        let ((first, last), cursor) = (view.corners(), self.aim.cursor());
        let pixels = i32::from(view.zoom().pixels);
        let x = i32::from(cursor.x.max(first.x).min(last.x)) + right * pixels;
        let y = i32::from(cursor.y.max(first.y).min(last.y)) + down * pixels;
        self.aim.move_to(view.size().clamp(x, y));
        view.reveal(self.aim.cursor());
    }
}
