//! What each key does.

use super::dialogs::Dialog;
use super::finale::Finale;
use super::{Command, Interface, Remark, Scene};
use crate::model::Position;
use crate::tui::input::Key;
use crate::tui::viewport::Zoom;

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
        if self.finale != Finale::Showing && self.handle_tool_key(key, scene) {
            return;
        }
        match key {
            _ if self.layout.is_none() => {}
            Key::Escape | Key::Enter if self.finale == Finale::Showing => {
                self.finale = Finale::Dismissed
            }
            _ if self.finale == Finale::Showing => {}
            Key::Enter => self.press_enter(scene),
            Key::Escape => {
                self.aim.let_go();
                self.remark = None;
            }
            Key::Arrow(direction) => self.choose(self.grid().step(self.color, direction)),
            Key::Tab => {
                self.modes.panel ^= true;
                self.fit_to(scene);
                self.lens.view.reveal(self.aim.cursor());
            }
            _ => match (key.step(), key) {
                (Some(step), _) => self.step_cursor(step),
                (None, Key::Char(letter)) => self.handle_letter(letter.to_ascii_lowercase(), scene),
                (None, _) => {}
            },
        }
    }

    fn handle_letter(&mut self, letter: char, scene: Scene) {
        let (view, cursor) = (&mut self.lens.view, self.aim.cursor());
        match letter {
            '?' => self.open(Dialog::Help { first_row: 0 }),
            '+' | '=' => view.zoom_in(cursor),
            '-' | '_' => view.zoom_out(cursor),
            '0' => view.set_zoom(Zoom::NORMAL, cursor),
            'f' if view.zoom() == view.fitting().playable() => view.set_zoom(Zoom::NORMAL, cursor),
            'f' => view.set_zoom(view.fitting().playable(), cursor),
            'g' => self.open(Dialog::GoTo(String::new())),
            'e' => self.pick_color(cursor, scene),
            'u' => self.undo(scene),
            'n' => self.next_wrong_pixel(scene),
            't' => self.modes.template ^= true,
            'm' => self.modes.minimap ^= true,
            'r' => self.modes.heat ^= true,
            'b' => self.modes.bell ^= true,
            'x' => self.toggle_tools(scene),
            '1'..='9' if self.modes.panel => {
                self.jump_to_recent(letter as usize - '1' as usize, scene)
            }
            _ => {}
        }
    }

    pub(super) fn pick_color(&mut self, position: Position, scene: Scene) {
        if let Some(color) = scene.canvas.and_then(|canvas| canvas.get(position)) {
            self.choose(color);
            self.remark(
                Remark::Good(format!("Picked {}", scene.board.palette.swatch(color).name)),
                scene,
            );
        }
    }

    fn jump_to_recent(&mut self, index: usize, scene: Scene) {
        let recent =
            scene.session.subscriptions().activity().and_then(|(it, _)| it.recent.get(index));
        if let Some(recent) = recent.filter(|recent| scene.board.fits(recent.pixel)) {
            self.jump(recent.pixel.position, scene);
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
