//! Filling, restoring and rolling back. Each only appends.
//!
//! A pixel is a stack of coats. The top coat is its top row's origin, and the coat under any coat
//! is the origin of the row that it covered.

use rusqlite::Connection;

use super::Author;
use super::history::{self, Origin};
use super::log::Appender;
use crate::model::{Area, ColorIndex, Pixel, PlayerId, Position, WallTime};
use crate::rules::Repaint;

pub fn apply(repaint: Repaint, at: WallTime, appender: &mut Appender) -> rusqlite::Result<()> {
    match repaint {
        Repaint::Fill { area, color } => fill(area, color, at, appender),
        Repaint::Restore { area, to } => restore(area, to, at, appender),
        Repaint::Rollback { player, since } => roll_back(player, since, at, appender),
    }
}

/// A player's pixel is covered even if it has the colour, or rolling them back would make a hole.
fn fill(
    area: Area,
    color: ColorIndex,
    at: WallTime,
    appender: &mut Appender,
) -> rusqlite::Result<()> {
    for position in area.positions() {
        let top = appender.log().top(position);
        if top.color() != color || top.owner().is_some() {
            appender.append(at, Author::Host, Pixel { position, color })?;
        }
    }
    Ok(())
}

fn restore(
    area: Area,
    to: WallTime,
    at: WallTime,
    appender: &mut Appender,
) -> rusqlite::Result<()> {
    let db = appender.db();
    let last_then = history::position_at(db, appender.log().last_id(), to)?;
    let mut below = db.prepare_cached("SELECT min(below, id - 1) FROM placements WHERE id = ?")?;
    for position in area.positions() {
        let top = appender.log().top(position).id();
        let mut top_then = top;
        while top_then > last_then {
            top_then = below.query_row([top_then], |row| row.get(0))?;
        }
        if top_then != top {
            let origin = history::origin(db, top_then)?;
            if origin != history::origin(db, top)? {
                appender.restore(at, Author::Host, position, origin)?;
            }
        }
    }
    Ok(())
}

fn roll_back(
    player: PlayerId,
    since: WallTime,
    at: WallTime,
    appender: &mut Appender,
) -> rusqlite::Result<()> {
    let (db, this) = (appender.db(), Rollback { player, since, through: u64::MAX });
    let revisions = read_revisions(db)?;
    for position in appender.log().owned_by(player) {
        let mut layer = history::origin(db, appender.log().top(position).id())?;
        if !layer.is_some_and(|layer| this.covers(layer)) {
            continue;
        }
        let is_void =
            |layer: &Origin| this.covers(*layer) || was_rolled_back(*layer, position, &revisions);
        while let Some(void) = layer.filter(is_void) {
            layer = history::origin(db, void.below)?;
        }
        appender.restore(at, Author::Host, position, layer)?;
    }
    Ok(())
}

struct Rollback {
    player: PlayerId,
    since: WallTime,
    /// The last placement before it.
    through: u64,
}

impl Rollback {
    fn covers(&self, layer: Origin) -> bool {
        layer.owner == Some(self.player) && layer.at >= self.since && layer.id <= self.through
    }
}

enum Revision {
    Rollback(Rollback),
    Restore { area: Area, to: WallTime },
}

/// Goes back through time. Restoring a pixel also undoes, for that pixel, the orders given since.
fn was_rolled_back(layer: Origin, position: Position, revisions: &[(WallTime, Revision)]) -> bool {
    let mut undone_after = None;
    revisions.iter().any(|(at, revision)| match revision {
        _ if undone_after.is_some_and(|moment| *at > moment) => false,
        Revision::Rollback(rollback) => rollback.covers(layer),
        Revision::Restore { area, to } => {
            undone_after = area.contains(position).then_some(*to).or(undone_after);
            false
        }
    })
}

/// Newest first.
fn read_revisions(db: &Connection) -> rusqlite::Result<Vec<(WallTime, Revision)>> {
    let mut select = db.prepare(
        "SELECT at_ms, position, rolled_back, restored, when_ms FROM orders
         WHERE when_ms IS NOT NULL ORDER BY id DESC",
    )?;
    let read = |row: &rusqlite::Row| {
        let (at_ms, through, player, area, when_ms): (_, _, Option<u32>, Option<String>, _) =
            row.try_into()?;
        let when = WallTime::from_unix_ms(when_ms);
        let rollback = player
            .map(|id| Revision::Rollback(Rollback { player: PlayerId(id), since: when, through }));
        let restore = || Some(Revision::Restore { area: area?.parse().ok()?, to: when });
        let revision = rollback.or_else(restore).ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        Ok((WallTime::from_unix_ms(at_ms), revision))
    };
    select.query_map([], read)?.collect()
}
