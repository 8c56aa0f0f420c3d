//! The part of the way from format 2 to format 3 that SQL cannot go. It spells its JSON out, so that it
//! writes the same whatever becomes of today's types.

use std::collections::HashMap;
use std::net::IpAddr;

use rusqlite::{Connection, Row};
use serde_json::{Value, json};

use crate::model::{limits, zlib};

pub fn finish(db: &Connection) -> rusqlite::Result<()> {
    write_results(db)?;
    write_commands(db)?;
    remove_addresses_from_reports(db)?;
    db.execute_batch("DROP TABLE old_orders; DROP TABLE round_players; DROP TABLE round_teams")
}

/// Format 2 has a row for every player in every round.
fn write_results(db: &Connection) -> rusqlite::Result<()> {
    let mut rosters: HashMap<u32, Vec<u8>> = HashMap::new();
    let mut select = db.prepare(
        "SELECT round, player, coalesce(2 + (
             SELECT t.number FROM rounds r JOIN result_teams t USING (result) WHERE r.number = round AND t.name = team
         ), 1) FROM round_players WHERE player BETWEEN 1 AND ? ORDER BY player",
    )?;
    for row in select.query_map([limits::PLAYERS], |row| row.try_into())? {
        let (round, player, mark): (u32, usize, u8) = row?;
        let roster = rosters.entry(round).or_default();
        roster.resize(player - 1, 0);
        roster.push(mark);
    }
    let mut select = db.prepare("SELECT number FROM rounds")?;
    for round in select.query_map([], |row| row.get(0))? {
        let (round, insert) = (
            round?,
            "INSERT INTO results SELECT result, ended_ms - 1, position, ?, NULL FROM rounds WHERE number = ?",
        );
        db.execute(insert, (zlib::deflate(&rosters.remove(&round).unwrap_or_default()), round))?;
    }
    Ok(())
}

/// Format 2 has a stack of the commands that can be taken back, from which an undo takes the top.
fn write_commands(db: &Connection) -> rusqlite::Result<()> {
    let (mut select, mut stack) = (db.prepare("SELECT * FROM old_orders ORDER BY id")?, Vec::new());
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let (id, undo): (u32, Option<String>) = (row.get("id")?, row.get("undo")?);
        let repaint = repaint(row, undo.as_deref())?;
        let effect = match (row.get("is_undo")?, inverse(db, row, undo.as_deref())?, stack.last()) {
            (true, ..) => {
                let undone: u32 = stack.pop().unwrap_or(0);
                db.execute(
                    "UPDATE orders SET undone_by = ?1 WHERE id = ?2
                     OR (id > ?2 AND ?3 AND repaint IS NOT NULL AND undone_by IS NULL)",
                    (id, undone, row.get::<_, Option<i64>>("undone_ms")?.is_some()),
                )?;
                json!({ "Undid": undone })
            }
            (_, Some(inverse), _) => json!({ "Changed": inverse }),
            // A rollback or a restore that painted nothing was taken back with the command below it.
            (_, None, Some(below)) if repaint.is_some() => {
                json!({ "Repeated": { "number": below, "inverse": [] } })
            }
            _ if repaint.is_some() || row.get::<_, String>("report")?.starts_with("filled 0 ") => {
                json!({ "Confirmed": [] })
            }
            _ => json!("Unknown"),
        };
        stack.extend(undo.map(|_| id));
        db.execute(
            "INSERT INTO orders SELECT id, at_ms, report, position, moderator, ?, ?, NULL, '' FROM old_orders WHERE id = ?",
            (repaint.map(|it| it.to_string()), effect.to_string(), id),
        )?;
    }
    Ok(())
}

/// Format 2 reports `admitted NAME from ADDRESS`, which would keep the address for ever.
fn remove_addresses_from_reports(db: &Connection) -> rusqlite::Result<()> {
    let mut select =
        db.prepare("SELECT id, report FROM old_orders WHERE report GLOB 'admitted * from *'")?;
    for row in select.query_map([], |row| <(u32, String)>::try_from(row))? {
        let (id, report) = row?;
        if let Some((rest, _)) =
            report.rsplit_once(" from ").filter(|it| it.1.parse::<IpAddr>().is_ok())
        {
            db.execute("UPDATE orders SET report = ? WHERE id = ?", (rest, id))?;
        }
    }
    Ok(())
}

fn repaint(row: &Row, undo: Option<&str>) -> rusqlite::Result<Option<Value>> {
    let text = |column| row.get::<_, Option<String>>(column);
    let when: Option<i64> = row.get("when_ms")?;
    Ok(match (row.get::<_, Option<u32>>("rolled_back")?, text("restored")?, undo) {
        (_, _, Some("resume")) => Some(json!("Clear")),
        (Some(player), ..) => Some(
            json!({ "Rollback": { "player": player, "since": when, "area": text("rollback_area")?.map(|it| area(&it)) } }),
        ),
        (_, Some(restored), _) => {
            Some(json!({ "Restore": { "area": area(&restored), "to": when } }))
        }
        // A fill's area is only in its report, and its colour is not needed again.
        (_, _, Some("repaint")) => text("report")?
            .unwrap_or_default()
            .split(' ')
            .nth(4)
            .map(|filled| json!({ "Fill": { "area": area(filled), "color": 0 } })),
        _ => None,
    })
}

/// Format 2 writes one as `X,Y,WxH`.
fn area(text: &str) -> Value {
    let mut numbers = text.split([',', 'x']).map(|number| number.parse::<u16>().ok());
    let [x, y, width, height] = std::array::from_fn(|_| numbers.next().flatten());
    json!({ "corner": { "x": x, "y": y }, "size": { "width": width, "height": height } })
}

/// `None` if format 2 has kept too little to take the command back, or to tell whether the host has
/// decided otherwise since.
fn inverse(db: &Connection, row: &Row, undo: Option<&str>) -> rusqlite::Result<Option<Vec<Value>>> {
    let id: u32 = row.get("id")?;
    let holds = |condition: &str| {
        let select = format!("SELECT {condition} FROM old_orders own WHERE id = ?");
        db.query_row(&select, [id], |row| row.get::<_, Option<bool>>(0)).map(|it| it == Some(true))
    };
    let ban = |player: u32| json!({ "Ban": [player, { "addresses": [], "since": 0 }] });
    let mut changes = Vec::from_iter(row.get::<_, Option<u32>>("unbanned")?.map(ban));
    changes.extend(
        row.get::<_, Option<u32>>("banned")?.map(|player| json!({ "Ban": [player, null] })),
    );
    match Vec::from_iter(undo.unwrap_or_default().split(' '))[..] {
        [""] if changes.is_empty() => return Ok(None),
        ["resume"] => {
            let mut select = db.prepare(
                "SELECT player, placed, quiz_score FROM result_players WHERE result = ?",
            )?;
            let counts: rusqlite::Result<Vec<(u32, u32, i32)>> =
                select.query_map([id], |row| row.try_into())?.collect();
            changes.push(json!({ "ResumeRound": { "finish": "None", "counts": counts? } }));
        }
        ["ban", player] => changes.extend(player.parse().ok().map(ban)),
        ["rename", player, ref name @ ..] => {
            let player: u32 = player.parse().unwrap_or_default();
            if !holds(&format!(
                "(SELECT substr(report, -length(name) - 4) = ' to ' || name FROM players WHERE id = {player})"
            ))? {
                return Ok(None);
            }
            changes.push(json!({ "Rename": [player, name.join(" ")] }));
        }
        ["unprotect", ref areas @ ..] => {
            if holds(
                "EXISTS (SELECT 1 FROM old_orders WHERE id > own.id AND moderator IS NULL AND (report GLOB 'protected *' OR report GLOB 'unprotected *'))",
            )? {
                return Ok(None);
            }
            changes.extend(areas.iter().map(|it| json!({ "Protect": [area(it), []] })));
        }
        _ => {}
    }
    Ok(Some(changes))
}
