//! Says, where nobody can miss it, why the canvas is not live or cannot be drawn on.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::dialog;
use crate::client::JoinState;
use crate::model::Reason;
use crate::model::text::capitalized;
use crate::tui::face::Scene;
use crate::tui::theme;

pub fn draw(stage: Rect, scene: Scene, buffer: &mut Buffer) {
    let standing = scene.session.player().map(|seat| seat.join_state());
    if let Some(loss) = scene.session.last_disconnect() {
        let lines =
            vec![Line::from(sentence(loss.message())), Line::styled("Reconnecting…", theme::QUIET)];
        dialog::draw("Connection lost", theme::DANGER, lines, stage, buffer);
    } else if let Some(JoinState::Refused { why, .. }) = standing {
        let top = Rect { height: stage.height.min(6), ..stage };
        let lines = match why.message.rsplit_once(' ').filter(|_| why.reason == Reason::Waiting) {
            Some((plea, code)) => {
                let code = Span::styled(format!("  {code}  "), theme::badge(theme::GOOD));
                vec![capitalized(plea).into(), Line::from(code).centered()]
            }
            None => vec![sentence(&why.message).into()],
        };
        dialog::draw("Watching only", theme::WARNING, lines, top, buffer);
    } else if scene.canvas.is_none() {
        dialog::draw("termplace", theme::ACCENT, vec!["Loading the canvas…".into()], stage, buffer);
    }
}

fn sentence(message: &str) -> String {
    capitalized(message) + "."
}
