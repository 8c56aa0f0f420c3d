//! The bottom line: what can be done now, or what has just happened.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::cursor::CursorState;
use super::{PlayScreen, Toast, ViewContext, tools};
use crate::model::{countdown, text};
use crate::tui::theme;
use crate::tui::widgets::key_hints;

type Hint = (&'static str, &'static str);

impl PlayScreen {
    pub(super) fn draw_hint(&self, area: Rect, view: ViewContext, buffer: &mut Buffer) {
        match self.announcement(view) {
            Some((text, color)) => {
                let line = Line::styled(text, theme::badge(color));
                if line.width() > area.width.into() { line } else { line.centered() }
                    .render(area, buffer);
            }
            None => key_hints(&self.keys(view), area.width).centered().render(area, buffer),
        }
    }

    fn announcement(&self, view: ViewContext) -> Option<(String, Color)> {
        let (ViewContext { session, now, .. }, cursor) = (view, self.cursor.position());
        let toast = self.toast.as_ref().filter(|(_, until)| *until > now).map(|(toast, _)| toast);
        let cursor_state = self.cursor.state(now);
        let rival = session
            .subscriptions()
            .intents()
            .iter()
            .find(|it| it.position == cursor && cursor_state != CursorState::Hovering);
        let barrier = view
            .board
            .conditions
            .check_placing(cursor, now)
            .err()
            .filter(|_| cursor_state != CursorState::Hovering);
        if let Some(barrier) = barrier {
            return Some((text::capitalized(&barrier.message), theme::WARNING));
        }
        Some(match (toast, session.lock(now), rival) {
            (toast, Some(left), _)
                if cursor_state == CursorState::Armed || matches!(toast, Some(Toast::Locked)) =>
            {
                (format!("Locked for another {}", countdown(left)), theme::WARNING)
            }
            (.., Some(rival)) => {
                (format!("{} is aiming at {cursor} too", rival.name), theme::WARNING)
            }
            _ if cursor_state == CursorState::Armed => {
                let color = &view.board.palette.swatch(self.color).name;
                (format!("Enter again to place {color} at {cursor} · Esc cancels"), theme::ACCENT)
            }
            (Some(Toast::Good(text)), ..) => (text.clone(), theme::GOOD),
            (Some(Toast::Bad(text)), ..) => (text.clone(), theme::DANGER),
            _ => session.player()?.pending().map(|_| match session.is_up() {
                true => ("Sending your pixel…".to_owned(), theme::MUTED),
                false => {
                    ("Your pixel goes out when the connection is back".to_owned(), theme::MUTED)
                }
            })?,
        })
    }

    fn keys(&self, view: ViewContext) -> Vec<Hint> {
        const AIM: Hint = ("mouse or WASD", "aim");
        const COLOUR: Hint = ("←→↑↓", "colour");
        const QUIT: Hint = ("q", "quit");
        let ViewContext { session, now, .. } = view;
        if self.tools.is_some() {
            return tools::HINTS.to_vec();
        }
        let for_state: &[Hint] = match self.cursor.state(now) {
            _ if !self.canvas_view.viewport.zoom().is_exact() => {
                &[("click or +", "zoom in"), ("0", "normal size"), QUIT]
            }
            _ if !session.is_joined() || session.lock(now).is_some() => &[AIM, COLOUR, QUIT],
            CursorState::Selected if self.cursor.was_clicked(now) => {
                &[("click again or Enter Enter", "place"), COLOUR, ("Esc", "let go")]
            }
            _ => &[("Enter Enter", "place"), AIM, COLOUR, QUIT],
        };
        let undo = self.turn.undo_ends(now).map(|_| ("u", "undo"));
        let next = self
            .copy
            .progress()
            .filter(|(right, total)| right < total)
            .map(|_| ("n", "next pixel"));
        let panel = self.modes.panel.then_some(("Tab", "close"));
        [undo, next, panel]
            .into_iter()
            .flatten()
            .chain(for_state.iter().copied())
            .chain([("?", "help")])
            .collect()
    }
}
