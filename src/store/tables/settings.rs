//! The `settings` table: values in JSON, by name. One that is not there has its default.

use rusqlite::{Connection, OptionalExtension, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::columns::Json;

pub const SCORING: &str = "scoring";
pub const TEAM_COLORS: &str = "team_colors";
pub const AGENDA: &str = "agenda";

pub fn write(db: &Connection, name: &str, value: &impl Serialize) -> Result<()> {
    let upsert = "INSERT INTO settings VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET value = ?2";
    db.execute(upsert, (name, Json(value))).map(drop)
}

pub fn read<T: DeserializeOwned + Default>(db: &Connection, name: &str) -> Result<T> {
    let mut select = db.prepare_cached("SELECT value FROM settings WHERE name = ?")?;
    let found: Option<Json<T>> = select.query_row([name], |row| row.get(0)).optional()?;
    Ok(found.map(|it| it.0).unwrap_or_default())
}
