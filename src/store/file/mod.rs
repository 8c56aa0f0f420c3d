//! Recognising and opening canvas files, and keeping them whole through accidents.

mod claim;
mod header;
mod identity;
mod lock;
mod monitor;
mod names;
mod open;
pub mod orphans;
mod pending;
mod rescue;
mod spare;
mod stamp;
mod wal;
mod wal_match;

use std::fs::File;
use std::path::Path;

use header::Header;
pub use monitor::FileMonitor;
pub use names::check_name;
use names::has_wal;
pub use names::{WAL, beside};
use open::recognize;
pub use open::{connect, is_canvas, open_beside_writer, open_to_read, open_to_write};
pub use pending::PendingFile;

use crate::store::error::{FileError, Result};

/// Copies the bytes of a damaged canvas, with every commit of its WAL that can be found, into an empty file.
pub fn copy_damaged(path: &Path, copy: &File) -> Result<()> {
    if let Err(error @ (FileError::Missing | FileError::Foreign)) = recognize(path) {
        return Err(error);
    }
    let _locks = lock::exclude_servers(path).ok_or(FileError::InUse)?;
    spare::copy_whole(&File::open(path)?, copy)?;
    let wal = beside(path, WAL);
    if has_wal(path)
        && (recognize(path).is_err()
            || wal_match::judge(path, &wal)? != wal_match::Verdict::Foreign)
    {
        wal::Wal::read(&wal)?.apply(&File::open(wal)?, copy)?;
    }
    Ok(Header::mend(copy)?)
}
