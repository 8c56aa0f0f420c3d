//! A running server's read-only connections, which other threads use.
//!
//! They are the store's, because it has to close them before it can move to another file.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Authors, Frames};
use crate::error::{Error, Result};
use crate::store::history::History;
use crate::store::{error, file};

pub struct SharedReader<T> {
    reader: Mutex<Option<T>>,
    is_closed: Arc<AtomicBool>,
}

impl<T> Default for SharedReader<T> {
    fn default() -> Self {
        Self { reader: Mutex::new(None), is_closed: Arc::new(true.into()) }
    }
}

impl<T> SharedReader<T> {
    pub fn with<R>(&self, read: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        read(self.lock().as_mut().ok_or_else(|| Error::failed("the canvas file is not open"))?)
    }

    fn open(&self, path: &Path, new: fn(History) -> T) -> error::Result<()> {
        if self.is_closed.load(Ordering::Relaxed) {
            let mut history = History::of_checked(file::open_beside_writer(path)?, path)?;
            history.is_cancelled = Arc::clone(&self.is_closed);
            *self.lock() = Some(new(history));
            self.is_closed.store(false, Ordering::Relaxed);
        }
        Ok(())
    }

    /// A read that is under way fails at its next page.
    fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
        *self.lock() = None;
    }

    fn lock(&self) -> MutexGuard<'_, Option<T>> {
        self.reader.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// There are two, so that a timeline goes on while something slow is made.
#[derive(Default)]
pub struct Readers {
    pub frames: SharedReader<Frames>,
    pub authors: SharedReader<Authors>,
}

impl Readers {
    /// Leaves those that are open as they are.
    pub(in crate::store) fn open(&self, path: &Path) -> error::Result<()> {
        self.frames.open(path, Frames::new)?;
        self.authors.open(path, Authors::new)
    }

    pub(in crate::store) fn close(&self) {
        self.frames.close();
        self.authors.close();
    }
}
