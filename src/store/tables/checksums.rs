//! The `checksums` table, which has one number for each other table.
//!
//! The number is the sum of the CRCs of the table's rows, so triggers can keep it up to date at the cost
//! of one row, and a row that has gone missing shows too. The triggers belong to the connection and not
//! to the file, where they would trouble other programs. Placements and tiles are too many to add up at
//! each start. Each has a checksum of its own, and only that none is missing is checked here.

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use rusqlite::types::ValueRef;

use super::rows;
use crate::store::error::{FileError, Result};

/// Each table but `placements`, with the columns that are added up.
const TABLES: [(&str, &str); 22] = [
    ("canvas", "id title cooldown_ms bank checkpoint unfinished_after players_per_address"),
    ("conditions", "paused finish_ms doors_closed banner protected result held_ms"),
    ("devices", "id player token_hash kind is_trusted seen_ms revoked_by giver"),
    ("flags", "name value after_command"),
    ("merges", "at_ms from_player into_player undone_ms"),
    ("orders", "id at_ms report position moderator repaint effect undone_by spelling"),
    ("palette", "color rgb name"),
    (
        "players",
        "id name address joined_ms banked next_turn_ms receipts placed seen_ms seen_from ban bonus \
         team team_picked_at is_moderator merged_into quiz_score ban_since placed_before quiz_before",
    ),
    ("quiz_accepts", "quiz question player gain"),
    ("quiz_answers", "quiz question player answer thinking_ms points"),
    ("quiz_progress", "quiz closed is_asking is_paused is_over"),
    ("quizzes", "id round config is_called_off"),
    ("result_players", "result player standing placed quiz_score"),
    ("result_teams", "result number name template_percent template progress"),
    ("results", "id at_ms position roster scoring"),
    ("rounds", "number ended_ms position cleared result"),
    ("server_key", "certificate private_key invite_key"),
    ("settings", "name value"),
    ("sizes", "since_ms width height"),
    ("teams", "id name"),
    ("template", "area cells team"),
    ("tiles", "id crc"),
];
const LAST_PLACEMENT: &str = "(SELECT coalesce(max(id), 0) FROM placements)";

/// Gives a connection the SQL functions that work checksums out.
pub fn add_functions(db: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    db.create_scalar_function("placement_checksum", 8, flags, |row| {
        Ok(rows::checksum(&std::array::from_fn(|column| row.get_raw(column).as_i64().ok())))
    })?;
    db.create_scalar_function("row_checksum", -1, flags, |row| {
        let mut bytes = smallvec::SmallVec::<[u8; 512]>::new();
        for column in 0..row.len() {
            let (kind, number, content): (u8, i64, &[u8]) = match row.get_raw(column) {
                ValueRef::Null => (0, 0, &[]),
                ValueRef::Integer(number) => (1, number, &[]),
                ValueRef::Real(number) => (2, number.to_bits().cast_signed(), &[]),
                ValueRef::Text(text) => (3, text.len() as i64, text),
                ValueRef::Blob(blob) => (4, blob.len() as i64, blob),
            };
            bytes.push(kind);
            bytes.extend_from_slice(&number.to_le_bytes());
            bytes.extend_from_slice(content);
        }
        Ok(crc32fast::hash(&bytes))
    })
}

/// Takes whatever the tables hold now for right.
pub fn seal(db: &Connection) -> rusqlite::Result<()> {
    let insert =
        |(table, sum)| format!("INSERT OR REPLACE INTO checksums VALUES ('{table}', {sum});");
    db.execute_batch(&String::from_iter(sums().map(insert)))
}

/// Makes this connection keep the sums up to date. Each of its transactions has to end in [`note_length`].
pub fn keep_up(db: &Connection) -> rusqlite::Result<()> {
    // Without this, a row that `OR REPLACE` deletes would fire no trigger.
    db.pragma_update(None, "recursive_triggers", true)?;
    for (table, columns) in TABLES {
        let [old, new] = ["OLD.", "NEW."].map(|row| row_checksum(row, columns));
        let differences = [
            ("INSERT", format!("+ {new}")),
            ("DELETE", format!("- {old}")),
            ("UPDATE", format!("- {old} + {new}")),
        ];
        for (event, difference) in differences {
            db.execute_batch(&format!(
                "CREATE TEMP TRIGGER IF NOT EXISTS sum_{event}_{table} AFTER {event} ON main.{table}
                 BEGIN UPDATE checksums SET sum = sum {difference} WHERE name = '{table}'; END"
            ))?;
        }
    }
    Ok(())
}

/// Records how many placements there are. A trigger would do that for each of them.
pub fn note_length(db: &Connection) -> rusqlite::Result<()> {
    let update = format!(
        "UPDATE checksums SET sum = {LAST_PLACEMENT} WHERE name = 'placements' AND sum != {LAST_PLACEMENT}"
    );
    db.prepare_cached(&update)?.execute([]).map(drop)
}

/// How many placements there should be.
pub fn length(db: &Connection) -> rusqlite::Result<u64> {
    db.query_row("SELECT sum FROM checksums WHERE name = 'placements'", [], |row| row.get(0))
}

/// Call it inside a transaction.
pub fn verify(db: &Connection) -> Result<()> {
    for (table, _) in sums() {
        if !is_sound(db, table)? {
            return Err(FileError::damaged(format!("the table {table} fails its checksum")));
        }
    }
    Ok(())
}

pub fn is_sound(db: &Connection, table: &str) -> rusqlite::Result<bool> {
    let Some((_, sum)) = sums().find(|it| it.0 == table) else { return Ok(true) };
    // Adding a table up does not read the keys by which its rows are looked up.
    let is_in_order = match table {
        "placements" | "tiles" => "true".to_owned(),
        _ => format!("(SELECT * FROM pragma_integrity_check('{table}')) = 'ok'"),
    };
    let select =
        format!("SELECT {is_in_order} AND sum = {sum} FROM checksums WHERE name = '{table}'");
    db.query_row(&select, [], |row| row.get(0))
}

/// Each table, with the SQL that works its number out.
fn sums() -> impl Iterator<Item = (&'static str, String)> {
    let sum = |(table, columns)| {
        (table, format!("(SELECT coalesce(sum({}), 0) FROM {table})", row_checksum("", columns)))
    };
    TABLES.into_iter().map(sum).chain([("placements", LAST_PLACEMENT.to_owned())])
}

fn row_checksum(row: &str, columns: &str) -> String {
    let columns = Vec::from_iter(columns.split(' ').map(|column| format!("{row}{column}")));
    format!("row_checksum({})", columns.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::schema;

    #[test]
    fn every_column_of_every_table_is_covered() {
        let db = schema::empty_database(schema::VERSION).unwrap();
        let select = "SELECT t.name, group_concat(c.name, ' ') FROM sqlite_schema t, pragma_table_info(t.name) c
            WHERE t.type = 'table' AND t.name NOT IN ('placements', 'checksums', 'key_frames') AND (t.name, c.name) != ('tiles', 'cells')
            GROUP BY 1";
        let mut select = db.prepare(select).unwrap();
        let found = select.query_map([], |row| <(String, String)>::try_from(row)).unwrap();
        assert_eq!(
            Vec::from_iter(found.flatten()),
            TABLES.map(|it| (it.0.to_owned(), it.1.to_owned()))
        );
    }
}
