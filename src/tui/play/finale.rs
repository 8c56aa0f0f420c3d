//! The end of an event: the whole picture beside the leaders, until the player goes back to look closer.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::layout::Layout;
use super::{Interface, Scene};
use crate::tui::projector::divide_for_finale;
use crate::tui::viewport::{Viewport, Zoom};
use crate::tui::widgets::{key_hints, podium, trouble};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Finale {
    #[default]
    NotYet,
    Showing,
    Dismissed,
}

impl Finale {
    pub fn follow(&mut self, scene: Scene) {
        *self = match (*self, scene.board.conditions.is_over(scene.now)) {
            (_, false) => Self::NotYet,
            (Self::NotYet, true) => Self::Showing,
            (unchanged, true) => unchanged,
        };
    }
}

impl Interface {
    pub(super) fn draw_finale(&mut self, layout: Layout, scene: Scene, buffer: &mut Buffer) {
        let top = layout.bulletin.bottom();
        let (stage, podium) =
            divide_for_finale(Rect { y: top, height: layout.hint.y - top, ..self.area });
        if let Some(canvas) = scene.canvas {
            let whole = Viewport::new(canvas.size(), stage, Zoom::fitting(canvas.size(), stage));
            let playing = std::mem::replace(&mut self.lens.view, whole);
            self.lens.draw(canvas, &self.paints, buffer, |_, _, color| color);
            self.lens.view = playing;
        }
        podium.inspect(|&area| podium::draw(area, scene, buffer));
        trouble::draw(stage, scene, buffer);
        key_hints(&[("Esc", "look around"), ("q", "quit")], layout.hint.width)
            .centered()
            .render(layout.hint, buffer);
    }
}
