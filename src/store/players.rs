//! The `players` table.

use std::net::IpAddr;

use rusqlite::{Connection, Row, params};

use super::columns::spaced;
use super::file_error::{FileError, Result};
use crate::model::{Name, Now, Pace, PlayerId, RequestId, TokenHash, Turns, WallTime};
use crate::rules::{Account, LastSeen, Player, Receipts};

pub fn insert(db: &Connection, id: PlayerId, player: &Player, at: Now) -> rusqlite::Result<()> {
    let address = player.address.map(|address| address.to_string());
    db.prepare_cached("INSERT INTO players VALUES (?, ?, ?, ?, ?, 0, 0, x'', 0, ?5, ?4, NULL, 0)")?
        .execute(params![id.0, player.name.as_str(), player.token.0, address, at.wall.unix_ms()])?;
    update(db, id, &player.account, at)
}

pub fn update(db: &Connection, id: PlayerId, account: &Account, at: Now) -> rusqlite::Result<()> {
    let Account { turns, receipts, placed } = account;
    let words = receipts.0.iter().flat_map(|request| [request.sender, request.number]);
    let receipts: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
    db.prepare_cached(
        "UPDATE players SET banked = ?, next_turn_ms = ?, bonus = ?, receipts = ?, placed = ?, seen_ms = ? WHERE id = ?",
    )?
    .execute(params![turns.banked, at.to_wall(turns.next_at).unix_ms(), turns.bonus, receipts, placed, at.wall.unix_ms(), id.0])
    .map(drop)
}

pub fn set_turns(db: &Connection, id: PlayerId, turns: Turns, at: Now) -> rusqlite::Result<()> {
    db.prepare_cached("UPDATE players SET banked = ?, next_turn_ms = ?, bonus = ? WHERE id = ?")?
        .execute((turns.banked, at.to_wall(turns.next_at).unix_ms(), turns.bonus, id.0))
        .map(drop)
}

pub fn set_seen(db: &Connection, id: PlayerId, seen: LastSeen) -> rusqlite::Result<()> {
    db.prepare_cached("UPDATE players SET seen_ms = ?, seen_from = ? WHERE id = ?")?
        .execute((seen.at.unix_ms(), seen.address.map(|address| address.to_string()), id.0))
        .map(drop)
}

pub fn set_ban(db: &Connection, id: PlayerId, ban: Option<&[IpAddr]>) -> rusqlite::Result<()> {
    db.execute("UPDATE players SET ban = ? WHERE id = ?", (ban.map(spaced), id.0)).map(drop)
}

/// A lock that would run longer than one cooldown, because the calendar jumped back or the
/// cooldown is shorter now, is cut to that for good.
pub fn load(db: &Connection, pace: Pace, now: Now) -> Result<Vec<Player>> {
    let latest = (now.wall + pace.cooldown).unix_ms();
    db.execute("UPDATE players SET next_turn_ms = ?1 WHERE next_turn_ms > ?1", [latest])?;
    let mut select = db.prepare(
        "SELECT id, name, token_hash, address, banked, next_turn_ms, bonus, receipts, placed, seen_ms, seen_from, ban
         FROM players ORDER BY id",
    )?;
    let mut expected_ids = 1..;
    select
        .query_and_then([], |row| {
            if Some(row.get::<_, u32>("id")?) != expected_ids.next() {
                return Err(FileError::damaged("a player is missing"));
            }
            Ok(read(row, now)?)
        })?
        .collect()
}

fn read(row: &Row, now: Now) -> rusqlite::Result<Player> {
    let next_at = now.to_moment(WallTime::from_unix_ms(row.get("next_turn_ms")?));
    let receipts: Vec<u8> = row.get("receipts")?;
    let words = receipts.as_chunks().0.as_chunks().0.iter();
    let receipts = words.map(|&[sender, number]| RequestId {
        sender: u64::from_le_bytes(sender),
        number: u64::from_le_bytes(number),
    });
    let address = |column| row.get(column).map(|text: Option<String>| text?.parse().ok());
    let addresses = |text: String| text.split(' ').filter_map(|word| word.parse().ok()).collect();
    Ok(Player {
        seen: LastSeen {
            at: WallTime::from_unix_ms(row.get("seen_ms")?),
            address: address("seen_from")?,
        },
        ban: row.get::<_, Option<String>>("ban")?.map(addresses),
        name: Name::lossy(&row.get::<_, String>("name")?),
        token: TokenHash(row.get("token_hash")?),
        address: address("address")?,
        account: Account {
            turns: Turns { banked: row.get("banked")?, next_at, bonus: row.get("bonus")? },
            receipts: Receipts(receipts.collect()),
            placed: row.get("placed")?,
        },
    })
}
