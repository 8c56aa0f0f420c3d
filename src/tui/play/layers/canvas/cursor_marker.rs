//! Draws the cursor, the queued pixel, and the pixel that the server has not confirmed yet.

use ratatui::buffer::Buffer;
use ratatui::style::Style;

use crate::client::PlayerState;
use crate::model::{Pixel, Request};
use crate::tui::play::cursor::CursorState;
use crate::tui::play::layer::Context;
use crate::tui::widgets::marks::{self, Marker};

const CURSOR: Marker = Marker { pair: ["[", "]"], single: "+" };
const ARMED: Marker = Marker { pair: ["<", ">"], single: "◆" };
const PROTECTED: Marker = Marker { pair: ["×", "×"], single: "×" };
const QUEUED: Marker = Marker { pair: ["{", "}"], single: "@" };
const UNCONFIRMED: Marker = Marker { pair: ["·", "·"], single: "·" };

pub fn draw(queued: Option<Pixel>, cx: &Context, buffer: &mut Buffer) {
    let (viewport, cursor) = (cx.state.viewport(), &cx.state.cursor);
    let position = cursor.position();
    // An unconfirmed pixel keeps its old colour, even under the cursor.
    let request = cx.view.session.player().and_then(PlayerState::pending);
    let unconfirmed = request.and_then(Request::pixel).map(|pixel| pixel.position);
    if let Some(unconfirmed) = unconfirmed {
        marks::mark(viewport, unconfirmed, UNCONFIRMED, Style::new(), buffer);
    }
    if !cursor.shows_preview {
        marks::mark(viewport, position, CURSOR, Style::new(), buffer);
    } else if cx.view.board.conditions.is_protected(position) {
        marks::mark(viewport, position, PROTECTED, Style::new(), buffer);
    } else if unconfirmed != Some(position) {
        let (marker, pointers): (Marker, &[&str]) = match cursor.state(cx.view.now) {
            CursorState::Hovering => (CURSOR, &[]),
            CursorState::Selected => (CURSOR, &["▸", "◂"]),
            CursorState::Armed => (ARMED, &["▶", "◀"]),
        };
        marks::mark(viewport, position, marker, cx.state.colors.style(cx.state.color()), buffer);
        marks::point_at(viewport, position, pointers, buffer);
    }
    if let Some(Pixel { position, color }) = queued.filter(|it| unconfirmed != Some(it.position)) {
        marks::mark(viewport, position, QUEUED, cx.state.colors.style(color), buffer);
    }
}
