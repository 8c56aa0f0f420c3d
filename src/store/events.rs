//! Writing what players have done.

use std::collections::BTreeMap;

use rusqlite::Connection;

use super::error::Result;
use super::log::PlacementLog;
use super::tables::author::Author;
use super::tables::{commands, devices, players, quizzes};
use crate::rules::{Change, Event, Revoker};

/// Appends the events' pixels, inside the caller's transaction.
pub fn write_pixels(db: &Connection, log: &mut PlacementLog, events: &[Event]) -> Result<()> {
    let (mut appender, mut placed) = (log.appender(db)?, Vec::new());
    for event in events {
        match *event {
            Event::Placed { by, pixel, at, .. } => {
                placed.push((at.wall, Author::Player(by), pixel))
            }
            Event::Undone { by, pixel, at, .. } => {
                appender.append_all(&std::mem::take(&mut placed))?;
                appender.undo(at.wall, Author::Player(by), pixel.position)?
            }
            _ => {}
        }
    }
    appender.append_all(&placed)?;
    Ok(appender.finish()?)
}

/// Writes what the events do to players. Of many placements by one player, only the last needs it.
pub fn write_players(db: &Connection, events: &[Event]) -> rusqlite::Result<()> {
    let mut latest_accounts = BTreeMap::new();
    for event in events {
        match event {
            Event::Registered { id, player, at } => players::insert(db, *id, player, *at)?,
            Event::Placed { by, account, at, .. } | Event::Undone { by, account, at, .. } => {
                latest_accounts.insert(*by, (account, *at));
            }
            Event::Scored { id, points, turns, at } => {
                if let Some((account, at)) = latest_accounts.remove(id) {
                    players::update(db, *id, account, at)?;
                }
                players::set_turns(db, *id, *turns, *at)?;
                players::add_to_quiz_score(db, *id, *points)?;
            }
            Event::Quiz(note) => quizzes::write_note(db, note)?,
            Event::PickedTeam { id, membership, account, at } => {
                latest_accounts.insert(*id, (account, *at));
                players::set_membership(db, *id, Some(membership))?
            }
            Event::Left { id, seen } => players::set_seen(db, *id, *seen)?,
            Event::Renamed { id, name } => players::rename(db, *id, name)?,
            Event::Forgot(before) => {
                players::forget_addresses(db, *before)?;
                commands::edit_inverses(db, *before, Change::forget_addresses)?
            }
            Event::Linked(device) => devices::insert(db, device)?,
            Event::Used(device) => devices::set_used(db, device)?,
            Event::Revoked(id) => devices::set_revoked(db, *id, Some(Revoker::Player))?,
        }
    }
    for (id, (account, at)) in latest_accounts {
        players::update(db, id, account, at)?;
    }
    Ok(())
}
