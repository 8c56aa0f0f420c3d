//! Sending a pixel or an undo, and hearing how it went.

use std::time::Duration;

use super::cursor::CursorState;
use super::{PlayScreen, Toast, ViewContext};
use crate::client::JoinState;
use crate::error::{ErrorKind, Result};
use crate::model::{Moment, Pixel, Position, Request, limits};

#[derive(Default)]
pub struct Turn {
    to_send: Option<Request>,
    /// From when it is sent until it is answered.
    sent: Option<Pixel>,
    undo_until: Option<Moment>,
    was_locked: bool,
}

impl Turn {
    /// An undo that comes hard on the heels of its pixel waits for the answer to that.
    pub fn take_request(&mut self) -> Option<Request> {
        self.to_send.take_if(|_| self.sent.is_none()).inspect(|request| self.sent = request.pixel())
    }

    pub fn is_own(&self, pixel: Pixel) -> bool {
        self.sent == Some(pixel)
    }

    pub fn is_sending(&self, position: Position) -> bool {
        self.sent.is_some_and(|pixel| pixel.position == position)
    }

    pub fn undo_ends(&self, now: Moment) -> Option<Moment> {
        self.undo_until.filter(|&until| until > now)
    }

    /// True once for each lock that runs out.
    pub fn has_unlocked(&mut self, lock: Option<Duration>) -> bool {
        std::mem::replace(&mut self.was_locked, lock.is_some()) && lock.is_none()
    }
}

/// Why the server cannot be asked for anything now.
fn obstacle(view: ViewContext) -> Option<String> {
    match view.session.player().map(|player| (player.join_state(), player.pending())) {
        Some((JoinState::Joined, None)) => None,
        Some((JoinState::Joined, Some(_))) => {
            Some("your last pixel is still on its way".to_owned())
        }
        Some((JoinState::Refused { why, .. }, _)) => Some(why.message.clone()),
        Some((JoinState::NotJoined, _)) | None => Some("not connected".to_owned()),
    }
}

impl PlayScreen {
    pub(super) fn press_enter(&mut self, view: ViewContext) {
        if !self.canvas_view.viewport.zoom().is_exact() {
            return self.jump(self.cursor.position(), view);
        }
        self.canvas_view.viewport.reveal(self.cursor.position());
        if self.cursor.press_enter(view.now) {
            if self.place(view) {
                self.cursor.ignore_repeated_enter(view.now);
            }
        } else if self.cursor.state(view.now) == CursorState::Armed {
            self.toast = None;
        } else if view.session.lock(view.now).is_some() {
            self.toast(Toast::Locked, view);
        }
    }

    /// Sends the pixel at the cursor, or says why not. Returns whether it was sent.
    pub(super) fn place(&mut self, view: ViewContext) -> bool {
        let locked = || view.session.lock(view.now).map(|_| Toast::Locked);
        let barrier = || {
            view.board
                .conditions
                .check_placing(self.cursor.position(), view.now)
                .err()
                .map(|it| it.message)
        };
        if let Some(toast) = obstacle(view)
            .or_else(barrier)
            .map(|why| Toast::Bad(format!("Not placed: {why}")))
            .or_else(locked)
        {
            self.toast(toast, view);
            return false;
        }
        self.turn.to_send =
            Some(Request::Place(Pixel { position: self.cursor.position(), color: self.color }));
        self.cursor.deselect();
        true
    }

    pub(super) fn undo(&mut self, view: ViewContext) {
        match obstacle(view).filter(|_| self.turn.sent.is_none()) {
            Some(why) => self.toast(Toast::Bad(format!("Not undone: {why}")), view),
            None => self.turn.to_send = Some(Request::Undo),
        }
    }

    pub(super) fn handle_answer(
        &mut self,
        request: Request,
        outcome: &Result<bool>,
        view: ViewContext,
    ) {
        let name = |pixel: Pixel| &view.board.palette.swatch(pixel.color).name;
        self.turn.sent = None;
        self.turn.to_send.take_if(|_| *outcome != Ok(true));
        let toast = match (request, outcome) {
            (Request::Place(pixel), Ok(true)) => {
                self.turn.undo_until = Some(view.now + limits::UNDO_WINDOW);
                Toast::Good(format!("Placed {} at {} · u undoes it", name(pixel), pixel.position))
            }
            (Request::Place(pixel), Ok(false)) => Toast::Good(format!(
                "{} is {} already; no turn was spent",
                pixel.position,
                name(pixel)
            )),
            (Request::Place(_), Err(error)) if error.kind() == ErrorKind::Locked => Toast::Locked,
            (Request::Place(_), Err(error)) => Toast::Bad(format!("Not placed: {error}")),
            (Request::Undo, Ok(_)) => {
                (self.turn.undo_until, self.turn.was_locked) = (None, false);
                Toast::Good("Undone, and the turn is yours again".to_owned())
            }
            (Request::Undo, Err(error)) => Toast::Bad(format!("Not undone: {error}")),
        };
        self.toast(toast, view);
    }
}
