//! The one pixel that waits for the end of the lock.

use super::placer::Placer;
use crate::client::{JoinState, PlayerState};
use crate::error::{ErrorKind, Result};
use crate::model::{Pixel, Request};
use crate::tui::play::layer::Context;
use crate::tui::play::state::Toast;
use crate::tui::screen::ViewContext;

#[derive(Default)]
pub struct Queue {
    /// It stays here until it is answered, since the server's lock may end a moment after ours.
    pixel: Option<Pixel>,
    /// The round in which it was queued.
    round: u32,
}

impl Queue {
    pub fn pixel(&self) -> Option<Pixel> {
        self.pixel
    }

    /// Queues the pixel at the cursor, in place of any other.
    pub fn add(&mut self, placer: &mut Placer, cx: &mut Context) {
        let pixel = Pixel { position: cx.state.cursor.position(), color: cx.state.color() };
        cx.state.cursor.deselect();
        if let Some(why) = why_not_queue(pixel, cx.view) {
            return cx.toast(Toast::Bad(format!("Not queued: {why}")));
        }
        self.round = cx.view.board.round;
        let replaced = self.pixel.replace(pixel).filter(|&old| placer.sending() != Some(old));
        let instead = match replaced.filter(|old| old.position != pixel.position) {
            Some(old) => format!(", in place of {}", old.position),
            None => String::new(),
        };
        let (color, position) = (&cx.view.board.palette.swatch(pixel.color).name, pixel.position);
        cx.toast(Toast::Good(format!("Queued {color} at {position}{instead} · Esc cancels")));
        self.update(placer, cx);
    }

    /// A pixel that is on its way is past cancelling.
    pub fn cancel(&mut self, placer: &Placer, cx: &mut Context) {
        if let Some(pixel) = self.pixel.take().filter(|&it| placer.sending() != Some(it)) {
            cx.toast(Toast::Hint(format!("{} is no longer queued", pixel.position)));
        }
    }

    /// Places the pixel once that is allowed, or drops it once there is no point in waiting.
    pub fn update(&mut self, placer: &mut Placer, cx: &mut Context) {
        let Some(pixel) = self.pixel.filter(|_| placer.is_idle()) else { return };
        let other_round =
            (self.round != cx.view.board.round).then(|| "the round has changed".to_owned());
        match other_round.or_else(|| why_not_queue(pixel, cx.view)) {
            Some(why) => {
                self.pixel = None;
                cx.toast(Toast::Bad(format!("Your queued pixel was dropped: {why}")));
            }
            None => placer.place_if_allowed(pixel, cx.view),
        }
    }

    pub fn handle_answer(&mut self, request: &Request, outcome: &Result<bool>, cx: &mut Context) {
        match (request, outcome) {
            (Request::Place(_), Err(error)) if error.kind() == ErrorKind::Locked => {}
            (Request::Place(pixel), _) => _ = self.pixel.take_if(|queued| queued == pixel),
            // Otherwise the queued pixel would at once spend the turn that has come back.
            (Request::Undo, Ok(_)) if self.pixel.take().is_some() => {
                cx.toast(Toast::Good("Undone, and your queued pixel is cancelled".to_owned()));
            }
            _ => {}
        }
    }
}

/// A lock, a pause and a lost connection all pass, and so are no reasons.
fn why_not_queue(pixel: Pixel, view: ViewContext) -> Option<String> {
    let (Pixel { position, color }, conditions) = (pixel, &view.board.conditions);
    if let Some(JoinState::Refused { why, .. }) = view.session.player().map(PlayerState::join_state)
    {
        Some(why.message.clone())
    } else if conditions.is_over(view.now) {
        Some("the event has finished".to_owned())
    } else if conditions.is_protected(position) {
        Some(format!("{position} is protected by the host"))
    } else if !view.board.fits(pixel) {
        Some("this is another canvas".to_owned())
    } else if view.canvas?.get(position) == Some(color) {
        Some(format!("{position} is {} already", view.board.palette.swatch(color).name))
    } else {
        None
    }
}
