//! Marks the cursor, the pixels that wait, and the pixel that the server has not confirmed yet.

use crate::client::PlayerState;
use crate::model::{Pixel, Request};
use crate::tui::play::cursor::CursorState;
use crate::tui::play::layer::Context;
use crate::tui::scene::{Scene, Sign};

pub fn mark(queued: impl Iterator<Item = Pixel>, cx: &Context, scene: &mut Scene) {
    let (cursor, position) = (&cx.state.cursor, cx.state.cursor.position());
    // An unconfirmed pixel keeps its old colour, even under the cursor.
    let request = cx.view.session.player().and_then(PlayerState::pending);
    let unconfirmed = request.and_then(Request::pixel).map(|pixel| pixel.position);
    let mut is_on_queued = false;
    for pixel in queued.filter(|it| unconfirmed != Some(it.position)) {
        scene.mark(pixel.position, Sign::Queued, Some(pixel.color));
        is_on_queued |= pixel.position == position;
    }
    if let Some(unconfirmed) = unconfirmed {
        scene.mark(unconfirmed, Sign::Unconfirmed, None);
    }
    if cx.view.board.conditions.is_protected(position) {
        scene.mark(position, Sign::Forbidden, None);
    } else if unconfirmed != Some(position) {
        let sign = match cursor.state(cx.view.now) {
            CursorState::Hovering => Sign::Cursor,
            CursorState::Selected => Sign::Selected,
            CursorState::Armed => Sign::Armed,
        };
        // A queued pixel keeps its colour under a cursor that only passes over it.
        let previews = !is_on_queued || sign != Sign::Cursor;
        scene.mark(position, sign, previews.then(|| cx.state.color()));
    }
}
