//! Says, where nobody can miss it, why the canvas is not live.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::popup;
use crate::model::text::capitalized;
use crate::tui::screen::ViewContext;
use crate::tui::theme;

pub fn draw(canvas_area: Rect, view: ViewContext, buffer: &mut Buffer) {
    if let Some(loss) = view.session.link.last_disconnect() {
        let lines =
            vec![Line::from(sentence(loss.message())), Line::styled("Reconnecting…", theme::QUIET)];
        popup::draw("Connection lost", theme::DANGER, lines, canvas_area, buffer);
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

pub fn sentence(message: &str) -> String {
    capitalized(message) + "."
}
