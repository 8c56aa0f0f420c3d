//! Answering the server's questions about the canvas's history.

use std::borrow::Cow;
use std::ops::Range;

use rusqlite::Connection;

use super::author::Author;
use super::log::PlacementLog;
use super::rows::{self, Entry};
use super::standings::{Source, Tally};
use super::unfinished::Unfinished;
use super::{admin, file_error, players, rounds};
use crate::error::{Context, Error, Result};
use crate::model::{
    Activity, Area, Authorship, ColorIndex, Heat, Name, Pixel, Position, Recent, Size, Standings,
    StandingsPage, TeamStanding, WallTime, limits, no_such_round,
};
use crate::rules::{CommandHistory, PastMerge, PastRepaint, PixelHistory, Row, Top};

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
        let entry = rows::original_entry(self.db, top_id).or_failed(DOING)?;
        let color = entry.as_ref().map_or(self.blank(), |entry| entry.pixel.color);
        let authorship =
            entry.map(|Entry { author, at, .. }| Authorship { name: author, age: now.since(at) });
        Ok((Pixel { position, color }, authorship))
    }

    /// Without what only the server knows: who is online, and how to join.
    pub fn activity(&self, now: WallTime) -> Result<(Activity, Vec<TeamStanding>)> {
        explained(|| {
            let (recent, tally) = (self.recent(now)?, self.tally()?);
            let activity =
                Activity { recent, leaders: tally.leaders(self.db)?, ..Activity::default() };
            Ok((activity, Source::Present(&tally).teams(self.db)?))
        })
    }

    /// Pages go by players' ids, so that nobody is listed twice or left out if the standings change between two.
    pub fn standings(&self, round: Option<u32>, page: u32) -> Result<StandingsPage> {
        let current = explained(|| rounds::current(self.db))?;
        let round = round.unwrap_or(current);
        if !(1..=current).contains(&round) {
            return Err(Error::bad_input(no_such_round(round, current)));
        }
        explained(|| {
            let tally = self.tally()?;
            let source =
                if round == current { Source::Present(&tally) } else { Source::Past(round) };
            let size = limits::ROSTER_PAGE as u32;
            let last_id = page.saturating_add(1).saturating_mul(size);
            let players = source.players(self.db, last_id - size + 1..=last_id)?;
            let is_last = self.db.query_row(
                "SELECT ? >= coalesce(max(id), 0) FROM players",
                [last_id],
                |row| row.get(0),
            )?;
            let teams = if is_last { source.teams(self.db)? } else { Vec::new() };
            Ok(StandingsPage { standings: Standings { round, players, teams }, is_last })
        })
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

    /// Of the committed picture.
    pub(super) fn tally(&self) -> file_error::Result<Cow<'_, Tally>> {
        match self.unfinished {
            Unfinished::Writing { tally, .. } => Ok(Cow::Borrowed(tally)),
            Unfinished::None | Unfinished::Abandoned => {
                Tally::take(self.db, self.log).map(Cow::Owned)
            }
        }
    }
}

pub(super) fn explained<T>(read: impl FnOnce() -> file_error::Result<T>) -> Result<T> {
    read().map_err(file_error::FileError::cause).or_failed(DOING)
}

impl CommandHistory for Reader<'_> {
    fn last_id_at(&self, time: WallTime) -> Result<u64> {
        rows::position_at(self.db, self.last_id(), time).or_failed(DOING)
    }

    fn repaints(&self) -> Result<Vec<PastRepaint>> {
        explained(|| admin::read_repaints(self.db))
    }

    fn merges(&self) -> Result<Vec<PastMerge>> {
        explained(|| players::read_merges(self.db))
    }
}

impl PixelHistory for Reader<'_> {
    fn last_id(&self) -> u64 {
        self.log.last_committed_id()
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
}

pub(super) fn read_row(id: u64, row: &rusqlite::Row) -> rusqlite::Result<Row> {
    let (author, color, below, restores): (_, _, u64, Option<u64>) =
        (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?);
    Ok(Row {
        id,
        author: Author::player(author),
        color: ColorIndex(color),
        below: below.min(id - 1),
        restores: restores.map(|restores| restores.min(id - 1)),
    })
}
