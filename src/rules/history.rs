//! The questions that the rules ask about a canvas's past. The store answers them.
//!
//! History is a list of rows, counted from 1, each of which paints one pixel. A row is either a new
//! *layer* of paint, or a *correction* that brings an earlier layer back. The id 0 stands for the
//! blank canvas.

use std::ops::Range;

use crate::error::Result;
use crate::model::{Area, ColorIndex, Pixel, PlayerId, Position, WallTime};

pub trait CommandHistory {
    /// The last row that had been written by `time`.
    fn last_id_at(&self, time: WallTime) -> Result<u64>;

    /// The rollbacks, restores and undos so far, newest first.
    fn repaints(&self) -> Result<Vec<PastRepaint>>;

    /// Newest first.
    fn merges(&self) -> Result<Vec<PastMerge>>;
}

pub trait PixelHistory: CommandHistory {
    fn last_id(&self) -> u64;

    /// The whole canvas.
    fn area(&self) -> Area;

    fn blank(&self) -> ColorIndex;

    fn top(&self, position: Position) -> Top;

    fn row(&self, id: u64) -> Result<Row>;

    /// Much quicker for each row than [`PixelHistory::row`].
    fn rows(&self, ids: Range<u64>) -> Result<Vec<Row>>;

    /// Where each row after `id` has painted.
    fn painted_since(&self, id: u64) -> Result<Vec<Position>>;
}

/// A pixel's latest row, and the player whose work it shows.
#[derive(Clone, Copy, Debug)]
pub struct Top {
    pub id: u64,
    pub owner: Option<PlayerId>,
    pub color: ColorIndex,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub id: u64,
    /// `None` for the host, and for an imported row.
    pub author: Option<PlayerId>,
    pub color: ColorIndex,
    /// The pixel's row before this one. It is always an earlier row, even in a damaged file.
    pub below: u64,
    /// For a correction, the layer that it brings back, which likewise is earlier.
    pub restores: Option<u64>,
}

/// An admin command that paints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repaint {
    Rollback {
        player: PlayerId,
        since: WallTime,
        area: Option<Area>,
    },
    Restore {
        area: Area,
        to: WallTime,
    },
    Fill {
        area: Area,
        color: ColorIndex,
    },
    /// Takes back the command given at `since`. Any later one has been taken back already, or painted
    /// nothing, and goes with it.
    Undo {
        since: WallTime,
    },
}

impl Repaint {
    /// `None` for the whole canvas.
    pub fn area(self) -> Option<Area> {
        match self {
            Self::Rollback { area, .. } => area,
            Self::Restore { area, .. } | Self::Fill { area, .. } => Some(area),
            Self::Undo { .. } => None,
        }
    }
}

pub struct PastRepaint {
    pub repaint: Repaint,
    pub at: WallTime,
    /// The last row before it.
    pub after_id: u64,
}

/// Rows keep their author through a merge, so that a rollback from before it still means what it did.
pub struct PastMerge {
    pub from: PlayerId,
    pub into: PlayerId,
    pub at: WallTime,
}

/// A row that is about to be appended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NewRow {
    pub pixel: Pixel,
    pub restores: Option<u64>,
    /// The player whose work it shows.
    pub owner: Option<PlayerId>,
}
