//! Saving a served canvas under a new name, when its file is gone.

use std::fs;
use std::path::{Path, PathBuf};

use super::claim::Claim;
use super::names::{RESCUED, beside};
use super::pending::PendingFile;
use super::{lock, names};
use crate::store::error::Result;
use crate::system;

/// Copies the canvas of `lost` to a new file, and leaves that file's path under the old name.
pub fn copy(lost: &Claim, is_intact: bool) -> Result<Claim> {
    let copy_to = |path: PathBuf| {
        let pending = PendingFile::create(&path)?;
        lost.copy_to(&pending.open()?, is_intact)?;
        let (database, lock) =
            (lock::lock_database(pending.temporary_path())?, lock::lock_name(&path)?);
        pending.publish()?;
        Claim::new(&path, database, lock)
    };
    let copy = copy_to(free_name(lost.path()))
        .or_else(|error| in_data_folder(lost.path()).map_or(Err(error), copy_to))?;
    // Where the folder is gone, there is no stale file to warn of either.
    let path = copy.path().strip_prefix(lost.path().with_file_name("")).unwrap_or(copy.path());
    fs::write(beside(lost.path(), RESCUED), path.as_os_str().as_encoded_bytes()).ok();
    Ok(copy)
}

/// The old name is not used again, because whoever freed it may be about to put a file there.
fn free_name(lost: &Path) -> PathBuf {
    names::first_free(|number| numbered_name(lost, number))
}

fn numbered_name(lost: &Path, number: u64) -> PathBuf {
    let stem = lost.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.split("-rescued-").next().unwrap_or_default();
    let path = lost.with_file_name(format!("{stem}-rescued-{number}"));
    path.with_added_extension(lost.extension().unwrap_or_default())
}

fn in_data_folder(lost: &Path) -> Option<PathBuf> {
    let folder = system::data_folder().ok()?;
    system::create_private_folder(&folder).ok()?;
    Some(free_name(&folder.join(lost.file_name()?)))
}
