//! The questions that the rules ask about a canvas's past. The store answers them.
//!
//! History is a list of rows, counted from 1, each of which paints one pixel. A row is either a new
//! *layer* of paint, or a *correction* that brings an earlier layer back. The id 0 stands for the
//! blank canvas.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::{Area, ColorIndex, Pixel, PlayerId, Position, WallTime};

pub trait PixelHistory {
    fn last_id(&self) -> u64;

    /// The last row that had been written by `time`.
    fn last_id_at(&self, time: WallTime) -> Result<u64>;

    fn commands(&self) -> Result<CommandHistory>;

    /// The whole canvas.
    fn area(&self) -> Area;

    fn blank(&self) -> ColorIndex;

    fn top(&self, position: Position) -> Top;

    fn row(&self, id: u64) -> Result<Row>;

    /// Much quicker for each row than [`PixelHistory::row`].
    fn rows(&self, ids: Range<u64>) -> Result<Vec<Row>>;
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
    pub at: WallTime,
    /// `None` for the host, and for an imported row.
    pub author: Option<PlayerId>,
    pub pixel: Pixel,
    /// The pixel's row before this one. It is always an earlier row, even in a damaged file.
    pub below: u64,
    /// For a correction, the layer that it brings back, which likewise is earlier.
    pub restores: Option<u64>,
}

/// An admin command that paints. The canvas file keeps it as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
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
    /// Starts a round. It is a restore to before the first pixel, so that the canvas is blank and not
    /// painted white.
    Clear,
    /// Takes back the repaint of the command with this number.
    #[serde(skip)]
    Undo(u32),
}

impl Repaint {
    /// `None` for the whole canvas.
    pub fn area(self) -> Option<Area> {
        match self {
            Self::Rollback { area, .. } => area,
            Self::Restore { area, .. } | Self::Fill { area, .. } => Some(area),
            Self::Clear | Self::Undo(_) => None,
        }
    }
}

/// The commands that decide which rows count, oldest first.
#[derive(Clone, Default)]
pub struct CommandHistory {
    pub repaints: Vec<PastRepaint>,
    pub merges: Vec<PastMerge>,
}

#[derive(Clone, Copy)]
pub struct PastRepaint {
    /// The number of the command with which it is taken back.
    pub leader: u32,
    pub repaint: Repaint,
    pub given: Order,
    pub undone: Option<Order>,
    /// The last row before it.
    pub after_id: u64,
}

/// When a command was given, and whether by the host.
#[derive(Clone, Copy)]
pub struct Order {
    pub at: WallTime,
    pub by_host: bool,
}

/// Rows keep their author through a merge, so that a rollback from before it still means what it did.
#[derive(Clone, Copy)]
pub struct PastMerge {
    pub from: PlayerId,
    pub into: PlayerId,
    pub at: WallTime,
    pub undone_at: Option<WallTime>,
}

impl CommandHistory {
    /// A player, and all who were merged into them at `time`.
    pub fn authors_of(&self, player: PlayerId, time: WallTime) -> Vec<PlayerId> {
        let mut authors = vec![player];
        for merge in self.merges.iter().rev().filter(|merge| merge.stands_at(time)) {
            if authors.contains(&merge.into) {
                authors.push(merge.from);
            }
        }
        authors
    }
}

impl PastRepaint {
    /// Whether it changes a result that was stored at `time`: it is a rollback that the host has
    /// given since, or has since taken back.
    pub fn amends(&self, time: WallTime) -> bool {
        let latest = self.undone.unwrap_or(self.given);
        let is_new = latest.at > time && (self.undone.is_none() || self.given.at <= time);
        matches!(self.repaint, Repaint::Rollback { .. }) && latest.by_host && is_new
    }
}

impl PastMerge {
    pub fn stands_at(&self, time: WallTime) -> bool {
        self.at <= time && self.undone_at.is_none_or(|undone| undone > time)
    }
}

/// A row that is about to be appended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NewRow {
    pub pixel: Pixel,
    pub restores: Option<u64>,
    /// The player whose work it shows.
    pub owner: Option<PlayerId>,
}

/// Whom a layer is credited to when it is brought back in the round that began after row `round_start`.
pub fn owner_in_round(author: Option<PlayerId>, layer: u64, round_start: u64) -> Option<PlayerId> {
    author.map(|author| if layer > round_start { author } else { PlayerId::EARLIER_ROUND })
}
