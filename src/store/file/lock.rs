//! The locks that keep a canvas file to one server. The system releases them when their process
//! ends, in any way.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;
use std::thread;
use std::time::Duration;

use super::names::{LOCK, beside};
use super::open;
use crate::store::error::{FileError, Result};

/// Elsewhere a lock on the database would get in the way of SQLite's.
const CAN_LOCK_DATABASE: bool = cfg!(target_os = "linux");
/// A reader holds the locks for a moment as it opens the file, and so does a server that is stopping.
const ATTEMPTS: u32 = 75;
const PAUSE: Duration = Duration::from_millis(20);

/// Locks the name, by way of a file beside it.
pub fn lock_name(path: &Path) -> Result<File> {
    let path = beside(path, LOCK);
    let file = match File::options().create(true).truncate(false).write(true).open(&path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            File::open(&path).map_err(|_| error)?
        }
        opened => opened?,
    };
    lock(&file)?;
    // An empty file could be replaced by another server's without that showing.
    file.set_len(1).ok();
    Ok(file)
}

/// Opens a canvas file and, where that is possible, locks it under any name that it may get.
///
/// Closing any descriptor of a database drops all of SQLite's locks on it in this process, so the
/// result must outlive the connection.
pub fn lock_database(path: &Path) -> Result<File> {
    open::recognize(path)?;
    let file = File::open(path)?;
    // NFS refuses this lock on a file that is open only for reading. The name's lock then has to do.
    if CAN_LOCK_DATABASE && let Err(FileError::InUse) = lock(&file) {
        return Err(FileError::InUse);
    }
    Ok(file)
}

/// Keeps servers out until the result is dropped. `None` if one is there already.
pub fn exclude_servers(path: &Path) -> Option<Vec<File>> {
    let mut paths = vec![beside(path, LOCK)];
    if CAN_LOCK_DATABASE {
        paths.push(path.to_owned());
    }
    let files = Vec::from_iter(paths.iter().filter(|it| it.is_file()).flat_map(File::open));
    let is_taken = |file: &File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    if files.iter().any(is_taken) { None } else { Some(files) }
}

fn lock(file: &File) -> Result<()> {
    for _ in 0..ATTEMPTS {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::WouldBlock) => thread::sleep(PAUSE),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
    Err(FileError::InUse)
}
