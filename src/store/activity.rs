//! What has been going on: who painted a pixel, the latest placements, the leaders.

use super::Store;
use super::history::{self, Entry};
use crate::error::{Context, Result};
use crate::model::{
    Activity, Authorship, Heat, Leader, Name, Pixel, PlayerId, Position, Recent, WallTime, limits,
};

/// How far back to look for players' own placements among corrections.
const RECENT_ROWS: u64 = 256;
const DOING: &str = "cannot read the history";

impl Store {
    /// The committed pixel at `position`, and who put it there. A pixel that has been brought back
    /// is still its first painter's.
    pub fn inspect(
        &self,
        position: Position,
        now: WallTime,
    ) -> Result<(Pixel, Option<Authorship>)> {
        let top = self.log.top(position);
        let origin = history::origin(&self.db, top.id()).or_failed(DOING)?;
        let entry = origin
            .map(|origin| history::entry(&self.db, origin.id))
            .transpose()
            .or_failed(DOING)?;
        let authorship =
            entry.map(|Entry { author, at, .. }| Authorship { name: author, age: now.since(at) });
        Ok((Pixel { position, color: top.color() }, authorship))
    }

    /// Without what only the server knows: who is online, and how to join.
    pub fn activity(&self, now: WallTime) -> Result<Activity> {
        let (recent, leaders) =
            (self.recent(now).or_failed(DOING)?, self.leaders().or_failed(DOING)?);
        Ok(Activity { recent, leaders, ..Activity::default() })
    }

    pub fn heat(&self, now: WallTime) -> Result<Heat> {
        let read = || -> rusqlite::Result<Heat> {
            let select = "SELECT x, y, at_ms FROM placements WHERE id > ? AND at_ms >= ? AND author != 0 ORDER BY id DESC";
            let after = self.log.last_id().saturating_sub(limits::HEAT_PIXELS as u64);
            let row = |row: &rusqlite::Row| {
                let (x, y, at_ms) = row.try_into()?;
                Ok((Position::new(x, y), now.since(WallTime::from_unix_ms(at_ms))))
            };
            self.db
                .prepare_cached(select)?
                .query_map((after, (now - limits::HEAT_SPAN).unix_ms()), row)?
                .collect()
        };
        read().or_failed(DOING)
    }

    fn recent(&self, now: WallTime) -> rusqlite::Result<Vec<Recent>> {
        let mut select = self.db.prepare_cached(
            "SELECT id FROM placements WHERE id > ? AND author != 0 AND restores IS NULL
             ORDER BY id DESC LIMIT ?",
        )?;
        let recent = |row: &rusqlite::Row| {
            let Entry { at, author, pixel } = history::entry(&self.db, row.get(0)?)?;
            Ok(Recent { name: Name::lossy(&author), pixel, age: now.since(at) })
        };
        let after = self.log.last_id().saturating_sub(RECENT_ROWS);
        select.query_map((after, limits::LISTED_RECENT), recent)?.collect()
    }

    fn leaders(&self) -> rusqlite::Result<Vec<Leader>> {
        let mut select = self.db.prepare_cached("SELECT name, placed FROM players WHERE id = ?")?;
        let leader = |(id, standing): (PlayerId, u32)| {
            let (name, placed): (String, u32) = select.query_row([id.0], |row| row.try_into())?;
            Ok(Leader { name: Name::lossy(&name), placed, standing })
        };
        self.log.leaders(limits::LISTED_LEADERS).into_iter().map(leader).collect()
    }
}
