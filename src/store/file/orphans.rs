//! WALs that have been parted from their files: keeping them, and giving them back.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::header::Header;
use super::names::{INDEX, WAL, beside, has_wal, with_suffix};
use super::wal::Wal;
use super::wal_match::{self, Verdict};
use super::{lock, names, open, stamp};
use crate::store::error::{FileError, Result};

/// Sees to it that the WAL beside a canvas file is its own. The caller keeps servers out.
pub fn pair_with_wal(path: &Path, notices: &mut Vec<String>) -> Result<()> {
    if has_foreign_wal(path)? {
        notices.extend(set_aside(path)?);
    }
    if let Some(orphan) = find_own_wal(path)? {
        notices.push(adopt(path, &orphan)?);
    }
    if has_wal(path) && !Wal::read(&beside(path, WAL))?.dropped.is_empty() {
        return Err(FileError::damaged(format!("part of its {WAL} file fails its checksum")));
    }
    if lacks_wal(path) {
        notices.push(format!(
            "{} was moved or copied without its {WAL} file, and may lack its newest pixels; if \
             you have that, stop before anyone joins, and rename it to {}",
            path.display(),
            beside(path, WAL).display(),
        ));
    }
    Ok(())
}

/// Whether a canvas file was not closed cleanly, and has no WAL. No connection may be open to it.
pub fn lacks_wal(path: &Path) -> bool {
    let header = File::open(path).and_then(|file| Header::read(&file)).unwrap_or_default();
    header.is_some_and(|header| header.is_in_wal_mode && stamp::expects_wal(header.stamp))
        && !beside(path, WAL).exists()
}

/// Pairs a canvas file with its WAL as far as a reader is allowed to, and opens it.
pub fn open_to_read(path: &Path, notices: &mut Vec<String>) -> Result<Connection> {
    open::recognize(path)?;
    notices.extend(names::successor(path).map(|copy| {
        format!(
            "{} was lost while it was served; what was played since is in {}",
            path.display(),
            copy.display()
        )
    }));
    if let Some(_locks) = lock::exclude_servers(path) {
        match pair_with_wal(path, notices) {
            Err(FileError::Disk(_)) if has_foreign_wal(path)? => {
                let wal = beside(path, WAL);
                notices.push(format!("{} is from another file, and was not read", wal.display()));
                return open::open_without_wal(path);
            }
            paired => paired?,
        }
    }
    open::open_to_read(path)
}

/// Clears away a WAL and an index that are not those of the file at `path`. A WAL with anything in
/// it is only renamed, and the result tells the host so.
pub fn set_aside(path: &Path) -> io::Result<Option<String>> {
    let wal = beside(path, WAL);
    let mut notice = None;
    if has_wal(path) {
        let kept = names::first_free(|number| beside(path, &format!(".orphan-{number}{WAL}")));
        fs::rename(&wal, &kept)?;
        notice = Some(format!(
            "{} is from the file that had this name before, so it was not applied, and is kept as \
             {}; that is as it should be if you put a backup back, but if that canvas was moved, \
             rename this to its new name plus {WAL} before serving it, for its newest pixels",
            wal.display(),
            kept.display(),
        ));
    } else {
        fs::remove_file(wal).ok();
    }
    fs::remove_file(beside(path, INDEX)).ok();
    Ok(notice)
}

fn has_foreign_wal(path: &Path) -> Result<bool> {
    if !has_wal(path) {
        return Ok(false);
    }
    let wal = beside(path, WAL);
    match wal_match::judge(path, &wal)? {
        Verdict::Own => Ok(false),
        Verdict::Foreign => Ok(true),
        Verdict::Doubtful => Err(FileError::DoubtfulWal(wal)),
    }
}

/// Looks through the file's folder for a WAL that it left behind under another name.
fn find_own_wal(path: &Path) -> io::Result<Option<PathBuf>> {
    let header = Header::read(&File::open(path)?)?;
    let Some(header) = header.filter(|it| stamp::is_random(it.stamp) && !has_wal(path)) else {
        return Ok(None);
    };
    for wal in names::neighbors(&dunce::canonicalize(path)?) {
        let Some(former) = wal.to_str().and_then(|it| it.strip_suffix(WAL)).map(Path::new) else {
            continue;
        };
        let is_ours = wal.is_file()
            && lock::exclude_servers(former).is_some()
            && Wal::read(&wal).is_ok_and(|wal| wal_match::continues(header, &wal));
        if is_ours && !is_wanted_by(former, &wal) {
            return Ok(Some(wal));
        }
    }
    Ok(None)
}

/// A copy of a file does not take the WAL from the original.
fn is_wanted_by(path: &Path, wal: &Path) -> bool {
    path.is_file() && !matches!(wal_match::judge(path, wal), Ok(Verdict::Foreign))
}

fn adopt(path: &Path, orphan: &Path) -> Result<String> {
    let wal = with_suffix(&dunce::canonicalize(path)?, WAL);
    let (from, to) = (orphan.display(), wal.display());
    if let Err(error) = fs::rename(orphan, &wal) {
        let problem = format!("its newest pixels are in {from}; rename that to {to} ({error})");
        return Err(FileError::Disk(problem));
    }
    fs::remove_file(beside(path, INDEX)).ok();
    Ok(format!("found the newest pixels of {} in {from}, which is now {to}", path.display()))
}
