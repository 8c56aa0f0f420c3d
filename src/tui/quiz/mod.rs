//! The quiz on screen: a [`QuizView`] that draws it, and a [`Buzzer`] that takes a player's keys.

mod buzzer;
mod card;
mod key_capture;
mod phase_bar;
mod quiz_view;
mod scoreboard;

pub use buzzer::Buzzer;
pub use key_capture::Captured;
pub use quiz_view::QuizView;
use ratatui::layout::Rect;

/// Divides the room for a canvas into what is left for it, and a strip at the bottom. The canvas
/// keeps a few rows even if the strip then covers them.
pub fn make_room(body: Rect, rows: u16) -> (Rect, Rect) {
    let rows = rows.min(body.height);
    let height = (body.height - rows).max(body.height.min(3));
    (Rect { height, ..body }, Rect { y: body.bottom() - rows, height: rows, ..body })
}
