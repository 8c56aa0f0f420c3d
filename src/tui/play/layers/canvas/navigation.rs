//! Moving the cursor and the view by keys.

use crate::model::Position;
use crate::tui::play::layer::Context;

/// Brings the cursor into view, and returns whether it stood on one pixel. Where a cell covers
/// several, this zooms in, and the key does no more.
pub fn show_cursor(cx: &mut Context) -> bool {
    let (cursor, is_exact) = (cx.state.cursor.position(), cx.state.viewport().is_exact());
    if is_exact {
        cx.state.viewport_mut().reveal(cursor);
    } else {
        cx.state.jump(cursor, cx.view.now);
    }
    is_exact
}

pub fn zoom(key: char, cx: &mut Context) {
    let cursor = cx.state.cursor.position();
    let viewport = cx.state.viewport_mut();
    let (before, whole) = (viewport.zoom(), viewport.playable());
    match key {
        '+' | '=' => viewport.zoom_in(cursor),
        '-' | '_' => viewport.zoom_out(cursor),
        'f' if before != whole => viewport.set_zoom(whole, cursor),
        _ => viewport.set_zoom(viewport.resolution().normal(), cursor),
    }
    if viewport.zoom() == before {
        cx.hint(match key {
            '+' | '=' => "This is the largest zoom",
            '0' => "This is the normal size",
            _ => "The whole canvas is in view",
        });
    }
}

/// A cursor that has been panned out of sight starts from the nearest pixel in sight. Returns where it started.
pub fn step_cursor((right, down): (i32, i32), cx: &mut Context) -> Position {
    let (viewport, cursor) = (&mut cx.state.canvas_view.viewport, cx.state.cursor.position());
    let (first, last) = viewport.corners();
    let pixels = i32::from(viewport.zoom().pixels);
    let from = Position::new(cursor.x.max(first.x).min(last.x), cursor.y.max(first.y).min(last.y));
    let target = viewport
        .size()
        .clamp(i32::from(from.x) + right * pixels, i32::from(from.y) + down * pixels);
    cx.state.cursor.move_to(target);
    viewport.reveal(target);
    if target == cursor {
        cx.hint("The canvas ends here");
    }
    from
}
