//! The canvas and the template in the forms that browsers take, each packed once for all who ask.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use axum::body::Bytes;
use tokio::task::spawn_blocking;

use super::messages::{self, PictureHeader};
use crate::gateway::mirror::{Mirror, MirrorEvent, Subscription};
use crate::model::{Canvas, Pixel, Position, Template};
use crate::wire::{self, snapshot};

/// A packed canvas is used for joiners until this many pixels have to be sent after it.
const MAX_PIXELS_SINCE: usize = 16_384;

#[derive(Clone)]
pub struct Packed {
    pub header: PictureHeader,
    pub zlib: Bytes,
}

/// What brings a page up to date.
pub struct Snapshot {
    pub canvas: Packed,
    /// The message with the pixels that have been placed since.
    pub since: Bytes,
    /// The events from there on.
    pub subscription: Subscription,
}

type PackedOnce = Arc<LazyLock<Packed, Box<dyn FnOnce() -> Packed + Send>>>;

struct CachedSnapshot {
    canvas: PackedOnce,
    since: Vec<Pixel>,
    subscription: Subscription,
}

#[derive(Default)]
pub struct Pictures {
    snapshot: Mutex<Option<CachedSnapshot>>,
    template: Mutex<Option<(Template, Packed)>>,
}

impl Pictures {
    pub async fn snapshot(&self, mirror: &Mirror) -> Option<Snapshot> {
        let (canvas, since, subscription) = {
            let (session, mut snapshot) =
                (mirror.session(), self.snapshot.lock().unwrap_or_else(PoisonError::into_inner));
            snapshot.take_if(|snapshot| !snapshot.catch_up());
            let canvas = session.canvas()?;
            let snapshot = snapshot
                .get_or_insert_with(|| CachedSnapshot::new(canvas.clone(), mirror.subscribe()));
            (Arc::clone(&snapshot.canvas), messages::pixels(&snapshot.since), mirror.subscribe())
        };
        let canvas = spawn_blocking(move || Packed::clone(&canvas)).await.ok()?;
        Some(Snapshot { canvas, since, subscription })
    }

    pub fn template(&self, template: &Template) -> Packed {
        let mut cached = self.template.lock().unwrap_or_else(PoisonError::into_inner);
        cached.take_if(|(known, _)| known != template);
        let packed =
            || (template.clone(), pack(template.image().as_canvas(), template.area().corner));
        cached.get_or_insert_with(packed).1.clone()
    }
}

impl CachedSnapshot {
    fn new(canvas: Canvas, subscription: Subscription) -> Self {
        let canvas: PackedOnce =
            Arc::new(LazyLock::new(Box::new(move || pack(&canvas, Position::default()))));
        Self { canvas, since: Vec::new(), subscription }
    }

    /// Collects the pixels placed since the last call. Returns whether the snapshot is still usable.
    fn catch_up(&mut self) -> bool {
        while let Some(event) = self.subscription.try_next() {
            match event {
                MirrorEvent::Pixels(pixels)
                    if self.since.len() + pixels.len() <= MAX_PIXELS_SINCE =>
                {
                    self.since.extend(&*pixels)
                }
                MirrorEvent::Pixels(_) | MirrorEvent::Reloaded => return false,
                MirrorEvent::Changed => {}
            }
        }
        true
    }
}

impl Packed {
    pub fn new(corner: wire::Point, picture: wire::Snapshot) -> Self {
        let wire::Snapshot { width, height, depth, zlib, .. } = picture;
        let (area, zlib_bytes) = (wire::Area { corner, width, height }, zlib.len() as u32);
        Self { header: PictureHeader { area, depth, zlib_bytes }, zlib: zlib.into() }
    }
}

fn pack(canvas: &Canvas, corner: Position) -> Packed {
    Packed::new(corner.into(), snapshot::pack(canvas, 0))
}
