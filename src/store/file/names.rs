//! The names of a canvas file and of the files beside it.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// What is added to a canvas file's name for its write-ahead log, which has its newest commits.
pub const WAL: &str = "-wal";
/// Likewise for SQLite's index of the WAL, which it can rebuild.
pub const INDEX: &str = "-shm";
/// Likewise for the file that a server locks.
pub const LOCK: &str = "-lock";
/// Likewise for a note with the path of the copy in which play went on, after the file was lost.
pub const RESCUED: &str = "-rescued";

/// Whether there is nothing at `path` to lose: no file, or an empty one with no WAL beside it.
pub fn is_vacant(path: &Path) -> bool {
    match fs::metadata(path) {
        Ok(found) => found.is_file() && found.len() == 0 && !has_wal(path),
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    }
}

/// Refuses a name for a new canvas that would be taken for another canvas's companion.
pub fn check_name(path: &Path) -> crate::error::Result<()> {
    let name = path.to_string_lossy();
    match [WAL, INDEX, LOCK, RESCUED, "-journal"].iter().find(|&it| name.ends_with(it)) {
        Some(suffix) => Err(crate::error::Error::bad_input(format!(
            "a name that ends in {suffix} is for a file beside a canvas; name another file"
        ))),
        None => Ok(()),
    }
}

/// Whether there is a WAL with anything in it.
pub fn has_wal(path: &Path) -> bool {
    fs::metadata(beside(path, WAL)).is_ok_and(|found| found.len() > 0)
}

/// A companion of the real file, by whichever link it was named.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    with_suffix(dunce::canonicalize(path).as_deref().unwrap_or(path), suffix)
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// All that is in the same folder as the absolute `path`, as far as that can be listed.
pub fn neighbors(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(path.with_file_name("")).into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}

/// The first of the numbered names that has neither a file nor a WAL.
pub fn first_free(name: impl Fn(u64) -> PathBuf) -> PathBuf {
    let mut number = 1;
    while name(number).symlink_metadata().is_ok() || has_wal(&name(number)) {
        number += 1;
    }
    name(number)
}

/// The file in which play went on after the one at `path` was lost, unless that has been moved since.
pub fn successor(path: &Path) -> Option<PathBuf> {
    let note = beside(path, RESCUED);
    Some(note.with_file_name(fs::read_to_string(&note).ok()?)).filter(|copy| copy.is_file())
}
