//! The title of the terminal's window, for a player who waits in another one.

use crate::model::{QuizState, countdown};
use crate::tui::screen::ViewContext;

/// The state comes first, because a tab shows only the start of a title.
pub fn of(view: ViewContext) -> String {
    let ViewContext { session, board, now, .. } = view;
    let name = if board.settings.title.is_empty() { "termplace" } else { &board.settings.title };
    let state = match session.lock(now) {
        _ if session.quiz.state().is_some_and(QuizState::is_standalone) => return name.to_owned(),
        _ if !session.link.is_up() => "offline".to_owned(),
        _ if board.conditions.is_over(now) => "finished".to_owned(),
        _ if board.conditions.paused => "paused".to_owned(),
        _ if !session.is_joined() => "not playing".to_owned(),
        Some(left) => format!("locked {}", countdown(left)),
        None => "ready".to_owned(),
    };
    format!("{state} - {name}")
}
