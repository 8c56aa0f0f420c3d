//! A server's hold on a canvas file, and on the files beside it.

use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::file::{self, INDEX, LOCK, WAL, with_suffix};
use super::file_error::{FileError, Result};
use super::header::Header;
use super::lock;
use super::stamp::Stamper;

/// What can happen to the files of a running server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accident {
    /// Something else was written into the file with this suffix, as `cp` does.
    Overwritten(&'static str),
    /// The name leads to another file, or to none.
    Displaced,
    /// The file with this suffix was moved, deleted or replaced.
    Lost(&'static str),
    /// The file was closed after an earlier accident, and has not been opened again.
    Closed,
}

impl Accident {
    pub fn may_have_destroyed_data(self) -> bool {
        matches!(self, Self::Overwritten(_))
    }
}

/// It must outlive the connection, whose locks are dropped when `database` is closed.
pub struct Claim {
    /// Absolute, and without links.
    path: PathBuf,
    database: Held,
    lock: Held,
    /// `None` while there is no connection.
    open: Option<OpenWal>,
}

struct OpenWal {
    wal: Held,
    /// The index is never opened here, because SQLite has locks on it.
    index: Option<FileId>,
    stamper: Stamper,
}

impl Claim {
    pub fn new(path: &Path, database: File, lock: File) -> Result<Self> {
        let (database, lock) = (Held::new(database)?, Held::new(lock)?);
        Ok(Self { path: dunce::canonicalize(path)?, database, lock, open: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Called once the file has proved sound.
    pub fn start_serving(&mut self, db: &Connection) -> Result<()> {
        if !self.database.is_at(&self.path) {
            return Err(FileError::Disk("it was replaced while it was being opened".to_owned()));
        }
        file::start_serving(db)?;
        let header = Header::read(&self.database.file)?.ok_or(FileError::Foreign)?;
        self.open = Some(OpenWal {
            wal: Held::new(File::open(self.beside(WAL))?)?,
            index: FileId::at(&self.beside(INDEX)),
            stamper: Stamper::new(header.stamp),
        });
        Ok(())
    }

    pub fn find_accident(&mut self, db: &Connection) -> Option<Accident> {
        let Some(open) = &mut self.open else { return Some(Accident::Closed) };
        // A backup's stamp can follow one of ours, but a backup is not in WAL mode.
        if let Ok(header) = Header::read(&self.database.file)
            && !header.is_some_and(|it| it.is_in_wal_mode && open.stamper.recognizes(it.stamp))
        {
            return Some(Accident::Overwritten(""));
        }
        if !open.stamper.recognizes_wal(db, &open.wal.file) {
            return Some(Accident::Overwritten(WAL));
        }
        if !self.database.is_at(&self.path) {
            return Some(Accident::Displaced);
        }
        let is_lost = |&(suffix, id): &_| FileId::at(&self.beside(suffix)) != id;
        self.companions().into_iter().find(is_lost).map(|(suffix, _)| Accident::Lost(suffix))
    }

    /// Stamps the WAL if it needs it.
    pub fn keep_stamped(&mut self, db: &Connection) {
        if self.open.as_ref().is_some_and(|open| open.stamper.is_due(&open.wal.file)) {
            self.stamp(db);
        }
    }

    /// A failure is not the players' concern: the stamp stays due, and is tried again.
    pub fn stamp(&mut self, db: &Connection) {
        let Some(OpenWal { wal, stamper, .. }) = &mut self.open else { return };
        let is_first = !stamper.has_stamped();
        if stamper.renew(db, &wal.file).is_ok() && is_first {
            // This sets the file apart from the copies that were made while no server had it.
            file::fold_wal(db).ok();
        }
    }

    /// Leaves everything in the file itself.
    pub fn finish(&mut self, db: &Connection) -> Result<()> {
        if let Some(OpenWal { wal, stamper, .. }) = &mut self.open
            && stamper.has_stamped()
        {
            stamper.finish(db, &wal.file).ok();
        }
        file::fold_wal(db)
    }

    /// Where the file is now, if it still has a name that can be found.
    pub fn locate(&self) -> Option<PathBuf> {
        let known = [Some(self.path.clone()), path_from_system(&self.database.file)];
        let mut candidates = known.into_iter().flatten().chain(file::neighbors(&self.path));
        candidates.find(|path| self.database.is_at(path))
    }

    /// Takes the lock on the name `path`, unless it has come along.
    pub fn lock_name(&mut self, path: &Path) -> Result<()> {
        if !self.lock.is_at(&with_suffix(path, LOCK)) {
            let lock = Held::new(lock::lock_name(path)?)?;
            self.remove_if_ours(LOCK, Some(self.lock.id));
            self.lock = lock;
        }
        Ok(())
    }

    /// Closes the connection, and deletes its WAL. All that is in that must be safe elsewhere.
    pub fn close(&mut self, db: &mut Connection) -> Result<()> {
        file::fold_wal_on_close(db, false)?;
        *db = Connection::open_in_memory()?;
        if let Some(OpenWal { wal, index, .. }) = self.open.take() {
            self.remove_if_ours(WAL, Some(wal.id));
            self.remove_if_ours(INDEX, index);
        }
        Ok(())
    }

    /// Records where the closed file has gone.
    pub fn set_path(&mut self, path: PathBuf) {
        self.path = path;
    }

    /// Gives up a file that is no longer the canvas.
    pub fn release(self) {
        self.remove_if_ours(LOCK, Some(self.lock.id));
    }

    fn companions(&self) -> [(&'static str, Option<FileId>); 3] {
        let open = self.open.as_ref();
        [
            (WAL, open.map(|open| open.wal.id)),
            (INDEX, open.and_then(|open| open.index)),
            (LOCK, Some(self.lock.id)),
        ]
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        with_suffix(&self.path, suffix)
    }

    fn remove_if_ours(&self, suffix: &str, id: Option<FileId>) {
        let path = self.beside(suffix);
        if id.is_some() && FileId::at(&path) == id {
            fs::remove_file(path).ok();
        }
    }
}

/// A file that is kept open, so that no other can get its id.
struct Held {
    file: File,
    id: FileId,
}

impl Held {
    fn new(file: File) -> Result<Self> {
        Ok(Self { id: FileId::of(&file.metadata()?), file })
    }

    fn is_at(&self, path: &Path) -> bool {
        FileId::at(path) == Some(self.id)
    }
}

/// What a file is known by under any name.
#[derive(Clone, Copy, PartialEq, Eq)]
struct FileId(u64, u64);

impl FileId {
    fn at(path: &Path) -> Option<Self> {
        fs::symlink_metadata(path).ok().as_ref().map(Self::of)
    }

    #[cfg(unix)]
    fn of(found: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self(found.dev(), found.ino())
    }

    /// Windows lets nobody move or delete a database that is open, so any file there is the same.
    #[cfg(not(unix))]
    fn of(_: &Metadata) -> Self {
        Self(0, 0)
    }
}

#[cfg(target_os = "linux")]
fn path_from_system(file: &File) -> Option<PathBuf> {
    use std::os::fd::AsRawFd;
    fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()
}

#[cfg(not(target_os = "linux"))]
fn path_from_system(_: &File) -> Option<PathBuf> {
    None
}
