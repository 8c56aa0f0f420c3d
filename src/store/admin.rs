//! Storing admin commands, and the `orders` table that lists them.

use rusqlite::{Connection, Row};

use super::{board, conditions, players};
use crate::model::{AdminResult, PlayerId, WallTime};
use crate::rules::{AdminPlan, Change, PastRepaint, Repaint};

/// Writes all of a command but its pixels, which are the rows after `after_id`.
pub fn write(
    db: &Connection,
    plan: &AdminPlan,
    result: &AdminResult,
    after_id: u64,
) -> rusqlite::Result<()> {
    write_change(db, plan)?;
    let (rolled_back, restored, when) = match plan.repaint {
        Some(Repaint::Rollback { player, since }) => (Some(player.0), None, Some(since.unix_ms())),
        Some(Repaint::Restore { area, to }) => (None, Some(area.to_string()), Some(to.unix_ms())),
        Some(Repaint::Fill { .. }) | None => (None, None, None),
    };
    db.execute(
        "INSERT INTO orders VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (result.at.unix_ms(), &result.report, after_id, rolled_back, restored, when),
    )
    .map(drop)
}

/// The rollbacks and restores, newest first.
pub fn read_repaints(db: &Connection) -> rusqlite::Result<Vec<PastRepaint>> {
    let mut select = db.prepare(
        "SELECT at_ms, position, rolled_back, restored, when_ms FROM orders
         WHERE when_ms IS NOT NULL ORDER BY id DESC",
    )?;
    let read = |row: &Row| {
        let (at_ms, after_id, player, area, when_ms): (_, _, Option<u32>, Option<String>, _) =
            row.try_into()?;
        let when = WallTime::from_unix_ms(when_ms);
        let repaint = match (player, area.and_then(|area| area.parse().ok())) {
            (Some(id), _) => Repaint::Rollback { player: PlayerId(id), since: when },
            (_, Some(area)) => Repaint::Restore { area, to: when },
            (None, None) => return Err(rusqlite::Error::QueryReturnedNoRows),
        };
        Ok(PastRepaint { repaint, at: WallTime::from_unix_ms(at_ms), after_id })
    };
    select.query_map([], read)?.collect()
}

fn write_change(db: &Connection, AdminPlan { change, at, .. }: &AdminPlan) -> rusqlite::Result<()> {
    match change {
        Change::Nothing | Change::Kick(_) | Change::Quiz(_) => Ok(()),
        Change::Ban(id, ban) => players::set_ban(db, *id, ban.as_deref()),
        Change::Admit(id, player) => players::insert(db, *id, player, *at),
        Change::Conditions(conditions) => conditions::write(db, conditions, *at),
        Change::Pace(pace, turns) => {
            board::set_pace(db, *pace)?;
            turns.iter().try_for_each(|&(id, turns)| players::set_turns(db, id, turns, *at))
        }
        Change::Grow(size) => board::add_size(db, *size, at.wall),
        Change::Template(template) => conditions::write_template(db, template.as_ref()),
    }
}
