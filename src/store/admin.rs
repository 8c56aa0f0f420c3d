//! Storing admin commands, and the `orders` table that lists them.

use rusqlite::{Connection, Row};

use super::{board, conditions, players};
use crate::model::{AdminResult, Area, PlayerId, WallTime, limits, text};
use crate::rules::{AdminPlan, Change, CommandRecord, PastRepaint, Repaint};

/// Writes all of a command but its pixels, which are the rows after `after_id`.
pub fn write(
    db: &Connection,
    plan: &AdminPlan,
    result: &AdminResult,
    after_id: u64,
) -> rusqlite::Result<()> {
    write_change(db, plan)?;
    let (mut rolled_back, mut rollback_area, mut restored, mut when, mut undone) =
        Default::default();
    match plan.repaint {
        Some(Repaint::Rollback { player, since, area }) => {
            (rolled_back, rollback_area, when) = (Some(player), area, Some(since))
        }
        Some(Repaint::Restore { area, to }) => (restored, when) = (Some(area), Some(to)),
        Some(Repaint::Undo { since }) => undone = Some(since),
        Some(Repaint::Fill { .. }) | None => {}
    }
    let record = plan.record(result);
    let id = |player: Option<PlayerId>| player.map(|player| player.0);
    let text = |area: Option<Area>| area.map(|area| area.to_string());
    db.execute(
        "INSERT INTO orders (at_ms, report, position, rolled_back, rollback_area, restored, when_ms,
                             undone_ms, undoable, banned, unbanned)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            record.at.unix_ms(), record.report, after_id, id(rolled_back), text(rollback_area), text(restored),
            when.map(WallTime::unix_ms), undone.map(WallTime::unix_ms), record.is_undoable, id(record.banned), id(record.unbanned),
        ),
    )
    .map(drop)
}

/// The rollbacks, restores and undos, newest first.
pub fn read_repaints(db: &Connection) -> rusqlite::Result<Vec<PastRepaint>> {
    let mut select = db.prepare_cached(
        "SELECT * FROM orders WHERE when_ms IS NOT NULL OR undone_ms IS NOT NULL ORDER BY id DESC",
    )?;
    let read = |row: &Row| {
        let time = |column| row.get(column).map(WallTime::from_unix_ms);
        let area = |column| row.get(column).map(|text: Option<String>| text?.parse().ok());
        let repaint = match (row.get("rolled_back")?, area("restored")?) {
            (Some(id), _) => Repaint::Rollback {
                player: PlayerId(id),
                since: time("when_ms")?,
                area: area("rollback_area")?,
            },
            (None, Some(area)) => Repaint::Restore { area, to: time("when_ms")? },
            (None, None) => Repaint::Undo { since: time("undone_ms")? },
        };
        Ok(PastRepaint { repaint, at: time("at_ms")?, after_id: row.get("position")? })
    };
    select.query_map([], read)?.collect()
}

/// The commands that matter to `admin undo`, oldest first.
pub fn read_records(db: &Connection) -> rusqlite::Result<Vec<CommandRecord>> {
    let mut select = db.prepare(
        "SELECT at_ms, report, undoable, undone_ms IS NOT NULL,
                (SELECT id FROM players WHERE id = banned), unbanned
         FROM orders WHERE undoable OR undone_ms IS NOT NULL OR unbanned IS NOT NULL ORDER BY id",
    )?;
    let read = |row: &Row| {
        let player = |column| row.get(column).map(|id: Option<u32>| id.map(PlayerId));
        Ok(CommandRecord {
            at: WallTime::from_unix_ms(row.get(0)?),
            report: text::clean(&row.get::<_, String>(1)?, limits::MESSAGE_COLUMNS),
            is_undoable: row.get(2)?,
            is_undo: row.get(3)?,
            banned: player(4)?,
            unbanned: player(5)?,
        })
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
        Change::PlayersPerAddress(most) => board::set_players_per_address(db, Some(*most)),
        Change::Grow(size) => board::add_size(db, *size, at.wall),
        Change::Template(template) => conditions::write_template(db, template.as_ref()),
    }
}
