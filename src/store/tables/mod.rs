//! Reading and writing each table. docs/reference/storage.md explains the columns.

pub mod author;
pub mod board;
pub mod checksums;
mod columns;
pub mod commands;
pub mod conditions;
pub mod devices;
pub mod key;
pub mod players;
pub mod quizzes;
pub mod results;
pub mod rounds;
pub mod rows;
pub mod settings;
pub mod teams;
pub mod templates;

use rusqlite::{Connection, params_from_iter};

/// Copies a table's rows from one database to another that has the same columns.
pub fn copy_rows(from: &Connection, to: &Connection, table: &str) -> rusqlite::Result<()> {
    let mut select = from.prepare(&format!("SELECT * FROM main.{table}"))?;
    let count = select.column_count();
    let mut insert =
        to.prepare(&format!("INSERT INTO {table} VALUES ({})", vec!["?"; count].join(", ")))?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let values = (0..count).map(|column| row.get_ref_unwrap(column));
        insert.execute(params_from_iter(values))?;
    }
    Ok(())
}

/// The names of a database's tables, without those that grow with each pixel.
pub fn small_ones(db: &Connection) -> rusqlite::Result<Vec<String>> {
    let select = "SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT IN ('placements', 'tiles', 'key_frames')";
    db.prepare(select)?.query_map([], |row| row.get(0))?.collect()
}
