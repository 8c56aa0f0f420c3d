//! Telling whether a WAL was written for a canvas file.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use super::header::Header;
use super::stamp;
use super::wal::Wal;

/// The `schema_version` of a new file of format 1. SQLite's `.backup` starts again from 1.
const FIRST_SCHEMA_VERSION: u32 = 10;
/// SQLite folds nothing of a shorter WAL into a file that is open.
const AUTO_CHECKPOINT_FRAMES: usize = 1000;
/// SQLite never writes the page at this offset.
const LOCK_PAGE_OFFSET: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Own,
    Foreign,
    Doubtful,
}

/// No server may have the file, and this process may have no connection to it.
pub fn judge(path: &Path, wal_path: &Path) -> io::Result<Verdict> {
    let (file, wal) = (File::open(path)?, Wal::read(wal_path)?);
    let Some(header) = Header::read(&file)? else { return Ok(Verdict::Foreign) };
    if wal.frames.is_empty() {
        return Ok(Verdict::Own);
    }
    let logged = wal.headers();
    let is_stamp_missing = !logged.is_empty() && !logged.iter().any(|&it| leads_to(header, it));
    if !header.is_in_wal_mode || is_stamp_missing {
        return Ok(Verdict::Foreign);
    }
    if !logged.is_empty() && stamp::is_random(header.stamp) {
        return Ok(Verdict::Own);
    }

    // The rest is for a WAL without stamps, as the first release writes.
    if !sizes_agree(&file, &wal)? {
        return Ok(Verdict::Foreign);
    }
    let may_be_backup = logged.is_empty()
        && header.stamp < FIRST_SCHEMA_VERSION
        && last_change(&file)? > fs::metadata(wal_path)?.modified()?;
    if !may_be_backup {
        Ok(Verdict::Own)
    } else if wal.frames.len() < AUTO_CHECKPOINT_FRAMES && is_copy_after_a_commit(&file, &wal)? {
        Ok(Verdict::Foreign)
    } else {
        Ok(Verdict::Doubtful)
    }
}

/// Whether the WAL, wherever it lies, surely starts where a file with this header ends.
pub fn continues(header: Header, wal: &Wal) -> bool {
    let stamps = Vec::from_iter(wal.headers().iter().map(|logged| logged.stamp));
    stamps.contains(&header.stamp) && stamps.last() != Some(&header.stamp)
}

fn leads_to(in_file: Header, logged: Header) -> bool {
    if stamp::is_random(in_file.stamp) || logged.format > in_file.format {
        stamp::follows(in_file.stamp, logged.stamp)
    } else {
        in_file.stamp == logged.stamp
    }
}

/// A file is never longer than its WAL says, and the WAL has every page that the file lacks.
fn sizes_agree(file: &File, wal: &Wal) -> io::Result<bool> {
    let page_bytes = wal.page_bytes as u64;
    let in_file = file.metadata()?.len() / page_bytes;
    let most = wal.frames.iter().filter_map(|frame| frame.pages_at_commit).max().unwrap_or(0);
    let mut logged: HashSet<u64> = wal.frames.iter().map(|frame| frame.page.into()).collect();
    logged.insert(LOCK_PAGE_OFFSET / page_bytes + 1);
    Ok(in_file <= most.into() && (in_file + 1..=most.into()).all(|page| logged.contains(&page)))
}

/// Whether the file has every page as one of the WAL's commits left it.
fn is_copy_after_a_commit(mut file: &File, wal: &Wal) -> io::Result<bool> {
    let mut differing = HashSet::new();
    for frame in &wal.frames {
        let (page_bytes, mut content) = (wal.page_bytes as u64, Vec::new());
        file.seek(SeekFrom::Start(u64::from(frame.page.saturating_sub(1)) * page_bytes))?;
        file.take(page_bytes).read_to_end(&mut content)?;
        if crc32fast::hash(&content) == frame.crc {
            differing.remove(&frame.page);
        } else {
            differing.insert(frame.page);
        }
        if frame.pages_at_commit.is_some() && differing.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// On Unix, being moved counts as a change.
fn last_change(file: &File) -> io::Result<SystemTime> {
    let found = file.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let since_1970 = std::time::Duration::from_secs(found.ctime().max(0).cast_unsigned())
            + std::time::Duration::from_nanos(found.ctime_nsec().cast_unsigned());
        Ok(SystemTime::UNIX_EPOCH + since_1970)
    }
    #[cfg(not(unix))]
    found.modified()
}
