//! The `teams` table.

use std::collections::BTreeMap;

use rusqlite::{Connection, Row};

use super::file_error::Result;
use super::{board, schema, templates};
use crate::model::{Name, Template, limits};

pub fn add(db: &Connection, team: &Name) -> rusqlite::Result<()> {
    db.execute("INSERT INTO teams (name) VALUES (?)", [team.as_str()]).map(drop)
}

pub fn remove(db: &Connection, team: &Name) -> rusqlite::Result<()> {
    db.execute("DELETE FROM teams WHERE name = ?", [team.as_str()])?;
    db.execute(
        "UPDATE players SET team = NULL, team_picked_at = NULL WHERE team = ?",
        [team.as_str()],
    )?;
    templates::write(db, Some(team), None)
}

pub fn read(db: &Connection) -> Result<Vec<Name>> {
    if schema::is_first_format(db)? {
        return Ok(Vec::new());
    }
    let mut select = db.prepare_cached("SELECT name FROM teams ORDER BY id LIMIT ?")?;
    let read = |row: &Row| Ok(Name::lossy(&row.get::<_, String>(0)?));
    select.query_and_then([limits::TEAMS], read)?.collect()
}

pub fn read_templates(db: &Connection, teams: &[Name]) -> Result<BTreeMap<Name, Template>> {
    let mut found = BTreeMap::new();
    if !teams.is_empty() {
        let board = board::read(db)?;
        for team in teams {
            found.extend(templates::read(db, Some(team), &board)?.map(|it| (team.clone(), it)));
        }
    }
    Ok(found)
}
