//! Answering the server's questions about the canvas's history.

use std::ops::Range;

use rusqlite::Connection;

use super::admin;
use super::author::Author;
use super::log::PlacementLog;
use super::rows::{self, Entry};
use super::unfinished::Unfinished;
use crate::error::{Context, Error, Result};
use crate::model::{
    Activity, Area, Authorship, ColorIndex, Heat, Leader, Name, Pixel, PlayerId, Position, Recent,
    Size, WallTime, limits,
};
use crate::rules::{PastRepaint, PixelHistory, Row, Top};

/// How far back to look for players' own placements among corrections.
const RECENT_ROWS: u64 = 256;
const DOING: &str = "cannot read the history";

/// Players' questions are answered from committed rows, also while a repaint is being written.
pub struct Reader<'a> {
    pub(super) db: &'a Connection,
    pub(super) log: &'a PlacementLog,
    pub(super) size: Size,
    pub(super) unfinished: &'a Unfinished,
}

impl Reader<'_> {
    /// The committed pixel at `position`, and who put it there. A pixel that has been brought back
    /// is still its first painter's.
    pub fn inspect(
        &self,
        position: Position,
        now: WallTime,
    ) -> Result<(Pixel, Option<Authorship>)> {
        let mut top_id = self.log.top(position).id();
        if top_id > self.last_id() {
            top_id = self.row(top_id)?.below;
        }
        let origin = rows::origin(self.db, top_id).or_failed(DOING)?;
        let entry =
            origin.map(|origin| rows::entry(self.db, origin.id)).transpose().or_failed(DOING)?;
        let authorship =
            entry.map(|Entry { author, at, .. }| Authorship { name: author, age: now.since(at) });
        Ok((Pixel { position, color: origin.map_or(self.blank(), |it| it.color) }, authorship))
    }

    /// Without what only the server knows: who is online, and how to join.
    pub fn activity(&self, now: WallTime) -> Result<Activity> {
        let (recent, leaders) =
            (self.recent(now).or_failed(DOING)?, self.leaders().or_failed(DOING)?);
        Ok(Activity { recent, leaders, ..Activity::default() })
    }

    pub fn heat(&self, now: WallTime) -> Result<Heat> {
        let read = || -> rusqlite::Result<Heat> {
            let select = "SELECT x, y, at_ms FROM placements
                WHERE id > ? AND id <= ? AND at_ms >= ? AND author != 0 ORDER BY id DESC";
            let after = self.last_id().saturating_sub(limits::HEAT_PIXELS as u64);
            let row = |row: &rusqlite::Row| {
                let (x, y, at_ms) = row.try_into()?;
                Ok((Position::new(x, y), now.since(WallTime::from_unix_ms(at_ms))))
            };
            self.db
                .prepare_cached(select)?
                .query_map((after, self.last_id(), (now - limits::HEAT_SPAN).unix_ms()), row)?
                .collect()
        };
        read().or_failed(DOING)
    }

    fn recent(&self, now: WallTime) -> rusqlite::Result<Vec<Recent>> {
        let mut select = self.db.prepare_cached(
            "SELECT id FROM placements WHERE id > ? AND id <= ? AND author != 0 AND restores IS NULL
             ORDER BY id DESC LIMIT ?",
        )?;
        let recent = |row: &rusqlite::Row| {
            let Entry { at, author, pixel } = rows::entry(self.db, row.get(0)?)?;
            Ok(Recent { name: Name::lossy(&author), pixel, age: now.since(at) })
        };
        let after = self.last_id().saturating_sub(RECENT_ROWS);
        select.query_map((after, self.last_id(), limits::LISTED_RECENT), recent)?.collect()
    }

    fn leaders(&self) -> rusqlite::Result<Vec<Leader>> {
        let mut select = self.db.prepare_cached("SELECT name, placed FROM players WHERE id = ?")?;
        let leader = |(id, standing): (PlayerId, u32)| {
            let (name, placed): (String, u32) = select.query_row([id.0], |row| row.try_into())?;
            Ok(Leader { name: Name::lossy(&name), placed, standing })
        };
        let leaders = match self.unfinished {
            Unfinished::Writing { leaders, .. } => leaders.clone(),
            Unfinished::None | Unfinished::Abandoned => self.log.leaders(limits::LISTED_LEADERS),
        };
        leaders.into_iter().map(leader).collect()
    }
}

impl PixelHistory for Reader<'_> {
    fn last_id(&self) -> u64 {
        self.log.last_committed_id()
    }

    fn last_id_at(&self, time: WallTime) -> Result<u64> {
        rows::position_at(self.db, self.last_id(), time).or_failed(DOING)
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
        let select = "SELECT author, color, below, restores FROM placements WHERE id = ?";
        let read = || self.db.prepare_cached(select)?.query_row([id], |row| read_row(id, row));
        read().or_failed(DOING)
    }

    fn rows(&self, ids: Range<u64>) -> Result<Vec<Row>> {
        let mut found = Vec::with_capacity(ids.clone().count());
        let mut read = || -> rusqlite::Result<()> {
            let mut select = self.db.prepare_cached(
                "SELECT author, color, below, restores FROM placements
                 WHERE id >= ? AND id < ? ORDER BY id",
            )?;
            let mut rows = select.query([ids.start, ids.end])?;
            while let Some(row) = rows.next()? {
                found.push(read_row(ids.start + found.len() as u64, row)?);
            }
            Ok(())
        };
        read().or_failed(DOING)?;
        if found.len() != ids.count() {
            return Err(Error::failed(format!("{DOING}: a placement is missing")));
        }
        Ok(found)
    }

    fn painted_since(&self, id: u64) -> Result<Vec<Position>> {
        let select = "SELECT x, y FROM placements WHERE id > ? AND id <= ?";
        let position = |row: &rusqlite::Row| Ok(Position::new(row.get(0)?, row.get(1)?));
        let read = || -> rusqlite::Result<_> {
            self.db.prepare_cached(select)?.query_map([id, self.last_id()], position)?.collect()
        };
        read().or_failed(DOING)
    }

    fn repaints(&self) -> Result<Vec<PastRepaint>> {
        admin::read_repaints(self.db).or_failed(DOING)
    }
}

fn read_row(id: u64, row: &rusqlite::Row) -> rusqlite::Result<Row> {
    let (author, color, below, restores): (_, _, u64, Option<u64>) = row.try_into()?;
    Ok(Row {
        id,
        author: Author::player(author),
        color: ColorIndex(color),
        below: below.min(id - 1),
        restores: restores.map(|restores| restores.min(id - 1)),
    })
}
