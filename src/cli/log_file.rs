//! A log in the data folder that never grows past a bound.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Context, Result};
use crate::system;

/// A file of this size is renamed to `NAME.old`, in place of the one before.
const ROTATE_AT_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct LogFile {
    path: PathBuf,
}

impl LogFile {
    /// Creates the file if it is not there, and fails if it cannot be written.
    pub fn in_data_folder(name: &str) -> Result<Self> {
        let folder = system::data_folder()?;
        let log = Self { path: folder.join(name) };
        system::create_private_folder(&folder)
            .and_then(|()| log.open())
            .or_failed(format!("cannot write the log {}", log.path.display()))?;
        Ok(log)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file is opened for each line, because another process may share it and rotate it.
    pub fn append(&self, line: &str) -> io::Result<()> {
        if self.path.metadata().is_ok_and(|file| file.len() >= ROTATE_AT_BYTES) {
            fs::rename(&self.path, self.path.with_added_extension("old"))?;
        }
        self.open()?.write_all(format!("{line}\n").as_bytes())
    }

    fn open(&self) -> io::Result<File> {
        File::options().create(true).append(true).open(&self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_lines_are_kept_in_two_bounded_files() {
        let folder = tempfile::tempdir().unwrap();
        let log = LogFile { path: folder.path().join("a.log") };
        for number in 0..2500 {
            log.append(&format!("{number:<1023}")).unwrap();
        }
        let range = |name| {
            let text = fs::read_to_string(folder.path().join(name)).unwrap();
            let mut numbers = text.lines().map(|line| line.trim().parse::<u32>().unwrap());
            numbers.next().unwrap()..=numbers.next_back().unwrap()
        };
        assert_eq!([range("a.log.old"), range("a.log")], [1024..=2047, 2048..=2499]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
