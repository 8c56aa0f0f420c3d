//! Sending a pixel or an undo, and hearing how it went.

use std::time::Duration;

use super::aim::Grip;
use super::{Interface, Remark, Scene};
use crate::client::{JoinState, Request};
use crate::error::{ErrorKind, Result};
use crate::model::{Moment, Pixel, Position, limits};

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
fn obstacle(scene: Scene) -> Option<String> {
    match scene.session.player().map(|seat| (seat.join_state(), seat.pending())) {
        Some((JoinState::Joined, None)) => None,
        Some((JoinState::Joined, Some(_))) => {
            Some("your last pixel is still on its way".to_owned())
        }
        Some((JoinState::Refused { why, .. }, _)) => Some(why.message.clone()),
        Some((JoinState::NotJoined, _)) | None => Some("not connected".to_owned()),
    }
}

impl Interface {
    pub(super) fn press_enter(&mut self, scene: Scene) {
        if !self.lens.view.zoom().is_exact() {
            return self.jump(self.aim.cursor(), scene);
        }
        self.lens.view.reveal(self.aim.cursor());
        if self.aim.press_enter(scene.now) {
            if self.place(scene) {
                self.aim.beware_of_repeats(scene.now);
            }
        } else if self.aim.grip(scene.now) == Grip::Armed {
            self.remark = None;
        } else if scene.session.lock(scene.now).is_some() {
            self.remark(Remark::Locked, scene);
        }
    }

    /// Sends the pixel at the cursor, or says why not. Returns whether it was sent.
    pub(super) fn place(&mut self, scene: Scene) -> bool {
        let locked = || scene.session.lock(scene.now).map(|_| Remark::Locked);
        let barrier = || {
            scene
                .board
                .conditions
                .check_placing(self.aim.cursor(), scene.now)
                .err()
                .map(|it| it.message)
        };
        if let Some(remark) = obstacle(scene)
            .or_else(barrier)
            .map(|why| Remark::Bad(format!("Not placed: {why}")))
            .or_else(locked)
        {
            self.remark(remark, scene);
            return false;
        }
        self.turn.to_send =
            Some(Request::Place(Pixel { position: self.aim.cursor(), color: self.color }));
        self.aim.let_go();
        true
    }

    pub(super) fn undo(&mut self, scene: Scene) {
        match obstacle(scene).filter(|_| self.turn.sent.is_none()) {
            Some(why) => self.remark(Remark::Bad(format!("Not undone: {why}")), scene),
            None => self.turn.to_send = Some(Request::Undo),
        }
    }

    pub(super) fn handle_answer(&mut self, request: Request, outcome: &Result<bool>, scene: Scene) {
        let name = |pixel: Pixel| &scene.board.palette.swatch(pixel.color).name;
        self.turn.sent = None;
        self.turn.to_send.take_if(|_| *outcome != Ok(true));
        let remark = match (request, outcome) {
            (Request::Place(pixel), Ok(true)) => {
                self.turn.undo_until = Some(scene.now + limits::UNDO_WINDOW);
                Remark::Good(format!("Placed {} at {} · u undoes it", name(pixel), pixel.position))
            }
            (Request::Place(pixel), Ok(false)) => Remark::Good(format!(
                "{} is {} already; no turn was spent",
                pixel.position,
                name(pixel)
            )),
            (Request::Place(_), Err(error)) if error.kind() == ErrorKind::Locked => Remark::Locked,
            (Request::Place(_), Err(error)) => Remark::Bad(format!("Not placed: {error}")),
            (Request::Undo, Ok(_)) => {
                (self.turn.undo_until, self.turn.was_locked) = (None, false);
                Remark::Good("Undone, and the turn is yours again".to_owned())
            }
            (Request::Undo, Err(error)) => Remark::Bad(format!("Not undone: {error}")),
        };
        self.remark(remark, scene);
    }
}
