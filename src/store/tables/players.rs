//! The `players` and `merges` tables.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::author::Author;
use super::columns::spaced;
use crate::model::{Name, Now, Pace, PlayerId, RequestId, Turns, WallTime, limits};
use crate::rules::{Account, Ban, LastSeen, Membership, PastMerge, Player, Receipts};
use crate::store::error::{FileError, Result};

pub fn insert(db: &Connection, id: PlayerId, player: &Player, at: Now) -> rusqlite::Result<()> {
    let address = player.address.map(|address| address.to_string());
    db.prepare_cached("INSERT INTO players (id, name, address, joined_ms, banked, next_turn_ms, receipts, placed, seen_ms, seen_from, bonus)
         VALUES (?, ?, ?, ?, 0, 0, x'', 0, ?4, ?3, 0)")?
        .execute(params![id.0, player.name.as_str(), address, at.wall.unix_ms()])?;
    update(db, id, &player.account, at)
}

pub fn update(db: &Connection, id: PlayerId, account: &Account, at: Now) -> rusqlite::Result<()> {
    let Account { turns, receipts, placed } = account;
    let receipts = encode(receipts);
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

pub fn set_receipts(db: &Connection, id: PlayerId, receipts: &Receipts) -> rusqlite::Result<()> {
    db.execute("UPDATE players SET receipts = ? WHERE id = ?", (encode(receipts), id.0)).map(drop)
}

fn encode(receipts: &Receipts) -> Vec<u8> {
    let words = receipts.0.iter().flat_map(|request| [request.sender, request.number]);
    words.flat_map(u64::to_le_bytes).collect()
}

pub fn set_seen(db: &Connection, id: PlayerId, seen: LastSeen) -> rusqlite::Result<()> {
    db.prepare_cached("UPDATE players SET seen_ms = ?, seen_from = ? WHERE id = ?")?
        .execute((seen.at.unix_ms(), seen.address.map(|address| address.to_string()), id.0))
        .map(drop)
}

/// A ban keeps its own.
pub fn forget_addresses(db: &Connection, before: WallTime) -> rusqlite::Result<()> {
    let (before, forgotten) = (before.unix_ms(), LastSeen::FORGOTTEN.to_string());
    db.execute(
        "UPDATE players SET address = NULL WHERE joined_ms < ? AND address IS NOT NULL",
        [before],
    )?;
    db.execute(
        "UPDATE players SET seen_from = ?2 WHERE seen_ms < ?1 AND seen_from != ?2",
        (before, forgotten),
    )
    .map(drop)
}

pub fn set_ban(db: &Connection, id: PlayerId, ban: Option<&Ban>) -> rusqlite::Result<()> {
    let values = (ban.map(|ban| spaced(&ban.addresses)), ban.map_or(0, |ban| ban.since), id.0);
    db.execute("UPDATE players SET ban = ?, ban_since = ? WHERE id = ?", values).map(drop)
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

pub fn rename(db: &Connection, id: PlayerId, name: &Name) -> rusqlite::Result<()> {
    db.execute("UPDATE players SET name = ? WHERE id = ?", (name.as_str(), id.0)).map(drop)
}

/// `at` is the command's time in the history.
pub fn merge(
    db: &Connection,
    from: PlayerId,
    into: PlayerId,
    at: WallTime,
) -> rusqlite::Result<()> {
    db.execute("INSERT INTO merges VALUES (?, ?, ?, NULL)", (at.unix_ms(), from.0, into.0))?;
    db.execute(
        "UPDATE players SET merged_into = ?2 WHERE ?1 IN (id, merged_into)",
        (from.0, into.0),
    )
    .map(drop)
}

pub fn split(
    db: &Connection,
    from: PlayerId,
    followers: &[PlayerId],
    at: WallTime,
) -> rusqlite::Result<()> {
    db.execute(
        "UPDATE merges SET undone_ms = ? WHERE from_player = ? AND undone_ms IS NULL",
        (at.unix_ms(), from.0),
    )?;
    let mut update = db.prepare("UPDATE players SET merged_into = ? WHERE id = ?")?;
    update.execute((None::<u32>, from.0))?;
    followers.iter().try_for_each(|id| update.execute((from.0, id.0)).map(drop))
}

/// Oldest first.
pub fn read_merges(db: &Connection) -> rusqlite::Result<Vec<PastMerge>> {
    let read = |row: &Row| {
        let (at_ms, from, into, undone_ms): (_, _, _, Option<i64>) = row.try_into()?;
        let (at, undone_at) =
            (WallTime::from_unix_ms(at_ms), undone_ms.map(WallTime::from_unix_ms));
        Ok(PastMerge { from: PlayerId(from), into: PlayerId(into), at, undone_at })
    };
    db.prepare_cached("SELECT * FROM merges ORDER BY at_ms")?.query_map([], read)?.collect()
}

/// What to call a placement's author. Whoever is merged into a player goes by that one's name.
pub fn author_name(db: &Connection, author: i64) -> rusqlite::Result<String> {
    if Author::player(author).is_none() {
        return Ok(Author::describe(author));
    }
    let select = "SELECT name FROM players WHERE id = (SELECT coalesce(merged_into, id) FROM players WHERE id = ?)";
    let name: Option<String> =
        db.prepare_cached(select)?.query_row([author], |row| row.get(0)).optional()?;
    Ok(name.map_or_else(|| Author::describe(author), |name| Name::lossy(&name).to_string()))
}

pub fn is_banned(db: &Connection, author: i64) -> rusqlite::Result<bool> {
    let select = "SELECT EXISTS (SELECT 1 FROM players WHERE ban IS NOT NULL
        AND id = (SELECT coalesce(merged_into, id) FROM players WHERE id = ?))";
    db.prepare_cached(select)?.query_row([author], |row| row.get(0))
}

/// A lock that would run longer than one cooldown, because the calendar jumped back or the
/// cooldown is shorter now, is cut to that for good.
pub fn load(db: &Connection, pace: Pace, now: Now) -> Result<Vec<Player>> {
    let latest = (now.wall + pace.cooldown).unix_ms();
    db.execute("UPDATE players SET next_turn_ms = ?1 WHERE next_turn_ms > ?1", [latest])?;
    let mut select = db.prepare("SELECT * FROM players ORDER BY id")?;
    let mut expected_ids = 1..=limits::PLAYERS as u32;
    let players: Vec<Player> = select
        .query_and_then([], |row| {
            if Some(row.get::<_, u32>("id")?) != expected_ids.next() {
                return Err(FileError::damaged("a player is missing"));
            }
            Ok(read(row, now)?)
        })?
        .collect::<Result<_>>()?;
    let is_unmerged =
        |id: PlayerId| players.get(id.index()).is_some_and(|it| it.merged_into.is_none());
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
    let since = row.get("ban_since")?;
    let ban = |text: String| Ban {
        addresses: text.split(' ').filter_map(|word| word.parse().ok()).collect(),
        since,
    };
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
        ban: row.get::<_, Option<String>>("ban")?.map(ban),
        quiz_score: row.get("quiz_score")?,
        before_round: (row.get("placed_before")?, row.get("quiz_before")?),
        name: Name::lossy(&row.get::<_, String>("name")?),
        joined_at: WallTime::from_unix_ms(row.get("joined_ms")?),
        address: address("address")?,
        account: Account {
            turns: Turns { banked: row.get("banked")?, next_at, bonus: row.get("bonus")? },
            receipts: Receipts(receipts.collect()),
            placed: row.get("placed")?,
        },
    })
}
