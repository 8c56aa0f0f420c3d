//! Which placements a history that is fit to publish has: the layers of paint that still count.

use std::collections::HashMap;

use super::history::{Row, owner_in_round};
use super::revisions::Revisions;
use crate::model::{Canvas, ColorIndex, IndexedImage, Pixel, PlayerId, Position, Size};

/// Takes one round's rows from its last backwards.
pub struct CleanFilter {
    revisions: Revisions,
    /// For each pixel that has any, see [`Revisions::next`].
    undone: HashMap<Position, u32>,
}

impl CleanFilter {
    pub fn new(revisions: Revisions) -> Self {
        Self { revisions, undone: HashMap::new() }
    }

    /// It needs only the rows after this one.
    pub fn floor(&self) -> u64 {
        self.revisions.floor
    }

    /// The pixels where it has passed a player's undo, and not yet the placement that this has taken back.
    pub fn open_undos(&self) -> Vec<Position> {
        self.undone.keys().copied().collect()
    }

    pub fn has_open_undo(&self, position: Position) -> bool {
        self.undone.contains_key(&position)
    }

    pub fn keeps(&mut self, row: &Row) -> bool {
        let position = row.pixel.position;
        let mut undone =
            if self.undone.is_empty() { 0 } else { self.undone.remove(&position).unwrap_or(0) };
        let counts = self.revisions.next(row, &mut undone).is_none();
        if undone > 0 {
            self.undone.insert(position, undone);
        }
        counts
    }
}

/// Works out a round's picture, and whose its pixels are, from its rows taken backwards.
pub struct Recount {
    filter: CleanFilter,
    /// Transparent where no layer has been found yet.
    picture: Canvas,
    standing: HashMap<PlayerId, u32>,
}

impl Recount {
    const UNPAINTED: ColorIndex = ColorIndex(IndexedImage::CLEAR);

    pub fn new(revisions: Revisions, size: Size) -> Self {
        let (filter, picture) =
            (CleanFilter::new(revisions), Canvas::filled(size, Self::UNPAINTED));
        Self { filter, picture, standing: HashMap::new() }
    }

    pub fn floor(&self) -> u64 {
        self.filter.floor()
    }

    /// Returns whether the row is on top of its pixel, and a player's work in this round.
    pub fn add(&mut self, row: &Row) -> bool {
        if self.picture.get(row.pixel.position) != Some(Self::UNPAINTED) || !self.filter.keeps(row)
        {
            return false;
        }
        self.picture.set(row.pixel);
        let owner = owner_in_round(row.author, row.id, self.filter.revisions.round_start);
        owner
            .inspect(|&owner| *self.standing.entry(owner).or_default() += 1)
            .is_some_and(|it| it != PlayerId::EARLIER_ROUND)
    }

    /// The picture, and how many of its pixels are each author's.
    pub fn finish(mut self, blank: ColorIndex) -> (Canvas, HashMap<PlayerId, u32>) {
        for position in self.picture.size().positions() {
            if self.picture.get(position) == Some(Self::UNPAINTED) {
                self.picture.set(Pixel { position, color: blank });
            }
        }
        (self.picture, self.standing)
    }
}
