//! Taking a pixel back: soon, while it is on top, and not too often.

use rustc_hash::FxHashMap;

use crate::model::{Cause, Moment, Pixel, PlayerId, Position, Refusal, limits, span};

/// A player's latest placement.
#[derive(Clone, Copy)]
pub struct Undoable {
    pub covered: Pixel,
    /// The player whose undoable placement this one covered.
    covered_player: Option<PlayerId>,
    pub was_bonus: bool,
    until: Moment,
}

/// None of this is stored: it is out of date within seconds.
#[derive(Default)]
pub struct Undos {
    latest: FxHashMap<PlayerId, Undoable>,
    /// The players whose undoable placements are still on top.
    on_top: FxHashMap<Position, PlayerId>,
    /// When each of a player's last few undos stops counting against them.
    counts_until: FxHashMap<PlayerId, [Moment; limits::UNDOS_PER_MINUTE]>,
}

impl Undos {
    pub fn record(&mut self, by: PlayerId, covered: Pixel, was_bonus: bool, now: Moment) {
        if let Some(old) = self.latest.get(&by).filter(|&&old| self.is_on_top(by, old)) {
            self.on_top.remove(&old.covered.position);
        }
        let covered_player = self.on_top.insert(covered.position, by);
        self.latest.insert(
            by,
            Undoable { covered, covered_player, was_bonus, until: now + limits::UNDO_WINDOW },
        );
    }

    /// For when pixels have changed other than by a placement or an undo.
    pub fn clear(&mut self) {
        self.latest.clear();
        self.on_top.clear();
    }

    fn is_on_top(&self, by: PlayerId, undoable: Undoable) -> bool {
        self.on_top.get(&undoable.covered.position) == Some(&by)
    }

    /// Uses up the player's undoable placement, or says why they cannot.
    pub fn take(&mut self, by: PlayerId, now: Moment) -> Result<Undoable, Refusal> {
        let undoable = self.latest.get(&by).copied().filter(|undoable| now <= undoable.until);
        let undoable = undoable.ok_or(Cause::UndoTooLate.refusal(format!(
            "only your latest pixel can be undone, once and within {}",
            span(limits::UNDO_WINDOW)
        )))?;
        if !self.is_on_top(by, undoable) {
            return Err(Cause::UndoCovered.refusal("somebody has painted over that pixel"));
        }
        let counts_until = self.counts_until.entry(by).or_default();
        if now < counts_until[0] {
            let message = format!("at most {} pixels a minute can be undone", counts_until.len());
            return Err(Cause::UndoTooOften.refusal(message));
        }
        counts_until[0] = now + std::time::Duration::from_secs(60);
        counts_until.rotate_left(1);
        self.latest.remove(&by);
        let position = undoable.covered.position;
        let is_here = |other: &PlayerId| {
            self.latest.get(other).is_some_and(|it| it.covered.position == position)
        };
        match undoable.covered_player.filter(is_here) {
            Some(other) => self.on_top.insert(position, other),
            None => self.on_top.remove(&position),
        };
        Ok(undoable)
    }
}
