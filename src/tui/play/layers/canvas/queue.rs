//! The pixels that wait for their turns, and are placed in order.

use std::collections::VecDeque;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::placer::Placer;
use crate::client::{JoinState, PlayerState};
use crate::error::{ErrorKind, Result};
use crate::model::{ColorIndex, Moment, Pixel, Position, Request, countdown, limits, text};
use crate::tui::play::layer::Context;
use crate::tui::play::state::Toast;
use crate::tui::screen::ViewContext;

/// A pixel that the server could not store is tried again after this long.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

struct Queued {
    pixel: Pixel,
    /// The colours that it may paint over: the one that the player saw, and their own that was on its way.
    over: [ColorIndex; 2],
    stroke: u32,
}

#[derive(Default)]
pub struct Queue {
    /// The first stays here until it is answered, since the server's lock may end a moment after ours.
    waiting: VecDeque<Queued>,
    /// The round in which they were queued.
    round: u32,
    /// How many were left out because somebody else painted there. The player may have been away.
    skipped: u64,
    retry_at: Moment,
    latest_stroke: u32,
}

impl Queue {
    pub fn pixels(&self) -> impl Iterator<Item = Pixel> {
        self.waiting.iter().map(|it| it.pixel)
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Queues these pixels in the chosen colour: all that need it, or none if there is no room for
    /// all. Returns whether it queued any.
    pub fn add(
        &mut self,
        positions: &[Position],
        continues_stroke: bool,
        placer: &mut Placer,
        cx: &mut Context,
    ) -> bool {
        let (color, view) = (cx.state.color(), cx.view);
        let Some(canvas) = view.canvas else { return false };
        self.latest_stroke += u32::from(!continues_stroke);
        let (mut new, mut obstacle) = (Vec::new(), None);
        let places = FxHashSet::from_iter(positions);
        let is_replaced =
            |it: &Queued| places.contains(&it.pixel.position) && it.pixel.color != color;
        let stays = FxHashSet::from_iter(
            self.pixels().filter(|it| it.color == color).map(|it| it.position),
        );
        let room = capacity(view)
            .saturating_sub(self.waiting.iter().filter(|it| !is_replaced(it)).count());
        for &position in positions.iter().filter(|it| !stays.contains(it)) {
            let Some(seen) = canvas.get(position) else { continue };
            let coming =
                placer.sending().filter(|it| it.position == position).map_or(seen, |it| it.color);
            let pixel = Pixel { position, color };
            match why_not_queue(pixel, coming, view) {
                Some(why) => obstacle = obstacle.or(Some(why)),
                None if new.len() == room => {
                    cx.toast(Toast::Bad(format!(
                        "Not queued: the queue has room for {}",
                        text::count(room as u64, "more pixel")
                    )));
                    return false;
                }
                None => {
                    new.push(Queued { pixel, over: [seen, coming], stroke: self.latest_stroke })
                }
            }
        }
        if self.waiting.is_empty() {
            (self.round, self.skipped) = (view.board.round, 0);
        }
        self.waiting.retain(|it| !is_replaced(it));
        let has_added = !new.is_empty();
        if let Some(why) = obstacle.filter(|_| !has_added && !continues_stroke) {
            cx.toast(Toast::Bad(format!("Not queued: {why}")));
        }
        self.waiting.extend(new);
        self.update(placer, cx);
        has_added
    }

    /// Cancels the pixel at the cursor, or else the latest. Returns whether there was one.
    pub fn cancel_one(&mut self, placer: &Placer, cx: &mut Context) -> bool {
        let at_cursor = self.pixels().position(|it| it.position == cx.state.cursor.position());
        let cancelled = self.waiting.remove(at_cursor.unwrap_or(self.len().saturating_sub(1)));
        report_cancelled(cancelled, placer, cx)
    }

    pub fn cancel_stroke(&mut self, placer: &Placer, cx: &mut Context) {
        let stroke = self.waiting.back().map(|it| it.stroke);
        let first = self.waiting.partition_point(|it| Some(it.stroke) < stroke);
        report_cancelled(self.waiting.split_off(first), placer, cx);
    }

    pub fn cancel_all(&mut self, placer: &Placer, cx: &mut Context) {
        report_cancelled(std::mem::take(self).waiting, placer, cx);
    }

    /// Drops the pixels that have no point any more, and places the first once that is allowed.
    pub fn update(&mut self, placer: &mut Placer, cx: &mut Context) {
        let Some(canvas) = cx.view.canvas.filter(|_| placer.is_idle() && cx.view.is_current) else {
            return;
        };
        let (mut dropped, mut reason) = (0, None);
        self.waiting.retain(|&Queued { pixel, over, .. }| {
            let color = canvas.get(pixel.position).unwrap_or(over[0]);
            let why = match why_not_queue(pixel, color, cx.view) {
                _ if self.round != cx.view.board.round => "the round has changed".to_owned(),
                Some(why) => why,
                None if over.contains(&color) => return true,
                None => {
                    self.skipped += 1;
                    format!("{} has been painted since", pixel.position)
                }
            };
            (dropped, reason) = (dropped + 1, Some(why));
            false
        });
        if let Some(why) = reason {
            let which = if dropped == 1 {
                "Your queued pixel was".to_owned()
            } else {
                format!("{dropped} queued pixels were")
            };
            cx.toast(Toast::Bad(format!("{which} dropped: {why}")));
        }
        if let Some(first) = self.waiting.front().filter(|_| self.retry_at <= cx.view.now) {
            placer.place_if_allowed(first.pixel, cx.view);
        }
    }

    pub fn handle_answer(&mut self, request: &Request, outcome: &Result<bool>, cx: &mut Context) {
        let is_on_hold = cx.view.board.conditions.check_open(cx.view.now).is_err();
        match (request, outcome) {
            (Request::Place(_), Err(error)) if error.kind() == ErrorKind::Locked || is_on_hold => {}
            (Request::Place(_), Err(error)) if error.kind() == ErrorKind::Failed => {
                self.retry_at = cx.view.now + RETRY_INTERVAL
            }
            (Request::Place(pixel), _) => self.waiting.retain(|it| it.pixel != *pixel),
            // Otherwise a queued pixel would at once spend the turn that has come back.
            (Request::Undo, Ok(_)) if !self.waiting.is_empty() => {
                self.waiting.clear();
                cx.toast(Toast::Good("Undone, and your queue is cancelled".to_owned()));
            }
            _ => {}
        }
    }

    pub fn deadline(&self, now: Moment) -> Option<Moment> {
        Some(self.retry_at).filter(|&at| at > now)
    }

    /// How many pixels wait and for how long, and how many were skipped.
    pub fn badges(&self, view: ViewContext) -> impl Iterator<Item = String> {
        let time = Some(self.time_needed(view)).filter(|it| !it.is_zero());
        let time = time.map(|it| format!(", {}", countdown(it))).unwrap_or_default();
        let queued = (self.len() > 0).then(|| format!("{} queued{time}", self.len()));
        queued.into_iter().chain((self.skipped > 0).then(|| format!("{} skipped", self.skipped)))
    }

    fn time_needed(&self, ViewContext { session, board, now, .. }: ViewContext) -> Duration {
        let pace = board.settings.pace;
        let Some(turns) = session.player().map(|it| it.turns().at(now, pace)) else {
            return Duration::ZERO;
        };
        let first = if turns.banked < pace.bank { turns.next_at.since(now) } else { pace.cooldown };
        let later = (self.len() as u32).checked_sub(turns.available(now, pace) + 1);
        later.map_or(Duration::ZERO, |later| first + pace.cooldown * later)
    }
}

/// The limit counts only the pixels that have to wait for a turn.
fn capacity(ViewContext { session, board, now, .. }: ViewContext) -> usize {
    let pace = board.settings.pace;
    let turns = session.player().map_or(0, |it| it.turns().available(now, pace));
    if pace.cooldown.is_zero() {
        limits::QUEUED_WITHOUT_COOLDOWN
    } else {
        limits::QUEUED_PIXELS + turns as usize
    }
}

/// A pixel that is on its way is past cancelling. Returns whether there were any others.
fn report_cancelled(
    cancelled: impl IntoIterator<Item = Queued>,
    placer: &Placer,
    cx: &mut Context,
) -> bool {
    let pixels =
        cancelled.into_iter().map(|it| it.pixel).filter(|&it| placer.sending() != Some(it));
    match &Vec::from_iter(pixels)[..] {
        [] => return false,
        [pixel] => cx.hint(&format!("{} is no longer queued", pixel.position)),
        pixels => cx.hint(&format!("{} pixels are no longer queued", pixels.len())),
    }
    true
}

/// The pixel has the colour `now`. A lock, a pause and a lost connection all pass, and so are no reasons.
fn why_not_queue(pixel: Pixel, now: ColorIndex, view: ViewContext) -> Option<String> {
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
    } else if now == color {
        Some(format!("{position} is {} already", view.board.palette.swatch(color).name))
    } else {
        None
    }
}
