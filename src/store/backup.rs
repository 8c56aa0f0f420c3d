//! Copying a canvas file, also while a server is writing to it.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rusqlite::Connection;

use super::file::PendingFile;
use super::file::{self, orphans};
use super::history::History;
use super::share;
use crate::error::Result;
use crate::model::InviteKey;
use crate::store::error::FileError;
use crate::system;

const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Copies the canvas at `source` to the free name `out`, and returns how many placements the copy
/// has. It stops, and leaves nothing, once `may_go_on` fails. `notices` gets what to tell the host.
pub fn back_up(
    source: &Path,
    out: &Path,
    is_to_share: bool,
    may_go_on: impl Fn() -> Result<()> + Sync,
    notices: &mut Vec<String>,
) -> Result<u64> {
    file::check_name(out)?;
    let db = orphans::open_to_read(source, notices).map_err(|error| error.about(source))?;
    let mut pending = PendingFile::create(out).map_err(|error| error.about(out))?;
    let copied = cancellable(&db, &may_go_on, || pending.fill_from(&db));
    may_go_on()?;
    copied.map_err(|error| match error {
        FileError::Disk(_) | FileError::System(_) => error.about(out),
        _ => error.about(source),
    })?;
    // A backup is no use if it has the damage too, so all of it is read.
    let copy = file::open_to_read(pending.temporary_path())
        .and_then(|db| History::read(db, source, Vec::new()));
    let placements = copy.map_err(|error| error.about(source))?.verify(&may_go_on)?;
    if is_to_share {
        let shared = share::without_secrets(&pending, out, InviteKey(system::random()?));
        pending = shared.map_err(|error| error.about(out))?;
    }
    may_go_on()?;
    notices.extend(pending.publish().map_err(|error| error.about(out))?);
    Ok(placements)
}

/// Runs `work`, and makes its statements on `db` fail once `may_go_on` does.
fn cancellable<T>(
    db: &Connection,
    may_go_on: &(impl Fn() -> Result<()> + Sync),
    work: impl FnOnce() -> T,
) -> T {
    let statements = db.get_interrupt_handle();
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            while finished.recv_timeout(CANCEL_POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if may_go_on().is_err() {
                    statements.interrupt();
                }
            }
        });
        work()
    })
}
