//! What each key does.

use super::dialogs::Dialog;
use super::finale::Finale;
use super::{Command, PlayScreen, Toast, ViewContext};
use crate::model::Position;
use crate::tui::input::Key;
use crate::tui::viewport::Zoom;

impl PlayScreen {
    pub(super) fn handle_key(&mut self, key: Key, view: ViewContext) {
        if key != Key::Enter {
            self.cursor.press_other_key();
        }
        if let Some(dialog) = self.dialog.take() {
            return self.answer_dialog(dialog, key, view);
        }
        if let Some(command) = Command::for_key(key) {
            return self.command(command, view);
        }
        if self.finale != Finale::Showing && self.handle_tool_key(key, view) {
            return;
        }
        match key {
            _ if self.layout.is_none() => {}
            Key::Escape | Key::Enter if self.finale == Finale::Showing => {
                self.finale = Finale::Dismissed
            }
            _ if self.finale == Finale::Showing => {}
            Key::Enter => self.press_enter(view),
            Key::Escape => {
                self.cursor.deselect();
                self.toast = None;
            }
            Key::Arrow(direction) => self.choose(self.grid().step(self.color, direction)),
            Key::Tab => {
                self.modes.panel ^= true;
                self.fit_to(view);
                self.canvas_view.viewport.reveal(self.cursor.position());
            }
            _ => match (key.step(), key) {
                (Some(step), _) => self.step_cursor(step),
                (None, Key::Char(letter)) => self.handle_letter(letter.to_ascii_lowercase(), view),
                (None, _) => {}
            },
        }
    }

    fn handle_letter(&mut self, letter: char, view: ViewContext) {
        let (viewport, cursor) = (&mut self.canvas_view.viewport, self.cursor.position());
        match letter {
            '?' => self.open(Dialog::Help { first_row: 0 }),
            '+' | '=' => viewport.zoom_in(cursor),
            '-' | '_' => viewport.zoom_out(cursor),
            '0' => viewport.set_zoom(Zoom::NORMAL, cursor),
            'f' if viewport.zoom() == viewport.fitting().playable() => {
                viewport.set_zoom(Zoom::NORMAL, cursor)
            }
            'f' => viewport.set_zoom(viewport.fitting().playable(), cursor),
            'g' => self.open(Dialog::GoTo(String::new())),
            'e' => self.pick_color(cursor, view),
            'u' => self.undo(view),
            'n' => self.next_wrong_pixel(view),
            't' => self.modes.template ^= true,
            'm' => self.modes.minimap ^= true,
            'r' => self.modes.heat ^= true,
            'b' => self.modes.bell ^= true,
            'x' => self.toggle_tools(view),
            '1'..='9' if self.modes.panel => {
                self.jump_to_recent(letter as usize - '1' as usize, view)
            }
            _ => {}
        }
    }

    pub(super) fn pick_color(&mut self, position: Position, view: ViewContext) {
        if let Some(color) = view.canvas.and_then(|canvas| canvas.get(position)) {
            self.choose(color);
            self.toast(
                Toast::Good(format!("Picked {}", view.board.palette.swatch(color).name)),
                view,
            );
        }
    }

    fn jump_to_recent(&mut self, index: usize, view: ViewContext) {
        let recent =
            view.session.subscriptions().activity().and_then(|(it, _)| it.recent.get(index));
        if let Some(recent) = recent.filter(|recent| view.board.fits(recent.pixel)) {
            self.jump(recent.pixel.position, view);
        }
    }

    /// A cursor that has been panned out of sight starts from the nearest pixel in sight.
    fn step_cursor(&mut self, (right, down): (i32, i32)) {
        let viewport = &mut self.canvas_view.viewport;
        let ((first, last), cursor) = (viewport.corners(), self.cursor.position());
        let pixels = i32::from(viewport.zoom().pixels);
        let x = i32::from(cursor.x.max(first.x).min(last.x)) + right * pixels;
        let y = i32::from(cursor.y.max(first.y).min(last.y)) + down * pixels;
        self.cursor.move_to(viewport.size().clamp(x, y));
        viewport.reveal(self.cursor.position());
    }
}
