//! Answering the server's questions about the canvas's history.

use std::ops::Range;
use std::time::Duration;

use rusqlite::Connection;

use super::error::{self, FileError};
use super::log::PlacementLog;
use super::tables::author::Author;
use super::tables::rows::{self, Placement};
use super::tables::{commands, players, rounds};
use crate::error::{Context, Result};
use crate::model::{
    Area, Authorship, ColorIndex, HeatSample, Name, Pixel, Position, Recent, Size, WallTime, limits,
};
use crate::rules::{CommandHistory, PixelHistory, Row, Top};

/// How many of the players' latest rows are looked through for pixels that still stand.
const RECENT_ROWS: usize = 256;

/// Players' questions are answered from committed rows, also while a repaint is being written.
pub struct Reader<'a> {
    pub(super) db: &'a Connection,
    pub(super) log: &'a PlacementLog,
    pub(super) size: Size,
}

impl Reader<'_> {
    /// The committed pixel at `position`, and who put it there. A pixel that has been brought back
    /// is still its first painter's.
    pub fn inspect(
        &self,
        position: Position,
        now: WallTime,
    ) -> error::Result<(Pixel, Option<Authorship>)> {
        let Some(layer) = self.shown(position)? else {
            return Ok((Pixel { position, color: self.blank() }, None));
        };
        let name = players::author_name(self.db, layer.author)?;
        Ok((layer.pixel, Some(Authorship { name, age: now.since(layer.at) })))
    }

    /// Where players have placed lately, in this round.
    pub fn heat(&self, now: WallTime) -> error::Result<Vec<HeatSample>> {
        let after = self.last_id().saturating_sub(limits::HEAT_PIXELS as u64);
        let rows =
            rows::range(self.db, after.max(rounds::latest(self.db)?.cleared), self.last_id())?;
        let recent = rows
            .iter()
            .rev()
            .filter(|row| row.author != 0 && now.since(row.at) <= limits::HEAT_SPAN);
        Ok(recent
            .map(|row| HeatSample { position: row.pixel.position, age: now.since(row.at) })
            .collect())
    }

    /// The latest pixels of this round that still stand, newest first, without those of banned players.
    pub fn recent(&self, now: WallTime) -> error::Result<Vec<Recent>> {
        let (mut id, round_start) = (self.last_id(), rounds::latest(self.db)?.cleared);
        let mut found = Vec::new();
        for _ in 0..RECENT_ROWS {
            if id <= round_start || found.len() == limits::LISTED_RECENT {
                break;
            }
            let row = rows::get(self.db, id)?;
            id -= 1;
            if row.author == Author::Host.to_column() {
                // All rows of a command have one time, and all before it an earlier one.
                id = rows::position_at(self.db, id, row.at - Duration::from_millis(1))?;
            } else if self.shown(row.pixel.position)? == Some(row)
                && !players::is_banned(self.db, row.author)?
            {
                let name = Name::lossy(&players::author_name(self.db, row.author)?);
                found.push(Recent { name, pixel: row.pixel, age: now.since(row.at) });
            }
        }
        Ok(found)
    }

    /// The committed layer on top of a pixel.
    fn shown(&self, position: Position) -> error::Result<Option<Placement>> {
        let mut top_id = self.log.top(position).id();
        if top_id > self.last_id() {
            top_id = rows::get(self.db, top_id)?.below;
        }
        rows::origin(self.db, top_id)
    }
}

pub(super) fn explained<T>(read: impl FnOnce() -> error::Result<T>) -> Result<T> {
    read().map_err(FileError::cause).or_failed("cannot read the history")
}

impl PixelHistory for Reader<'_> {
    fn last_id(&self) -> u64 {
        self.log.last_committed_id()
    }

    fn last_id_at(&self, time: WallTime) -> Result<u64> {
        explained(|| rows::position_at(self.db, self.last_id(), time))
    }

    fn commands(&self) -> Result<CommandHistory> {
        explained(|| commands::read_history(self.db))
    }

    fn area(&self) -> Area {
        self.size.into()
    }

    fn blank(&self) -> ColorIndex {
        self.log.blank()
    }

    fn top(&self, position: Position) -> Top {
        let top = self.log.top(position);
        Top { id: top.id(), owner: top.owner(), color: top.color() }
    }

    fn row(&self, id: u64) -> Result<Row> {
        explained(|| rows::get(self.db, id).map(Placement::to_row))
    }

    fn rows(&self, ids: Range<u64>) -> Result<Vec<Row>> {
        let found = explained(|| rows::range(self.db, ids.start - 1, ids.end - 1))?;
        Ok(found.into_iter().map(Placement::to_row).collect())
    }
}
