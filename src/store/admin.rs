//! Storing admin commands, and the `orders` table that lists them.

use rusqlite::{Connection, Row};

use super::columns::spaced;
use super::file_error::{FileError, Result};
use super::{board, conditions, players, rounds, schema, teams, templates};
use crate::model::{AdminResult, Area, Name, Overruling, PlayerId, WallTime, limits, text};
use crate::rules::{
    AdminPlan, Change, CommandRecord, Membership, PastRepaint, Repaint, UndoAction,
};

/// Writes all of a command but its pixels, which are the rows after `after_id`.
pub fn write(
    db: &Connection,
    plan: &AdminPlan,
    result: &AdminResult,
    after_id: u64,
) -> rusqlite::Result<()> {
    write_change(db, plan, result.at)?;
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
                             undone_ms, undo, is_undo, banned, unbanned, moderator)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            record.at.unix_ms(), record.report, after_id, id(rolled_back), text(rollback_area), text(restored),
            when.map(WallTime::unix_ms), undone.map(WallTime::unix_ms), record.undo.as_ref().map(undo_to_column),
            record.is_undo, id(record.banned), id(record.unbanned), id(plan.moderator),
        ),
    )
    .map(drop)
}

/// The rollbacks, restores and undos, newest first.
pub fn read_repaints(db: &Connection) -> Result<Vec<PastRepaint>> {
    let mut select = db.prepare_cached(match schema::is_first_format(db)? {
        true => "SELECT *, NULL rollback_area FROM orders WHERE when_ms IS NOT NULL ORDER BY id DESC",
        false => "SELECT * FROM orders WHERE when_ms IS NOT NULL OR undone_ms IS NOT NULL ORDER BY id DESC",
    })?;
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
        Ok::<_, FileError>(PastRepaint {
            repaint,
            at: time("at_ms")?,
            after_id: row.get("position")?,
        })
    };
    select.query_and_then([], read)?.collect()
}

/// The commands that matter to `admin undo`, oldest first. `players` is how many there are.
pub fn read_records(db: &Connection, players: usize) -> Result<Vec<CommandRecord>> {
    let mut select = db.prepare(
        "SELECT at_ms, report, undo, is_undo, (SELECT id FROM players WHERE id = banned), unbanned
         FROM orders WHERE undo IS NOT NULL OR is_undo OR unbanned IS NOT NULL ORDER BY id",
    )?;
    let read = |row: &Row| {
        let player = |column| row.get(column).map(|id: Option<u32>| id.map(PlayerId));
        let undo = |text: String| {
            undo_from_column(&text, players)
                .ok_or_else(|| FileError::damaged("a command is unreadable"))
        };
        Ok(CommandRecord {
            at: WallTime::from_unix_ms(row.get(0)?),
            report: text::clean(&row.get::<_, String>(1)?, limits::MESSAGE_COLUMNS),
            undo: row.get::<_, Option<String>>(2)?.map(undo).transpose()?,
            is_undo: row.get(3)?,
            banned: player(4)?,
            unbanned: player(5)?,
        })
    };
    select.query_and_then([], read)?.collect()
}

/// An admin command as `history --orders` lists it.
pub struct PastCommand {
    pub at: WallTime,
    pub report: String,
    /// Who gave it, unless the host did.
    pub moderator: Option<Name>,
}

/// Oldest first.
pub fn read_all(db: &Connection) -> Result<Vec<PastCommand>> {
    let moderator = match schema::is_first_format(db)? {
        true => "NULL",
        false => "(SELECT name FROM players WHERE players.id = moderator)",
    };
    let mut select =
        db.prepare(&format!("SELECT at_ms, report, {moderator} FROM orders ORDER BY id"))?;
    let read = |row: &Row| {
        let (at_ms, report, moderator): (_, String, Option<String>) = row.try_into()?;
        Ok(PastCommand {
            at: WallTime::from_unix_ms(at_ms),
            report: text::clean(&report, limits::MESSAGE_COLUMNS),
            moderator: moderator.as_deref().map(Name::lossy),
        })
    };
    select.query_and_then([], read)?.collect()
}

fn undo_to_column(action: &UndoAction) -> String {
    match action {
        UndoAction::Repaint => "repaint".to_owned(),
        UndoAction::ResumeRound => "resume".to_owned(),
        UndoAction::Unban => "unban".to_owned(),
        UndoAction::Ban(id) => format!("ban {}", id.0),
        UndoAction::Rename(id, name) => format!("rename {} {name}", id.0),
        UndoAction::Unprotect(areas) => format!("unprotect {}", spaced(areas)),
    }
}

fn undo_from_column(text: &str, players: usize) -> Option<UndoAction> {
    let player =
        |word: &str| word.parse().ok().filter(|id| (1..=players as u32).contains(id)).map(PlayerId);
    Some(match Vec::from_iter(text.split(' '))[..] {
        ["repaint"] => UndoAction::Repaint,
        ["resume"] => UndoAction::ResumeRound,
        ["unban"] => UndoAction::Unban,
        ["ban", id] => UndoAction::Ban(player(id)?),
        ["rename", id, ref name @ ..] => {
            UndoAction::Rename(player(id)?, Name::lossy(&name.join(" ")))
        }
        ["unprotect", ref areas @ ..] => UndoAction::Unprotect(
            areas.iter().map(|area| area.parse().ok()).collect::<Option<_>>()?,
        ),
        _ => return None,
    })
}

/// `time` is the command's in the history. The standings of a round that ends are the caller's to store.
fn write_change(
    db: &Connection,
    AdminPlan { change, at, .. }: &AdminPlan,
    time: WallTime,
) -> rusqlite::Result<()> {
    match change {
        Change::Nothing | Change::Kick(_) | Change::Quiz(_) => Ok(()),
        Change::Ban(id, ban) => players::set_ban(db, *id, ban.as_deref()),
        Change::Admit(id, player) => players::insert(db, *id, player, *at),
        Change::Conditions(conditions) | Change::NewRound(conditions) => {
            conditions::write(db, conditions, *at)
        }
        Change::Pace(pace, turns) => {
            board::set_pace(db, *pace)?;
            turns.iter().try_for_each(|&(id, turns)| players::set_turns(db, id, turns, *at))
        }
        Change::PlayersPerAddress(most) => board::set_players_per_address(db, Some(*most)),
        Change::Grow(size) => board::add_size(db, *size, at.wall),
        Change::Title(title) => board::set_title(db, title),
        Change::Template(template) => templates::write(db, None, template.as_ref()),
        Change::TeamTemplate(team, template) => templates::write(db, Some(team), template.as_ref()),
        Change::Rename(id, name) => players::rename(db, *id, name),
        Change::Merge(merger) => {
            rounds::merge(db, merger.from, merger.into)?;
            players::merge(db, merger, time, *at)
        }
        Change::Moderator(id, is_moderator) => players::set_moderator(db, *id, *is_moderator),
        Change::AddTeam(team) => teams::add(db, team),
        Change::RemoveTeam(team) => teams::remove(db, team),
        Change::Assign(teams) => teams.iter().try_for_each(|(id, team)| {
            players::set_membership(db, *id, Some(&Membership::assigned(team)))
        }),
        Change::ResumeRound => rounds::resume(db),
        Change::Accept(id, turns) => {
            players::set_turns(db, *id, *turns, *at)?;
            players::add_to_quiz_score(db, *id, Overruling::POINTS)
        }
    }
}
