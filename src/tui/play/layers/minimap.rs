//! The minimap beside the canvas or in its corner. A click on it moves the view there.

use ratatui::buffer::Buffer;

use crate::client::SessionEvent;
use crate::tui::downscale::DownscaleCache;
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::legend::{Legend, Topic};
use crate::tui::play::state::PlayState;
use crate::tui::widgets::minimap::Minimap;

#[derive(Default)]
pub struct MinimapLayer {
    is_hidden: bool,
    downscaled: DownscaleCache,
}

impl MinimapLayer {
    /// `None` while the minimap is hidden, is not needed, or would cover the cursor.
    pub fn widget(&self, state: &PlayState) -> Option<Minimap> {
        let cursor = state.viewport().cells_of(state.cursor.position()).unwrap_or_default();
        Minimap::new(state.viewport()).filter(|it| !self.is_hidden && !it.area().intersects(cursor))
    }
}

impl Layer for MinimapLayer {
    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        if !matches!(key, Key::Char('m' | 'M')) {
            return Handled::Ignored;
        }
        match Minimap::new(cx.state.viewport()) {
            Some(_) => self.is_hidden ^= true,
            None if cx.state.viewport().shows_all() => cx.hint("The whole canvas is in view"),
            None => cx.hint("The minimap needs a larger window"),
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        let Some(minimap) = self.widget(cx.state).filter(|it| it.area().contains(at.cell)) else {
            return Handled::Ignored;
        };
        match action {
            // A drag that began on the canvas goes on under the minimap.
            Mouse::Drag | Mouse::Release => return Handled::Ignored,
            Mouse::Press => {
                if let Some(position) = minimap.position_at(at.cell) {
                    cx.state.viewport_mut().center_on(position);
                }
                cx.state.cursor.move_to(cx.state.viewport().center());
            }
            Mouse::Wheel(_) | Mouse::CtrlWheel(_) => {
                cx.state.canvas_view.handle_mouse(action, at);
            }
            Mouse::Move | Mouse::RightPress => {}
        }
        Handled::Consumed
    }

    fn handle_event(&mut self, event: &SessionEvent, _: &mut Context) {
        self.downscaled.handle_event(event);
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        legend.add_help(Topic::Viewing, &[("m", "minimap")]);
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        if let (Some(minimap), Some(canvas)) = (self.widget(cx.state), cx.view.canvas) {
            minimap.draw(canvas, &cx.state.colors, &mut self.downscaled, buffer);
        }
    }
}
