//! The canvas and the template in the forms that browsers take, each packed once for all who ask.
//!
//! A binary message to the page is a byte for its kind, and then 16-bit numbers, low byte first:
//! for pixels, `x, y, color` for each; for a picture, `x, y, width, height, depth` and its zlib.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use axum::body::Bytes;
use tokio::task::spawn_blocking;

use crate::formats::picture::{self, Scaled};
use crate::gateway::mirror::{Mirror, MirrorEvent, Subscription};
use crate::model::{Canvas, Pixel, Position, Size, Template};
use crate::wire::snapshot;

const PIXELS: u8 = 0;
const CANVAS: u8 = 1;
/// With nothing after it, there is no template.
const TEMPLATE: u8 = 2;
/// A packed canvas is used for joiners until this many pixels have to be sent after it.
const MAX_PIXELS_SINCE: usize = 16_384;

type Packed = Arc<LazyLock<Bytes, Box<dyn FnOnce() -> Bytes + Send>>>;

struct CachedSnapshot {
    canvas: Packed,
    since: Vec<Pixel>,
    subscription: Subscription,
}

struct Png {
    of: (u64, Size),
    tag: String,
    bytes: Bytes,
}

#[derive(Default)]
pub struct Pictures {
    snapshot: Mutex<Option<CachedSnapshot>>,
    template: Mutex<Option<(Template, Bytes)>>,
    png: tokio::sync::Mutex<Option<Png>>,
}

impl Pictures {
    /// The messages that bring a page up to date, and the events from there on.
    pub async fn snapshot(&self, mirror: &Mirror) -> Option<([Bytes; 2], Subscription)> {
        let (canvas, since, subscription) = {
            let (session, mut snapshot) =
                (mirror.session(), self.snapshot.lock().unwrap_or_else(PoisonError::into_inner));
            snapshot.take_if(|snapshot| !snapshot.catch_up());
            let canvas = session.canvas()?;
            let snapshot = snapshot
                .get_or_insert_with(|| CachedSnapshot::new(canvas.clone(), mirror.subscribe()));
            (Arc::clone(&snapshot.canvas), pixels(&snapshot.since), mirror.subscribe())
        };
        Some(([spawn_blocking(move || Bytes::clone(&canvas)).await.ok()?, since], subscription))
    }

    pub fn template(&self, template: Option<&Template>) -> Bytes {
        let mut cached = self.template.lock().unwrap_or_else(PoisonError::into_inner);
        cached.take_if(|(known, _)| Some(&*known) != template);
        let Some(template) = template else { return Bytes::from_static(&[TEMPLATE]) };
        let packed = || {
            (template.clone(), pack(TEMPLATE, template.image().as_canvas(), template.area().corner))
        };
        cached.get_or_insert_with(packed).1.clone()
    }

    /// The canvas as a PNG, with its ETag. It is at least as new as the request, and one is made at a time.
    pub async fn png(&self, mirror: &Mirror) -> Option<(String, Bytes)> {
        let (position, size) = {
            let session = mirror.session();
            (session.position(), session.canvas()?.size())
        };
        let mut cached = self.png.lock().await;
        if cached.as_ref().is_none_or(|png| png.of.0 < position || png.of.1 != size) {
            let (canvas, palette, position) = {
                let session = mirror.session();
                (session.canvas()?.clone(), session.board()?.palette.clone(), session.position())
            };
            let encode = move || {
                let mut bytes = Vec::new();
                picture::write_png(
                    &canvas,
                    &palette,
                    Scaled::new(canvas.size(), 1).ok()?,
                    &mut bytes,
                )
                .ok()?;
                let tag = format!("\"{position}-{:08x}\"", crc32fast::hash(&bytes));
                Some(Png { of: (position, canvas.size()), tag, bytes: bytes.into() })
            };
            *cached = spawn_blocking(encode).await.ok()?;
        }
        cached.as_ref().map(|png| (png.tag.clone(), png.bytes.clone()))
    }
}

impl CachedSnapshot {
    fn new(canvas: Canvas, subscription: Subscription) -> Self {
        let canvas: Packed =
            Arc::new(LazyLock::new(Box::new(move || pack(CANVAS, &canvas, Position::default()))));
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

pub fn pixels(pixels: &[Pixel]) -> Bytes {
    let numbers = pixels
        .iter()
        .flat_map(|Pixel { position, color }| [position.x, position.y, color.0.into()]);
    [PIXELS].into_iter().chain(numbers.flat_map(u16::to_le_bytes)).collect()
}

fn pack(kind: u8, canvas: &Canvas, corner: Position) -> Bytes {
    let packed = snapshot::pack(canvas, 0);
    let numbers = [corner.x, corner.y, packed.width, packed.height, packed.depth.into()];
    [kind]
        .into_iter()
        .chain(numbers.into_iter().flat_map(u16::to_le_bytes))
        .chain(packed.zlib)
        .collect()
}
