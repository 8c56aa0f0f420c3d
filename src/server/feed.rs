//! The published canvas. It knows committed pixels and nothing else.

use std::sync::Arc;

use super::backlog::{Backlog, Bookmark, Offset};
use super::work::CompressJob;
use crate::model::{Canvas, Pixel};

/// A snapshot is reused until the deltas since it outweigh half of it, within these bounds. The
/// upper one leaves a joiner most of the backlog as time for the download.
const SNAPSHOT_LAG_BYTES: (u64, u64) = (1 << 10, 256 << 10);

/// A snapshot's frame, shared by all who join while it is fresh, and where its deltas begin.
#[derive(Clone)]
pub struct SharedSnapshot {
    pub frame: Arc<[u8]>,
    pub offset: Offset,
}

pub struct Feed {
    canvas: Canvas,
    backlog: Backlog,
    snapshot: Option<SharedSnapshot>,
    compressing: Option<Bookmark>,
    /// Whether the canvas has been replaced since the compressing began.
    outdated: bool,
}

impl Feed {
    pub fn new(canvas: Canvas, backlog: Backlog) -> Self {
        Self { canvas, backlog, snapshot: None, compressing: None, outdated: false }
    }

    pub fn backlog(&self) -> &Backlog {
        &self.backlog
    }

    pub fn publish(&mut self, pixels: &[Pixel]) {
        self.canvas.paint(pixels);
        self.backlog.append(pixels);
    }

    /// Takes a whole new canvas, `pixels` further on. Each follower must be sent the snapshot.
    pub fn replace(&mut self, canvas: Canvas, pixels: u64, frame: Arc<[u8]>) -> SharedSnapshot {
        (self.canvas, self.outdated) = (canvas, self.compressing.is_some());
        self.backlog.skip(pixels);
        self.snapshot.insert(SharedSnapshot { frame, offset: self.backlog.head().offset }).clone()
    }

    pub fn fresh_snapshot(&self) -> Option<SharedSnapshot> {
        let snapshot = self.snapshot.as_ref()?;
        let (least, most) = SNAPSHOT_LAG_BYTES;
        let allowed_lag = (snapshot.frame.len() as u64 / 2).clamp(least, most);
        let fresh = self.backlog.holds(snapshot.offset)
            && self.backlog.head().offset - snapshot.offset <= allowed_lag;
        fresh.then(|| snapshot.clone())
    }

    /// The job that makes a new snapshot, unless one is under way.
    pub fn start_snapshot(&mut self) -> Option<CompressJob> {
        if self.compressing.is_some() {
            return None;
        }
        let head = *self.compressing.insert(self.backlog.head());
        Some(CompressJob { canvas: self.canvas.clone(), position: head.position })
    }

    /// The finished snapshot, unless the backlog has outrun it or the canvas has been replaced.
    pub fn finish_snapshot(&mut self, frame: Arc<[u8]>) -> Option<SharedSnapshot> {
        let offset = self.compressing.take()?.offset;
        let is_usable = !std::mem::take(&mut self.outdated) && self.backlog.holds(offset);
        is_usable.then(|| self.snapshot.insert(SharedSnapshot { frame, offset }).clone())
    }
}
