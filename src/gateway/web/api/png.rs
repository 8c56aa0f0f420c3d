//! The canvas as a PNG, which is made once for all who ask at the same time.

use std::sync::{Arc, Mutex, PoisonError};

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::task::spawn_blocking;

use super::error::{ApiError, Result};
use super::request::{Parameters, Web, mirror};
use crate::formats::picture::{self, Scaled};
use crate::gateway::mirror::Mirror;
use crate::gateway::web::budget::WorkBudget;
use crate::model::{Size, limits};

/// How many scales have their latest picture kept.
const SCALES_KEPT: usize = 4;

#[derive(Deserialize)]
pub struct PngParameters {
    scale: Option<u16>,
}

/// Which picture is wanted, or has been made.
#[derive(Clone, Copy)]
struct Version {
    scale: u16,
    size: Size,
    position: u64,
}

#[derive(Clone)]
struct Png {
    version: Version,
    tag: String,
    bytes: Bytes,
}

#[derive(Clone, Default)]
pub struct PngCache {
    /// Newest first.
    pictures: Arc<Mutex<Vec<Png>>>,
    budget: WorkBudget,
}

pub async fn picture(
    State(web): Web,
    Extension(cache): Extension<PngCache>,
    parameters: Parameters<PngParameters>,
    headers: HeaderMap,
) -> Result<Response> {
    let mirror = mirror(&web).await?;
    let (position, size) = {
        let session = mirror.session();
        (session.feed.position(), session.feed.canvas().ok_or_else(ApiError::not_ready)?.size())
    };
    let most = limits::SERVED_IMAGE_SIDE / size.width().max(size.height());
    let scale = parameters.ok().map(|parameters| parameters.scale.unwrap_or(1));
    let scale = scale.filter(|scale| (1..=most).contains(scale)).ok_or_else(|| {
        ApiError::bad_request(format!("on this canvas, scale is a whole number from 1 to {most}"))
    })?;
    let png = cache.get(Version { scale, size, position }, mirror).await;
    let Png { tag, bytes, .. } = png.ok_or_else(ApiError::not_ready)?;
    let lists = headers.get_all(header::IF_NONE_MATCH).iter().filter_map(|list| list.to_str().ok());
    let mut known = lists.flat_map(|list| list.split(',')).map(str::trim);
    let body = match known.any(|it| it == "*" || it.trim_start_matches("W/") == tag) {
        true => StatusCode::NOT_MODIFIED.into_response(),
        false => ([(header::CONTENT_TYPE, "image/png")], bytes).into_response(),
    };
    Ok(([(header::ETAG, tag)], body).into_response())
}

impl PngCache {
    /// A picture that is at least as new as the one that is wanted.
    async fn get(&self, wanted: Version, mirror: Arc<Mirror>) -> Option<Png> {
        if let Some(png) = self.find(wanted) {
            return Some(png);
        }
        let cache = self.clone();
        let make = move || cache.find(wanted).or_else(|| cache.make(wanted.scale, &mirror));
        self.budget.run(async { spawn_blocking(make).await.ok()? }).await?
    }

    fn find(&self, wanted: Version) -> Option<Png> {
        let pictures = self.pictures.lock().unwrap_or_else(PoisonError::into_inner);
        let suits = |Version { scale, size, position }| {
            (scale, size) == (wanted.scale, wanted.size) && position >= wanted.position
        };
        pictures.iter().find(|png| suits(png.version)).cloned()
    }

    fn make(&self, scale: u16, mirror: &Mirror) -> Option<Png> {
        let (canvas, palette, position) = {
            let session = mirror.session();
            (
                session.feed.canvas()?.clone(),
                session.feed.board()?.palette.clone(),
                session.feed.position(),
            )
        };
        let (size, mut bytes) = (canvas.size(), Vec::new());
        picture::write_png(&canvas, &palette, Scaled::new(size, scale).ok()?, &mut bytes).ok()?;
        let tag = format!("\"{position}-{:08x}\"", crc32fast::hash(&bytes));
        let png = Png { version: Version { scale, size, position }, tag, bytes: bytes.into() };
        let mut pictures = self.pictures.lock().unwrap_or_else(PoisonError::into_inner);
        pictures.retain(|old| old.version.scale != scale);
        pictures.insert(0, png.clone());
        pictures.truncate(SCALES_KEPT);
        Some(png)
    }
}
