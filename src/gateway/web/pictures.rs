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
const MOST_PIXELS_SINCE: usize = 16_384;

type Packed = Arc<LazyLock<Bytes, Box<dyn FnOnce() -> Bytes + Send>>>;

struct CachedSnapshot {
    canvas: Packed,
    since: Vec<Pixel>,
    news: Subscription,
}

struct Png {
    of: (u64, Size),
    tag: String,
    bytes: Bytes,
}

#[derive(Default)]
pub struct Pictures {
    opening: Mutex<Option<CachedSnapshot>>,
    template: Mutex<Option<(Template, Bytes)>>,
    png: tokio::sync::Mutex<Option<Png>>,
}

impl Pictures {
    /// The messages that bring a page up to date, and the news from there on.
    pub async fn opening(&self, mirror: &Mirror) -> Option<([Bytes; 2], Subscription)> {
        let (canvas, since, news) = {
            let (session, mut opening) =
                (mirror.session(), self.opening.lock().unwrap_or_else(PoisonError::into_inner));
            opening.take_if(|opening| !opening.catch_up());
            let canvas = session.canvas()?;
            let opening = opening
                .get_or_insert_with(|| CachedSnapshot::new(canvas.clone(), mirror.subscribe()));
            (Arc::clone(&opening.canvas), pixels(&opening.since), mirror.subscribe())
        };
        Some(([spawn_blocking(move || Bytes::clone(&canvas)).await.ok()?, since], news))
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

    /// With its ETag. It is at least as new as the request, and one is made at a time.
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
    fn new(canvas: Canvas, news: Subscription) -> Self {
        let canvas: Packed =
            Arc::new(LazyLock::new(Box::new(move || pack(CANVAS, &canvas, Position::default()))));
        Self { canvas, since: Vec::new(), news }
    }

    /// Returns whether it is still worth using.
    fn catch_up(&mut self) -> bool {
        while let Some(news) = self.news.try_next() {
            match news {
                MirrorEvent::Pixels(pixels)
                    if self.since.len() + pixels.len() <= MOST_PIXELS_SINCE =>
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
