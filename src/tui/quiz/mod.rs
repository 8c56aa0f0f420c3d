//! The quiz on screen: a [`Studio`] that draws it, and a [`Buzzer`] that takes a player's keys.

mod band;
mod buzzer;
mod card;
mod desks;
mod studio;

pub use buzzer::Buzzer;
use ratatui::layout::Rect;
pub use studio::Studio;

/// Divides the room for a canvas into what is left for it, and a strip at the bottom. The canvas
/// keeps a few rows even if the strip then covers them.
pub fn make_room(body: Rect, rows: u16) -> (Rect, Rect) {
    let rows = rows.min(body.height);
    let height = (body.height - rows).max(body.height.min(3));
    (Rect { height, ..body }, Rect { y: body.bottom() - rows, height: rows, ..body })
}
