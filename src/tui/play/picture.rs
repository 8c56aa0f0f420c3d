//! The canvas and all that is drawn over it, bottom layer first.

use ratatui::buffer::Buffer;
use ratatui::style::Style;

use super::aim::Grip;
use super::{Interface, Scene};
use crate::client::{PlayerState, Request};
use crate::tui::bustle;
use crate::tui::widgets::marks::{self, Sign};
use crate::tui::widgets::minimap::Minimap;
use crate::tui::widgets::{fence, frame};

const CURSOR: Sign = Sign { pair: ["[", "]"], single: "+" };
const ARMED: Sign = Sign { pair: ["<", ">"], single: "◆" };
const BARRED: Sign = Sign { pair: ["×", "×"], single: "×" };
const UNCONFIRMED: Sign = Sign { pair: ["·", "·"], single: "·" };

impl Interface {
    pub(super) fn draw_picture(&mut self, scene: Scene, buffer: &mut Buffer) {
        let Some(canvas) = scene.canvas else { return };
        if self.modes.heat {
            let heat = self.bustle.heat(&self.lens.view, self.paints.depth(), scene.now);
            self.lens.draw(canvas, &self.paints, buffer, heat);
        } else {
            self.lens.draw(canvas, &self.paints, buffer, |_, _, color| color);
            self.draw_template(buffer);
        }
        fence::draw(&scene.board.conditions.protected, &self.lens.view, buffer);
        self.draw_selection(buffer);
        frame::draw(&self.lens.view, buffer);
        self.bustle.draw_flashes(&self.lens.view, scene.now, buffer);
        bustle::draw_intents(scene.session.subscriptions().intents(), &self.lens.view, buffer);
        self.draw_cursor(scene, buffer);
        if let Some(minimap) = self.minimap() {
            minimap.draw(canvas, &self.paints, &mut self.minimap, buffer);
        }
    }

    /// It steps aside for the cursor.
    pub(super) fn minimap(&self) -> Option<Minimap> {
        let cursor = self.lens.view.cells_of(self.aim.cursor()).unwrap_or_default();
        Minimap::new(&self.lens.view)
            .filter(|it| self.modes.minimap && !it.area().intersects(cursor))
    }

    fn draw_cursor(&self, scene: Scene, buffer: &mut Buffer) {
        let (view, cursor) = (&self.lens.view, self.aim.cursor());
        // An unconfirmed pixel keeps its old colour, even under the cursor.
        let pending = scene
            .session
            .player()
            .and_then(PlayerState::pending)
            .and_then(Request::pixel)
            .map(|it| it.position);
        if let Some(position) = pending {
            marks::mark(view, position, UNCONFIRMED, Style::new(), buffer);
        }
        if self.tools.is_some() {
            marks::mark(view, cursor, CURSOR, Style::new(), buffer);
        } else if scene.board.conditions.is_protected(cursor) {
            marks::mark(view, cursor, BARRED, Style::new(), buffer);
        } else if pending != Some(cursor) {
            let (sign, pointers): (Sign, &[&str]) = match self.aim.grip(scene.now) {
                Grip::Loose => (CURSOR, &[]),
                Grip::Selected => (CURSOR, &["▸", "◂"]),
                Grip::Armed => (ARMED, &["▶", "◀"]),
            };
            marks::mark(view, cursor, sign, self.paints.style(self.color), buffer);
            marks::point_at(view, cursor, pointers, buffer);
        }
    }
}
