//! Says why the player is only watching, and takes their answer: who they are, a link code, or another name.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::client::PlayerState;
use crate::model::{Arrival, Edit, Reason, Refusal};
use crate::tui::input::Key;
use crate::tui::play::dialog::Dialog;
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::KeyHint;
use crate::tui::theme;
use crate::tui::widgets::status_overlay::sentence;
use crate::tui::widgets::{key_hints, popup};

/// It keeps to the top, so that the canvas can be watched below it.
const ROWS: u16 = 8;
const CODE: KeyHint = ("c", "type a link code");

#[derive(Default)]
pub struct JoiningLayer;

fn refusal<'a>(cx: &Context<'a>) -> Option<(&'a PlayerState, &'a Refusal)> {
    let player = cx.view.session.player()?;
    Some((player, player.refusal()?))
}

fn keys(player: &PlayerState, why: &Refusal) -> &'static [KeyHint] {
    match why.reason {
        Reason::NameKnown => &[("y", "yes, that is me"), ("n", "no, choose another name")],
        Reason::Claimed => &[CODE, ("n", "play under another name")],
        Reason::WrongCode if player.identity().name.is_some() => &[CODE, ("b", "back")],
        Reason::WrongCode => &[CODE, ("n", "play under a new name")],
        Reason::Waiting | Reason::BadName => &[CODE, ("n", "change your name")],
        _ => &[],
    }
}

impl Layer for JoiningLayer {
    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        let (Some((player, why)), Key::Char(letter)) = (refusal(cx), key) else {
            return Handled::Ignored;
        };
        let offered =
            keys(player, why).iter().find(|it| it.0.starts_with(letter.to_ascii_lowercase()));
        match offered.map(|it| it.0) {
            Some("y") => cx.state.arrival = Some(Arrival::Claim),
            Some("b") => cx.state.arrival = Some(Arrival::Ask),
            Some("n") => cx.state.open_dialog(Dialog::OwnName { typed: String::new() }),
            Some("c") => cx.state.open_dialog(Dialog::LinkCode { typed: String::new() }),
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        if let Some(arrival) = cx.state.arrival.take() {
            cx.session.join_again(None, arrival);
        }
        let is_refused = cx.session.player().and_then(PlayerState::refusal).is_some();
        if let Some(Edit::Rename(name)) = cx.state.edit.take_if(|_| is_refused) {
            cx.session.join_again(Some(name), Arrival::Ask);
        }
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        let Some((player, why)) = refusal(cx) else { return };
        let canvas = cx.state.layout.canvas_area;
        let area = if canvas.height < ROWS { buffer.area } else { Rect { height: ROWS, ..canvas } };
        let mut lines = vec![Line::from(sentence(&why.message))];
        let badge = |code| Span::styled(format!("  {code}  "), theme::badge(theme::GOOD));
        lines.extend(player.admit_code().map(|code| Line::from(badge(code)).centered()));
        if why.reason == Reason::Claimed {
            lines.push(Line::styled(
                "Or get a link code from another of your devices.",
                theme::QUIET,
            ));
        }
        let keys = keys(player, why);
        lines.extend((!keys.is_empty()).then(|| key_hints(keys, area.width).centered()));
        let title = if why.reason == Reason::NameKnown { "Is that you?" } else { "Watching only" };
        popup::draw(title, theme::WARNING, lines, area, buffer);
    }
}
