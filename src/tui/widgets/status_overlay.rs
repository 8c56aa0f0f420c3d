//! Says, where nobody can miss it, why the canvas is not live or cannot be drawn on.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::popup;
use crate::client::{JoinState, PlayerState};

use crate::model::text::capitalized;
use crate::tui::screen::ViewContext;
use crate::tui::theme;

pub fn draw(canvas_area: Rect, view: ViewContext, buffer: &mut Buffer) {
    let join_state = view.session.player().map(|player| player.join_state());
    if let Some(loss) = view.session.link.last_disconnect() {
        let lines =
            vec![Line::from(sentence(loss.message())), Line::styled("Reconnecting…", theme::QUIET)];
        popup::draw("Connection lost", theme::DANGER, lines, canvas_area, buffer);
    } else if let Some(JoinState::Refused { why, .. }) = join_state {
        let top = Rect { height: canvas_area.height.min(6), ..canvas_area };
        let mut lines = vec![Line::from(sentence(&why.message))];
        if let Some(code) = view.session.player().and_then(PlayerState::admit_code) {
            lines.push(
                Line::from(Span::styled(format!("  {code}  "), theme::badge(theme::GOOD)))
                    .centered(),
            );
        }
        popup::draw("Watching only", theme::WARNING, lines, top, buffer);
    } else if view.canvas.is_none() {
        popup::draw(
            "termplace",
            theme::ACCENT,
            vec!["Loading the canvas…".into()],
            canvas_area,
            buffer,
        );
    }
}

fn sentence(message: &str) -> String {
    capitalized(message) + "."
}
