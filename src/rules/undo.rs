//! Taking a pixel back: soon, while it is on top, and not too often.

use std::collections::HashMap;

use super::{Account, Event, Placement, Rules};
use crate::model::{
    Moment, Now, Pixel, PlayerId, Position, Reason, Refusal, RequestId, limits, span,
};

/// A player's latest placement.
#[derive(Clone, Copy)]
struct Undoable {
    covered: Pixel,
    /// Whose offer this placement buried.
    buried: Option<PlayerId>,
    was_bonus: bool,
    until: Moment,
}

/// None of this is stored: it is out of date within seconds.
#[derive(Default)]
pub struct Undos {
    undoables: HashMap<PlayerId, Undoable>,
    /// The offers whose pixels are still on top.
    on_top: HashMap<Position, PlayerId>,
    /// When each of a player's last few undos stops counting against them.
    forgiven_at: HashMap<PlayerId, [Moment; limits::UNDOS_PER_MINUTE]>,
}

impl Undos {
    pub fn record(&mut self, by: PlayerId, covered: Pixel, was_bonus: bool, now: Moment) {
        if let Some(old) = self.undoables.get(&by).filter(|&&old| self.is_on_top(by, old)) {
            self.on_top.remove(&old.covered.position);
        }
        let buried = self.on_top.insert(covered.position, by);
        self.undoables
            .insert(by, Undoable { covered, buried, was_bonus, until: now + limits::UNDO_WINDOW });
    }

    /// For when pixels have changed in a way that the offers know nothing of.
    pub fn withdraw_all(&mut self) {
        self.undoables.clear();
        self.on_top.clear();
    }

    fn is_on_top(&self, by: PlayerId, undoable: Undoable) -> bool {
        self.on_top.get(&undoable.covered.position) == Some(&by)
    }

    fn take(&mut self, by: PlayerId, now: Moment) -> Result<Undoable, String> {
        let undoable = self.undoables.get(&by).copied().filter(|undoable| now <= undoable.until);
        let undoable = undoable.ok_or(format!(
            "only a pixel of the last {} can be undone",
            span(limits::UNDO_WINDOW)
        ))?;
        if !self.is_on_top(by, undoable) {
            return Err("somebody has painted over that pixel".to_owned());
        }
        let forgiven_at = self.forgiven_at.entry(by).or_default();
        if now < forgiven_at[0] {
            return Err(format!("at most {} pixels a minute can be undone", forgiven_at.len()));
        }
        forgiven_at[0] = now + std::time::Duration::from_secs(60);
        forgiven_at.rotate_left(1);
        self.undoables.remove(&by);
        let position = undoable.covered.position;
        let is_here = |other: &PlayerId| {
            self.undoables.get(other).is_some_and(|it| it.covered.position == position)
        };
        match undoable.buried.filter(is_here) {
            Some(other) => self.on_top.insert(position, other),
            None => self.on_top.remove(&position),
        };
        Ok(undoable)
    }
}

impl Rules {
    /// Puts back what the player's latest pixel covered, and returns the turn.
    pub fn undo(
        &mut self,
        by: PlayerId,
        request: RequestId,
        now: Now,
    ) -> Result<Placement, Refusal> {
        if let Some(earlier_outcome) = self.recall(by, request) {
            return earlier_outcome;
        }
        self.board.conditions.check_open(now.moment)?;
        let Undoable { covered: pixel, was_bonus, .. } =
            self.undos.take(by, now.moment).map_err(|why| Refusal::new(Reason::NoUndo, why))?;
        let before = &self.player(by).account;
        let account = Account {
            turns: match was_bonus {
                true => before.turns.with_bonus(),
                false => before.turns.refund(now.moment, self.pace()),
            },
            receipts: before.receipts.with(request),
            placed: before.placed.saturating_sub(1),
        };
        let reversal = self.paint(by, pixel, account.clone());
        self.record(Event::Undone { by, pixel, account, at: now }, reversal);
        Ok(Placement::Placed)
    }
}
