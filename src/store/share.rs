//! Making a copy of a canvas fit to hand out.

use std::path::Path;

use super::error::Result;
use super::file::{self, PendingFile};
use super::schema;
use super::tables::{checksums, commands, quizzes, settings};
use crate::model::{Agenda, CanvasId, InviteKey, WallTime};
use crate::rules::{Change, LastSeen};

/// A new file with the copy's pictures, names and results, and with no address, token hash or key. It is
/// another canvas, which gets its own keys when it is served.
pub fn without_secrets(
    copy: &PendingFile,
    out: &Path,
    unused_key: InviteKey,
) -> Result<PendingFile> {
    let mut db = file::connect(copy.temporary_path())?;
    let transaction = db.transaction()?;
    schema::check_or_migrate(&transaction)?;
    transaction.execute(
        "UPDATE players SET address = NULL, seen_from = ?, ban = iif(ban IS NULL, NULL, ''), receipts = x''",
        [LastSeen::FORGOTTEN.to_string()],
    )?;
    // The commands refer to the devices, so their rows stay.
    transaction.execute_batch(
        "UPDATE devices SET token_hash = zeroblob(32), revoked_by = 'host'; DELETE FROM server_key",
    )?;
    transaction.execute("UPDATE canvas SET id = ?", [CanvasId::of(&[]).0])?;
    // The quizzes' points stay. Their questions may be asked again, and who answered what is for the host.
    for table in quizzes::TABLES {
        transaction.execute(&format!("DELETE FROM {table}"), [])?;
    }
    // The agenda has a path on the host's machine.
    settings::write(&transaction, settings::AGENDA, &Agenda::default())?;
    transaction.execute("UPDATE orders SET spelling = 'plan' WHERE spelling GLOB 'plan *'", [])?;
    commands::edit_inverses(&transaction, WallTime::LATEST, |change| match change {
        Change::Invitation(key) => std::mem::replace(key, unused_key) != unused_key,
        Change::Agenda(agenda) => std::mem::take(agenda) != Agenda::default(),
        other => other.forget_addresses(),
    })?;
    checksums::seal(&transaction)?;
    transaction.commit()?;
    // Old values linger in a file's unused bytes, so only what is left goes into a new one.
    let shared = PendingFile::create(out)?;
    shared.fill_from(&db).map(|()| shared)
}
