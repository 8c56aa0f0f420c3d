//! What the screen says about itself: the connection's status and the hint line.

use ratatui::buffer::Buffer;
use ratatui::style::Color;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use crate::model::{Moment, Request, countdown, text};
use crate::tui::play::cursor::CursorState;
use crate::tui::play::layer::{Context, Layer};
use crate::tui::play::legend::Legend;
use crate::tui::play::state::Toast;
use crate::tui::screen::ViewContext;
use crate::tui::theme;
use crate::tui::widgets::{key_hints, status_overlay};

#[derive(Default)]
pub struct StatusLayer;

impl Layer for StatusLayer {
    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        let (canvas_area, hint) = (cx.state.layout.canvas_area, cx.state.layout.hint);
        status_overlay::draw(canvas_area, cx.view, buffer);
        let line = match message(cx) {
            Some((text, color)) => {
                let line = Line::styled(text, theme::badge(color));
                // A message that is too long loses only its end.
                if line.width() > hint.width.into() { line } else { line.centered() }
            }
            None => hint_line(&cx.state.legend, hint.width).centered(),
        };
        line.render(hint, buffer);
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        cx.state.toast(cx.view.now).map(|&(_, until)| until)
    }
}

fn hint_line(legend: &Legend, width: u16) -> Line<'static> {
    let mut line = legend.caption.clone();
    line.extend(key_hints(&legend.hint_line(), width.saturating_sub(line.width() as u16)));
    line
}

/// The most urgent message, which takes the hint line in place of the keys.
fn message(cx: &Context) -> Option<(String, Color)> {
    let ViewContext { session, board, now, .. } = cx.view;
    let (cursor, cursor_state) = (cx.state.cursor.position(), cx.state.cursor.state(now));
    let is_armed = cursor_state == CursorState::Armed;
    let is_chosen = cursor_state != CursorState::Hovering;
    let toast = cx.state.toast(now).map(|(toast, _)| toast);
    // Selecting and arming clear the toast, so one that is there now is the newer message.
    match toast {
        Some(Toast::Bad(text)) => return Some((text.clone(), theme::DANGER)),
        Some(Toast::Hint(text)) => return Some((text.clone(), theme::MUTED)),
        _ => {}
    }
    if is_chosen && let Err(refusal) = board.conditions.check_placing(cursor, now) {
        return Some((text::capitalized(&refusal.message), theme::WARNING));
    }
    if (is_armed || matches!(toast, Some(Toast::Locked)))
        && let Some(left) = session.lock(now)
    {
        let (left, key) = (countdown(left), cx.state.keys_for('p'));
        return Some((format!("Locked for another {left} · {key} queues it"), theme::WARNING));
    }
    let intents = session.subscriptions.intents();
    if is_chosen && let Some(rival) = intents.iter().find(|intent| intent.position == cursor) {
        return Some((format!("{} is aiming at {cursor} too", rival.name), theme::WARNING));
    }
    if is_armed {
        let color = &board.palette.swatch(cx.state.color()).name;
        let prompt = format!("Enter again to place {color} at {cursor} · Esc cancels");
        return Some((prompt, theme::ACCENT));
    }
    match (toast, session.player().and_then(|player| player.pending())) {
        (Some(Toast::Good(text)), _) => Some((text.clone(), theme::GOOD)),
        (_, None | Some(Request::PickTeam(_) | Request::Edit(_))) => None,
        _ if session.link.is_up() => Some(("Sending your pixel…".to_owned(), theme::MUTED)),
        _ => Some(("Your pixel goes out when the connection is back".to_owned(), theme::MUTED)),
    }
}
