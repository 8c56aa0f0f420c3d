//! The end of an event: the whole canvas beside the standings, with the player's own part, until the player dismisses it.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use crate::client::SessionEvent;
use crate::model::Moment;
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::own_pixels::{Lit, OwnPart};
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::Legend;
use crate::tui::scene::Scene;
use crate::tui::theme;
use crate::tui::viewport::Viewport;
use crate::tui::widgets::{fill, key_hints, standings, status_overlay};

#[derive(Default)]
pub enum FinalScreenLayer {
    #[default]
    NotYet,
    Showing(Box<OwnPart>),
    Dismissed,
}

impl FinalScreenLayer {
    fn is_showing(&self) -> bool {
        matches!(self, Self::Showing(_))
    }
}

impl Layer for FinalScreenLayer {
    fn update(&mut self, cx: &mut Context) {
        if !cx.view.board.conditions.is_over(cx.view.now) {
            *self = Self::NotYet;
        } else if matches!(self, Self::NotYet) {
            *self = Self::Showing(Box::new(OwnPart::new(cx.view.board.round, Lit::Own)));
        }
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        let Self::Showing(own) = self else { return Handled::Ignored };
        match key {
            Key::Escape | Key::Enter => *self = Self::Dismissed,
            Key::Char('m' | 'M') => own.lit = own.next(),
            Key::Char('z' | 'Z' | ' ') => cx.state.wants_timeline = true,
            _ => {}
        }
        Handled::Consumed
    }

    fn handle_event(&mut self, event: &SessionEvent, _: &mut Context) {
        if let Self::Showing(own) = self {
            let was_empty = own.is_empty();
            own.handle_event(event);
            // With nothing to light, all of the picture would be dim.
            if own.is_empty() && !was_empty {
                own.lit = Lit::All;
            }
        }
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        if let Self::Showing(own) = self { own.deadline(cx.view.session) } else { None }
    }

    fn handle_mouse(&mut self, _: Mouse, _: Pointer, _: &mut Context) -> Handled {
        if self.is_showing() { Handled::Consumed } else { Handled::Ignored }
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        if let Self::Showing(own) = self {
            cx.wanted.activity = true;
            own.send_queued(cx.session, cx.now);
        }
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        if self.is_showing() {
            legend.badges.clear();
        }
    }

    fn is_opaque(&self, _: &Context) -> bool {
        self.is_showing()
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        let Self::Showing(own) = self else { return };
        let (top, hint) = (cx.state.layout.announcements.bottom(), cx.state.layout.hint);
        let body = Rect {
            y: top,
            height: (hint.y - top).saturating_sub(cx.view.session.is_joined().into()),
            ..cx.state.surface.area
        };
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
            let version = cx
                .view
                .session
                .feed
                .boards_received()
                .wrapping_add(cx.view.session.feed.canvas_position());
            let tint = own.tint(whole.zoom().pixels, (canvas, version), &cx.view.board.palette);
            cx.state.canvas_view.draw(
                Scene { tint, ..Scene::default() },
                canvas,
                &cx.state.colors,
                buffer,
            );
            *cx.state.viewport_mut() = playing;
        }
        standings::draw(standings_area, &cx.state.colors, cx.view, buffer);
        status_overlay::draw(canvas_area, cx.view, buffer);
        let mine = cx.view.session.is_joined().then(|| own.hint());
        let hints = Vec::from_iter(mine.into_iter().chain([
            ("Space", "play it back"),
            ("Esc", "look around"),
            ("q", "quit"),
        ]));
        key_hints(&hints, hint.width).centered().render(hint, buffer);
        if let Some(words) = own.describe() {
            let row = Rect { y: hint.y - 1, ..hint };
            fill(row, theme::PANEL, buffer);
            Line::styled(words, theme::STRONG).centered().render(row, buffer);
        }
    }
}
