//! The `orders` table, which has every admin command.

use rusqlite::{Connection, Row};

use super::columns::Json;
use super::{board, players};
use crate::model::{Name, PlayerId, WallTime, limits, text};
use crate::rules::{Change, Command, CommandHistory, CommandLog, Effect, Order, PastRepaint};
use crate::store::error::{FileError, Result};

/// Its pixels are the rows after `after_id`.
pub fn insert(db: &Connection, command: &Command, after_id: u64) -> rusqlite::Result<()> {
    let Command { number, at, moderator, report, spelling, repaint, effect, .. } = command;
    if let Effect::Undid(undone) = effect {
        db.execute(
            "UPDATE orders SET undone_by = ?1 WHERE id = ?2 OR (id > ?2 AND effect ->> '$.Repeated.number' = ?2)",
            (number, undone),
        )?;
    }
    db.execute(
        "INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, NULL, ?)",
        (
            number,
            at.unix_ms(),
            report,
            after_id,
            moderator.map(|id| id.0),
            repaint.map(Json),
            Json(effect),
            spelling,
        ),
    )
    .map(drop)
}

/// Changes the inverses of the commands before a time. `edit` returns whether it has changed one.
pub fn edit_inverses(
    db: &Connection,
    before: WallTime,
    edit: impl Fn(&mut Change) -> bool,
) -> rusqlite::Result<()> {
    let mut select = db.prepare("SELECT id, effect FROM orders WHERE at_ms < ?")?;
    let rows = select.query_map([before.unix_ms()], |row| row.try_into())?;
    for (id, Json(mut effect)) in rows.collect::<rusqlite::Result<Vec<(u32, Json<Effect>)>>>()? {
        if effect.inverse_mut().iter_mut().map(&edit).filter(|&is_edited| is_edited).count() > 0 {
            db.execute("UPDATE orders SET effect = ? WHERE id = ?", (Json(effect), id))?;
        }
    }
    Ok(())
}

/// The time of the latest command.
pub fn last_time(db: &Connection) -> rusqlite::Result<Option<WallTime>> {
    let select = "SELECT max(at_ms) FROM orders WHERE id = (SELECT max(id) FROM orders)";
    Ok(db.query_row(select, [], |row| row.get::<_, Option<i64>>(0))?.map(WallTime::from_unix_ms))
}

/// `players` and `devices` are how many there are.
pub fn read_log(db: &Connection, players: usize, devices: usize) -> Result<CommandLog> {
    let read = |row: &Row| {
        let (number, at_ms, moderator, report, repaint, Json(effect), undone_by, spelling): (
            _,
            _,
            Option<u32>,
            String,
            Option<Json<_>>,
            _,
            _,
            _,
        ) = row.try_into()?;
        let (at, report) =
            (WallTime::from_unix_ms(at_ms), text::clean(&report, limits::MESSAGE_COLUMNS));
        Ok(Command {
            number,
            at,
            moderator: moderator.map(PlayerId),
            report,
            spelling,
            repaint: repaint.map(|it| it.0),
            effect,
            undone_by,
        })
    };
    let mut select = db.prepare(
        "SELECT id, at_ms, moderator, report, repaint, effect, undone_by, spelling FROM orders ORDER BY id",
    )?;
    let commands: Vec<Command> = select.query_map([], read)?.collect::<rusqlite::Result<_>>()?;
    let is_lost = |it: &Change| matches!(it, Change::Revoked(id, _) if id.index() >= devices);
    let is_sound = |(number, command): (u32, &Command)| {
        let mut named = command.inverse().iter().flat_map(|change| change.players());
        command.number == number
            && named.all(|id| id.index() < players)
            && !command.inverse().iter().any(is_lost)
    };
    if !(1..).zip(&commands).all(is_sound) {
        return Err(FileError::damaged("a command is missing or unreadable"));
    }
    Ok(CommandLog { commands, flags: board::read_flags(db)? })
}

pub fn read_history(db: &Connection) -> Result<CommandHistory> {
    let mut select = db.prepare_cached(
        "SELECT coalesce(own.effect ->> '$.Repeated.number', own.id), own.repaint, own.position,
                own.at_ms, own.moderator IS NULL, undo.at_ms, undo.moderator IS NULL
         FROM orders own LEFT JOIN orders undo ON undo.id = own.undone_by
         WHERE own.repaint IS NOT NULL ORDER BY own.id",
    )?;
    let order = |at_ms, by_host| Order { at: WallTime::from_unix_ms(at_ms), by_host };
    let read = |row: &Row| {
        let (leader, Json(repaint), after_id, at_ms, by_host, undone_ms, undone_by_host): (
            _,
            _,
            _,
            _,
            _,
            Option<i64>,
            _,
        ) = row.try_into()?;
        let undone = undone_ms.map(|at_ms| order(at_ms, undone_by_host));
        Ok(PastRepaint { leader, repaint, given: order(at_ms, by_host), undone, after_id })
    };
    let repaints = select.query_map([], read)?.collect::<rusqlite::Result<_>>()?;
    Ok(CommandHistory { repaints, merges: players::read_merges(db)? })
}

/// An admin command as `history --orders` lists it.
pub struct PastCommand {
    pub number: u32,
    pub at: WallTime,
    pub report: String,
    /// Who gave it, unless the host did.
    pub moderator: Option<Name>,
    pub undone_by: Option<u32>,
}

/// Oldest first.
pub fn list(db: &Connection) -> Result<Vec<PastCommand>> {
    let read = |row: &Row| {
        let (number, at_ms, report, moderator, undone_by): (_, _, String, Option<i64>, _) =
            row.try_into()?;
        let moderator = moderator.map(|id| players::author_name(db, id)).transpose()?;
        Ok(PastCommand {
            number,
            at: WallTime::from_unix_ms(at_ms),
            report: text::clean(&report, limits::MESSAGE_COLUMNS),
            moderator: moderator.as_deref().map(Name::lossy),
            undone_by,
        })
    };
    db.prepare("SELECT id, at_ms, report, moderator, undone_by FROM orders ORDER BY id")?
        .query_and_then([], read)?
        .collect()
}
