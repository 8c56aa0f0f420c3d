//! Telling whether a name still leads to a file that is open.

use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};

/// A file that is kept open, so that no other can get its id.
pub struct Held {
    pub file: File,
}

impl Held {
    pub fn new(file: File) -> Self {
        Self { file }
    }

    pub fn is_at(&self, path: &Path) -> bool {
        FileId::at(path)
            .is_some_and(|found| self.file.metadata().is_ok_and(|own| FileId::of(&own) == found))
    }

    /// Deletes the file at `path`, if it is this one.
    pub fn remove_from(&self, path: &Path) {
        if self.is_at(path) {
            fs::remove_file(path).ok();
        }
    }

    #[cfg(target_os = "linux")]
    pub fn path_from_system(&self) -> Option<PathBuf> {
        use std::os::fd::AsRawFd;
        fs::read_link(format!("/proc/self/fd/{}", self.file.as_raw_fd())).ok()
    }

    #[cfg(not(target_os = "linux"))]
    pub fn path_from_system(&self) -> Option<PathBuf> {
        None
    }
}

/// What a file is known by under any name, for now. On a Mac's FAT, the inode number is that of the
/// file's first cluster, so it changes as the file is emptied and filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileId(u64, u64);

impl FileId {
    pub fn at(path: &Path) -> Option<Self> {
        fs::symlink_metadata(path).ok().as_ref().map(Self::of)
    }

    /// All empty files count as one. Nothing is lost with one, and another shows once either is written to.
    #[cfg(unix)]
    fn of(found: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self(found.dev(), if found.len() == 0 { 0 } else { found.ino() })
    }

    /// Windows lets nobody move or delete a database that is open, so any file there is the same.
    #[cfg(not(unix))]
    fn of(_: &Metadata) -> Self {
        Self(0, 0)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Replacing the empty file stands in for its inode number changing.
    #[test]
    fn the_inode_of_an_empty_file_does_not_matter_until_it_is_written_to() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("wal");
        let held = Held::new(File::create(&path).unwrap());
        fs::remove_file(&path).unwrap();
        assert!(!held.is_at(&path));
        File::create(&path).unwrap();
        assert!(held.is_at(&path));
        held.file.set_len(1).unwrap();
        assert!(!held.is_at(&path));
    }
}
