//! The `devices` table.

use rusqlite::{Connection, Row};

use crate::model::{DeviceId, DeviceKind, PlayerId, TokenHash, WallTime};
use crate::rules::{Device, Revoker};
use crate::store::error::{FileError, Result};

const REVOKERS: [(Revoker, &str); 3] =
    [(Revoker::Host, "host"), (Revoker::Player, "player"), (Revoker::Undo, "undo")];

pub fn insert(db: &Connection, device: &Device) -> rusqlite::Result<()> {
    let Device { id, owner, giver, token, kind, is_trusted, seen_at, .. } = device;
    db.prepare_cached("INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?, NULL, ?)")?
        .execute((
            id.0,
            owner.0,
            token.0,
            kind.word(),
            is_trusted,
            seen_at.unix_ms(),
            giver.map(|it| it.0),
        ))
        .map(drop)
}

pub fn set_used(db: &Connection, device: &Device) -> rusqlite::Result<()> {
    db.prepare_cached("UPDATE devices SET kind = ?, is_trusted = ?, seen_ms = ? WHERE id = ?")?
        .execute((device.kind.word(), device.is_trusted, device.seen_at.unix_ms(), device.id.0))
        .map(drop)
}

pub fn set_revoked(db: &Connection, id: DeviceId, by: Option<Revoker>) -> rusqlite::Result<()> {
    let by = REVOKERS.into_iter().find(|it| Some(it.0) == by).map(|it| it.1);
    db.execute("UPDATE devices SET revoked_by = ? WHERE id = ?", (by, id.0)).map(drop)
}

/// `players` is how many there are.
pub fn load(db: &Connection, players: usize) -> Result<Vec<Device>> {
    let mut select = db.prepare("SELECT * FROM devices ORDER BY id")?;
    let devices: Vec<Device> = select.query_map([], read)?.collect::<rusqlite::Result<_>>()?;
    let is_sound =
        |(index, it): (usize, &Device)| it.id.index() == index && it.owner.index() < players;
    if !devices.iter().enumerate().all(is_sound) {
        return Err(FileError::damaged("a device is missing, or is nobody's"));
    }
    Ok(devices)
}

fn read(row: &Row) -> rusqlite::Result<Device> {
    let revoker =
        |by: String| REVOKERS.into_iter().find(|it| it.1 == by).map_or(Revoker::Host, |it| it.0);
    Ok(Device {
        id: DeviceId(row.get("id")?),
        owner: PlayerId(row.get("player")?),
        giver: row.get::<_, Option<u32>>("giver")?.map(DeviceId),
        token: TokenHash(row.get("token_hash")?),
        kind: DeviceKind::from_word(&row.get::<_, String>("kind")?),
        is_trusted: row.get("is_trusted")?,
        seen_at: WallTime::from_unix_ms(row.get("seen_ms")?),
        revoked: row.get::<_, Option<String>>("revoked_by")?.map(revoker),
    })
}
