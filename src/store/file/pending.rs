//! A new file that gets its name only once it is whole.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::TempPath;

use super::{open, orphans};
use crate::store::error::{FileError, Result};
use crate::system;

/// A new file under a temporary name, on Unix readable by its owner alone. It appears whole at its
/// path, or not at all.
pub struct PendingFile {
    temporary: TempPath,
    path: PathBuf,
}

impl PendingFile {
    pub fn create(path: &Path) -> Result<Self> {
        let absolute = std::path::absolute(path)?;
        let folder = absolute.parent().ok_or(FileError::Foreign)?;
        let create = tempfile::Builder::new().prefix(".termplace-draft-").tempfile_in(folder);
        // The whole error would name the temporary file, which means nothing to the host.
        let file = create.map_err(|error| FileError::Disk(error.kind().to_string()))?;
        Ok(Self { temporary: file.into_temp_path(), path: path.to_owned() })
    }

    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn open(&self) -> std::io::Result<File> {
        File::options().read(true).write(true).open(&self.temporary)
    }

    /// Copies a database as it is at one moment, without holding up its writer. The copy is not in
    /// WAL mode, which shows that no WAL is its own.
    pub fn fill_from(&self, db: &Connection) -> Result<()> {
        // SQLite counts this as writing, though it changes nothing in `db`.
        db.pragma_update(None, "query_only", false)?;
        db.execute("VACUUM INTO ?", [open::uri(&self.temporary)])?;
        Ok(())
    }

    /// Gives the file its real name, which must be free. If an earlier canvas left its WAL there,
    /// the result tells the host where that has been put.
    pub fn publish(self) -> Result<Option<String>> {
        system::sync_file(&self.open()?)?;
        if self.path.symlink_metadata().is_ok() {
            return Err(FileError::Exists);
        }
        let notice = orphans::set_aside(&self.path)?;
        match system::rename_to_free_name(self.temporary, &self.path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Err(FileError::Exists);
            }
            renamed => renamed?,
        }
        system::sync_folder_of(&self.path)?;
        Ok(notice)
    }
}
