//! The `teams` table.

use rusqlite::{Connection, Row};

use super::{players, templates};
use crate::model::{Name, limits};
use crate::rules::{Membership, Team};

pub fn add(
    db: &Connection,
    Team { name, index, members, template }: &Team,
) -> rusqlite::Result<()> {
    let mut names = read(db)?;
    names.insert(names.len().min(*index), name.clone());
    db.execute("DELETE FROM teams", [])?;
    for name in names {
        db.execute("INSERT INTO teams (name) VALUES (?)", [name.as_str()])?;
    }
    for &(id, picked_at) in members {
        players::set_membership(db, id, Some(&Membership { team: name.clone(), picked_at }))?;
    }
    templates::write(db, Some(name), template.as_ref())
}

pub fn remove(db: &Connection, team: &Name) -> rusqlite::Result<()> {
    db.execute("DELETE FROM teams WHERE name = ?", [team.as_str()])?;
    db.execute(
        "UPDATE players SET team = NULL, team_picked_at = NULL WHERE team = ?",
        [team.as_str()],
    )?;
    templates::write(db, Some(team), None)
}

pub fn read(db: &Connection) -> rusqlite::Result<Vec<Name>> {
    let mut select = db.prepare_cached("SELECT name FROM teams ORDER BY id LIMIT ?")?;
    let read = |row: &Row| Ok(Name::lossy(&row.get::<_, String>(0)?));
    select.query_map([limits::TEAMS], read)?.collect()
}
