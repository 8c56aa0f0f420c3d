//! Syncing and naming new files, also where the file system lacks hard links or a full sync, as
//! those of USB sticks and network shares may.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Puts a file on the disk, as surely as its file system can.
pub fn sync_file(file: &File) -> io::Result<()> {
    // On macOS `sync_all` also flushes the drive's cache, which not every file system offers.
    #[cfg(unix)]
    let plain_sync = || Ok(rustix::fs::fsync(file)?);
    #[cfg(not(unix))]
    let plain_sync = || Ok(());
    first_supported(&[&|| file.sync_all(), &plain_sync])
}

/// Puts the name of a file on the disk. Only Unix has a way to ask for that.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    if cfg!(unix) { sync_file(&File::open(folder_of(path)?)?) } else { Ok(()) }
}

/// Gives the result of the first way to sync that the file system has. Having none is no failure.
fn first_supported(ways: &[&dyn Fn() -> io::Result<()>]) -> io::Result<()> {
    let mut results = ways.iter().map(|sync| sync());
    results.find(|result| !result.as_ref().is_err_and(is_unsupported)).unwrap_or(Ok(()))
}

fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) {
        return true;
    }
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

/// Renames a temporary file, or fails with [`ErrorKind::AlreadyExists`] if `path` is taken.
pub fn rename_to_free_name(temporary: TempPath, path: &Path) -> io::Result<()> {
    match temporary.persist_noclobber(path) {
        // That needs a hard link or a special rename, and each system refuses those in its own way.
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
            check_and_rename(failure.path, path)
        }
        renamed => Ok(renamed?),
    }
}

/// Where the folder can be locked, no other termplace takes the name between the two steps.
fn check_and_rename(temporary: TempPath, path: &Path) -> io::Result<()> {
    let _lock = File::open(folder_of(path)?).and_then(|folder| folder.lock().map(|()| folder));
    if path.symlink_metadata().is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    Ok(temporary.persist(path)?)
}

fn folder_of(path: &Path) -> io::Result<PathBuf> {
    Ok(std::path::absolute(path)?.with_file_name(""))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_missing_way_to_sync_is_passed_over_but_a_failure_is_not() {
        let missing = || Err(ErrorKind::Unsupported.into());
        let full = || Err(ErrorKind::StorageFull.into());
        let outcome = |ways: &[&dyn Fn() -> _]| first_supported(ways).map_err(|error| error.kind());
        assert_eq!(outcome(&[&missing, &missing]), Ok(()));
        assert_eq!(outcome(&[&missing, &full]), Err(ErrorKind::StorageFull));
        assert_eq!(outcome(&[&full, &|| Ok(())]), Err(ErrorKind::StorageFull));
        assert_eq!(outcome(&[&|| Ok(()), &full]), Ok(()));
    }

    #[cfg(unix)]
    #[test]
    fn each_way_of_refusing_a_sync_is_recognized() {
        let is_refusal = |code| is_unsupported(&io::Error::from_raw_os_error(code));
        assert!(
            [libc::ENOTSUP, libc::ENOTTY, libc::EINVAL, libc::ENOSYS].into_iter().all(is_refusal)
        );
        assert!(![libc::EIO, libc::ENOSPC].into_iter().any(is_refusal));
    }

    #[test]
    fn a_file_is_not_replaced_with_hard_links_or_without() {
        for rename in [rename_to_free_name, check_and_rename] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("name");
            let publish = |text| {
                let temporary = tempfile::NamedTempFile::new_in(&folder).unwrap().into_temp_path();
                fs::write(&temporary, text).unwrap();
                rename(temporary, &path).map_err(|error| error.kind())
            };
            assert_eq!(publish("first"), Ok(()));
            assert_eq!(publish("second"), Err(ErrorKind::AlreadyExists));
            assert_eq!(fs::read_to_string(&path).unwrap(), "first");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }
}
