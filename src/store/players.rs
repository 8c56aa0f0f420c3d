//! The `players` table.

use std::net::IpAddr;

use rusqlite::{Connection, Row, params};

use super::columns::spaced;
use super::file_error::{FileError, Result};
use super::schema;
use crate::model::{Name, Now, Pace, PlayerId, RequestId, TokenHash, Turns, WallTime};
use crate::rules::{Account, LastSeen, Membership, Merger, PastMerge, Player, Receipts};

pub fn insert(db: &Connection, id: PlayerId, player: &Player, at: Now) -> rusqlite::Result<()> {
    let address = player.address.map(|address| address.to_string());
    db.prepare_cached("INSERT INTO players (id, name, token_hash, address, joined_ms, banked, next_turn_ms, receipts, placed, seen_ms, seen_from, bonus)
         VALUES (?, ?, ?, ?, ?, 0, 0, x'', 0, ?5, ?4, 0)")?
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

pub fn add_to_quiz_score(db: &Connection, id: PlayerId, points: i32) -> rusqlite::Result<()> {
    db.prepare_cached("UPDATE players SET quiz_score = quiz_score + ? WHERE id = ?")?
        .execute((points, id.0))
        .map(drop)
}

pub fn set_membership(
    db: &Connection,
    id: PlayerId,
    membership: Option<&Membership>,
) -> rusqlite::Result<()> {
    let (team, picked_at) = membership.map(|it| (it.team.as_str(), it.picked_at)).unzip();
    db.prepare_cached("UPDATE players SET team = ?, team_picked_at = ? WHERE id = ?")?
        .execute((team, picked_at, id.0))
        .map(drop)
}

pub fn set_moderator(db: &Connection, id: PlayerId, is_moderator: bool) -> rusqlite::Result<()> {
    db.execute("UPDATE players SET is_moderator = ? WHERE id = ?", (is_moderator, id.0)).map(drop)
}

/// Those who have been merged into a player carry that one's name, and so do their placements.
pub fn rename(db: &Connection, id: PlayerId, name: &Name) -> rusqlite::Result<()> {
    db.execute("UPDATE players SET name = ?2 WHERE ?1 IN (id, merged_into)", (id.0, name.as_str()))
        .map(drop)
}

/// `at` is the command's time in the history.
pub fn merge(db: &Connection, merger: &Merger, at: WallTime, now: Now) -> rusqlite::Result<()> {
    let (from, into) = (merger.from.0, merger.into.0);
    db.execute("INSERT INTO merges VALUES (?, ?, ?)", (at.unix_ms(), from, into))?;
    db.execute(
        "UPDATE players SET merged_into = ?2, name = (SELECT name FROM players WHERE id = ?2)
         WHERE ?1 IN (id, merged_into)",
        (from, into),
    )?;
    let points =
        db.query_row("SELECT quiz_score FROM players WHERE id = ?", [from], |row| row.get(0))?;
    add_to_quiz_score(db, merger.into, points)?;
    set_membership(db, merger.into, merger.membership.as_ref())?;
    update(db, merger.into, &merger.account, now)
}

/// Newest first.
pub fn read_merges(db: &Connection) -> Result<Vec<PastMerge>> {
    if schema::is_first_format(db)? {
        return Ok(Vec::new());
    }
    let read = |row: &Row| {
        let (at_ms, from, into) = row.try_into()?;
        Ok(PastMerge {
            from: PlayerId(from),
            into: PlayerId(into),
            at: WallTime::from_unix_ms(at_ms),
        })
    };
    db.prepare_cached("SELECT * FROM merges ORDER BY at_ms DESC")?
        .query_and_then([], read)?
        .collect()
}

/// A lock that would run longer than one cooldown, because the calendar jumped back or the
/// cooldown is shorter now, is cut to that for good.
pub fn load(db: &Connection, pace: Pace, now: Now) -> Result<Vec<Player>> {
    let latest = (now.wall + pace.cooldown).unix_ms();
    db.execute("UPDATE players SET next_turn_ms = ?1 WHERE next_turn_ms > ?1", [latest])?;
    let mut select = db.prepare("SELECT * FROM players ORDER BY id")?;
    let mut expected_ids = 1..;
    let players: Vec<Player> = select
        .query_and_then([], |row| {
            if Some(row.get::<_, u32>("id")?) != expected_ids.next() {
                return Err(FileError::damaged("a player is missing"));
            }
            Ok(read(row, now)?)
        })?
        .collect::<Result<_>>()?;
    let is_unmerged = |id: PlayerId| {
        players.get((id.0 as usize).wrapping_sub(1)).is_some_and(|it| it.merged_into.is_none())
    };
    if !players.iter().all(|player| player.merged_into.is_none_or(is_unmerged)) {
        return Err(FileError::damaged("a player is merged into nobody"));
    }
    Ok(players)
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
    let picked_at = row.get("team_picked_at")?;
    let membership = |team: String| Membership { team: Name::lossy(&team), picked_at };
    Ok(Player {
        membership: row.get::<_, Option<String>>("team")?.map(membership),
        is_moderator: row.get("is_moderator")?,
        merged_into: row.get::<_, Option<u32>>("merged_into")?.map(PlayerId),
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
