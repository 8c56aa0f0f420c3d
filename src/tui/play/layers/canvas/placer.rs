//! Sends a pixel or an undo, and tells the player how it went.

use crate::client::{JoinState, PlayerState, Session};
use crate::error::{ErrorKind, Result};
use crate::model::{Moment, Pixel, Position, Request, limits};
use crate::tui::input::Command;
use crate::tui::play::cursor::CursorState;
use crate::tui::play::layer::{Context, SendContext};
use crate::tui::play::state::Toast;
use crate::tui::screen::ViewContext;

#[derive(Default)]
pub struct Placer {
    to_send: Option<Request>,
    sending: Option<Pixel>,
    undo_until: Option<Moment>,
    was_locked: bool,
}

impl Placer {
    /// The pixel that has been sent and not answered yet.
    pub fn sending(&self) -> Option<Pixel> {
        self.sending
    }

    pub fn is_idle(&self) -> bool {
        self.to_send.is_none() && self.sending.is_none()
    }

    /// When the offer to undo ends, while there is one.
    pub fn undo_ends(&self, now: Moment) -> Option<Moment> {
        self.undo_until.filter(|&until| until > now)
    }

    pub fn press_enter(&mut self, cx: &mut Context) {
        let now = cx.view.now;
        if cx.state.cursor.press_enter(now) {
            if self.place(cx) {
                cx.state.cursor.ignore_repeated_enter(now);
            }
        } else if cx.state.cursor.state(now) == CursorState::Armed {
            cx.state.clear_toast();
        } else if cx.view.session.lock(now).is_some() {
            cx.toast(Toast::Locked);
        }
    }

    pub fn click(&mut self, position: Position, cx: &mut Context) {
        if cx.state.cursor.click(position, cx.view.now) {
            self.place(cx);
        }
    }

    pub fn place_if_allowed(&mut self, pixel: Pixel, view: ViewContext) {
        if why_not_place(pixel.position, view).is_none() {
            self.to_send = Some(Request::Place(pixel));
        }
    }

    /// Places the pixel at the cursor, or says why not. Returns whether it will be sent.
    fn place(&mut self, cx: &mut Context) -> bool {
        let position = cx.state.cursor.position();
        if let Some(toast) = why_not_place(position, cx.view) {
            cx.toast(toast);
            return false;
        }
        self.to_send = Some(Request::Place(Pixel { position, color: cx.state.color() }));
        cx.state.cursor.deselect();
        true
    }

    /// Gives up the pixel that is on its way, which may or may not have been placed.
    pub fn abandon(&mut self, session: &mut Session) {
        session.abandon_request();
        (self.sending, self.to_send) = (None, None);
    }

    pub fn undo(&mut self, cx: &mut Context) {
        match why_not_send(cx.view).filter(|_| self.sending.is_none()) {
            Some(why) => cx.toast(Toast::Bad(format!("Not undone: {why}"))),
            None => self.to_send = Some(Request::Undo),
        }
    }

    /// A pixel that `is_routine`, as one of many, gets a word only if it fails.
    pub fn handle_answer(
        &mut self,
        request: &Request,
        outcome: &Result<bool>,
        is_routine: bool,
        cx: &mut Context,
    ) {
        let name = |pixel: &Pixel| &cx.view.board.palette.swatch(pixel.color).name;
        if self.sending.take().is_some() && *outcome != Ok(true) {
            // An undo that waited for this pixel has nothing to take back.
            self.to_send = None;
        }
        if let (Request::Place(_), Ok(true)) = (request, outcome) {
            self.undo_until = Some(cx.view.now + limits::UNDO_WINDOW);
        }
        let toast = match (request, outcome) {
            (Request::Place(_), Ok(_)) if is_routine => return,
            (Request::Place(pixel), Ok(true)) => {
                let undo = cx.state.keys_for('u');
                Toast::Good(format!(
                    "Placed {} at {} · {undo} undoes it",
                    name(pixel),
                    pixel.position
                ))
            }
            (Request::Place(pixel), Ok(false)) => Toast::Good(format!(
                "{} is {} already; no turn was spent",
                pixel.position,
                name(pixel)
            )),
            (Request::Place(_), Err(error)) if error.kind() == ErrorKind::Locked => Toast::Locked,
            (Request::Place(_), Err(error)) => Toast::Bad(format!("Not placed: {error}")),
            (Request::Undo, Ok(_)) => {
                (self.undo_until, self.was_locked) = (None, false);
                Toast::Good("Undone, and the turn is yours again".to_owned())
            }
            (Request::Undo, Err(error)) => Toast::Bad(format!("Not undone: {error}")),
            (Request::PickTeam(_) | Request::Edit(_), _) => return,
        };
        cx.toast(toast);
    }

    /// Sends the request and the player's intent, and rings when a lock has run out.
    pub fn send_queued(&mut self, rings_bell: bool, cx: &mut SendContext) {
        // An undo waits for the answer to its pixel, and a pixel for the answer to a pick of a team.
        if self.sending.is_none()
            && cx.session.player().and_then(PlayerState::pending).is_none()
            && let Some(request) = self.to_send.take()
        {
            self.sending = request.pixel();
            cx.session.request(request);
        }
        let is_locked = cx.session.lock(cx.now).is_some();
        if rings_bell && self.was_locked && !is_locked {
            cx.state.commands.push(Command::Bell);
        }
        self.was_locked = is_locked;
        let pending = cx.session.player().and_then(PlayerState::pending).and_then(Request::pixel);
        let chosen = cx.state.cursor.intent(is_locked, cx.now);
        cx.wanted.intent = chosen.or(pending.map(|pixel| pixel.position));
    }
}

/// Why the session cannot send any request now.
fn why_not_send(view: ViewContext<'_>) -> Option<&str> {
    match view.session.player().map(|player| (player.join_state(), player.pending())) {
        Some((JoinState::Joined, None | Some(Request::PickTeam(_) | Request::Edit(_)))) => None,
        Some((JoinState::Joined, Some(_))) => Some("your last pixel is still on its way"),
        Some((JoinState::Refused { why, .. }, _)) => Some(&why.message),
        Some((JoinState::NotJoined, _)) | None => Some("not connected"),
    }
}

fn why_not_place(position: Position, view: ViewContext) -> Option<Toast> {
    let not_placed = |why: &str| Some(Toast::Bad(format!("Not placed: {why}")));
    if let Some(why) = why_not_send(view) {
        return not_placed(why);
    }
    if let Err(refusal) = view.board.conditions.check_placing(position, view.now) {
        return not_placed(&refusal.message);
    }
    view.session.lock(view.now).map(|_| Toast::Locked)
}
