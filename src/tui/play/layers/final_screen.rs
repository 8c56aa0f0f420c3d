//! The end of an event: the whole canvas beside the standings, until the player dismisses it.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend};
use crate::tui::scene::Scene;
use crate::tui::theme;
use crate::tui::viewport::Viewport;
use crate::tui::widgets::{fill, key_hints, standings, status_overlay};

const HINTS: &[KeyHint] = &[("Esc", "look around"), ("q", "quit")];

#[derive(Default, PartialEq, Eq)]
pub enum FinalScreenLayer {
    #[default]
    NotYet,
    Showing,
    Dismissed,
}

impl Layer for FinalScreenLayer {
    fn update(&mut self, cx: &mut Context) {
        if !cx.view.board.conditions.is_over(cx.view.now) {
            *self = Self::NotYet;
        } else if *self == Self::NotYet {
            *self = Self::Showing;
        }
    }

    fn handle_key(&mut self, key: Key, _: &mut Context) -> Handled {
        if *self != Self::Showing {
            return Handled::Ignored;
        }
        if matches!(key, Key::Escape | Key::Enter) {
            *self = Self::Dismissed;
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, _: Mouse, _: Pointer, _: &mut Context) -> Handled {
        if *self == Self::Showing { Handled::Consumed } else { Handled::Ignored }
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        cx.wanted.activity |= *self == Self::Showing;
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        if *self == Self::Showing {
            legend.badges.clear();
        }
    }

    fn is_opaque(&self, _: &Context) -> bool {
        *self == Self::Showing
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        if *self != Self::Showing {
            return;
        }
        let (top, hint) = (cx.state.layout.announcements.bottom(), cx.state.layout.hint);
        let body = Rect { y: top, height: hint.y - top, ..cx.state.surface.area };
        let surface = cx.state.surface;
        let [canvas_area, standings_area] =
            standings::split(body, cx.view.board.size, surface.resolution);
        fill(buffer.area, theme::BACKDROP, buffer);
        if let Some(canvas) = cx.view.canvas {
            let whole = Viewport::whole(
                canvas.size(),
                surface.room_for_picture(canvas_area),
                surface.resolution,
            );
            // The player's own viewport is put back, for when they return to look around.
            let playing = std::mem::replace(cx.state.viewport_mut(), whole);
            cx.state.canvas_view.draw(Scene::default(), canvas, &cx.state.colors, buffer);
            *cx.state.viewport_mut() = playing;
        }
        standings::draw(standings_area, &cx.state.colors, cx.view, buffer);
        status_overlay::draw(canvas_area, cx.view, buffer);
        key_hints(HINTS, hint.width).centered().render(hint, buffer);
    }
}
