//! Files and folders for their owner alone, where the file system has owners.

use std::io::{self, Write};
use std::path::Path;

use super::files::{rename_to_free_name, sync_file};

/// Makes a folder and its parents. Those that exist are left as they are.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::DirBuilderExt;
        std::fs::DirBuilder::new().mode(0o700).recursive(true).create(folder)
    }
    #[cfg(windows)]
    super::windows_acl::OwnerOnly::new()?.create_folders(&std::path::absolute(folder)?)
}

/// Writes a private file, whole or not at all. It does not replace one.
pub fn create_secret(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    create_private_folder(folder)?;
    // On Unix a temporary file is private. On Windows it would be as open as its folder.
    #[cfg(unix)]
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    #[cfg(windows)]
    let mut file = {
        let owner_only = super::windows_acl::OwnerOnly::new()?;
        tempfile::Builder::new().make_in(folder, |path| owner_only.create_file(path))?
    };
    file.write_all(text.as_bytes())?;
    sync_file(file.as_file())?;
    rename_to_free_name(file.into_temp_path(), path)
}
