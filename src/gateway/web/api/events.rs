//! Each pixel as a server-sent event, whose id is its position in the feed.
//!
//! A stream has no queue of its own, only a position in the mirror's recent pixels.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use futures_util::{StreamExt, stream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::{ApiError, Result, Web, mirror};
use crate::formats;
use crate::gateway::recent_pixels::RecentPixels;
use crate::gateway::web::budget::WorkBudget;
use crate::gateway::web::caller::Caller;
use crate::model::{Palette, Pixel, limits};

const BATCH_PIXELS: usize = 512;
/// A stream that is up to date pauses this long, so that a busy canvas's pixels share their writes.
const PAUSE: Duration = Duration::from_millis(50);
/// A quiet stream gets a comment this often, or a proxy would close it.
const HEARTBEAT: Duration = Duration::from_secs(10);

struct EventStream {
    recent: watch::Receiver<RecentPixels>,
    position: u64,
    palette: Arc<Palette>,
    budget: WorkBudget,
    caller: Arc<Caller>,
}

pub async fn stream(
    State(web): Web,
    Extension(caller): Extension<Arc<Caller>>,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let mirror = mirror(&web).await?;
    let palette =
        mirror.session().feed.board().ok_or_else(ApiError::not_ready)?.palette.clone().into();
    let recent = mirror.recent_pixels();
    let position = match headers.get("last-event-id").filter(|id| !id.is_empty()) {
        None => recent.borrow().end(),
        Some(id) => id.to_str().ok().and_then(|id| id.parse().ok()).ok_or_else(|| {
            ApiError::bad_request(
                "Last-Event-ID is the number on the last `id:` line that you read",
            )
        })?,
    };
    let budget = web.api.events_budget.clone();
    let events = EventStream { recent, position, palette, budget, caller };
    let batches = stream::unfold(events, async |mut events| Some((events.next().await?, events)));
    let greeting = stream::iter([Event::default().comment("each pixel that is placed follows")]);
    let events = greeting.chain(batches.flat_map(stream::iter)).map(Ok::<_, Infallible>);
    // Without this header, nginx holds the events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events)))
}

impl EventStream {
    /// This is called only when the socket has room, so a reader who stops runs out of time.
    async fn next(&mut self) -> Option<Vec<Event>> {
        self.caller.allow(limits::HTTP_ANSWER);
        let events = self.wait_for_events().await;
        self.caller.allow(limits::CLIENT_SILENCE);
        events
    }

    async fn wait_for_events(&mut self) -> Option<Vec<Event>> {
        let position = self.position;
        if self.recent.borrow().end() == position {
            sleep(PAUSE).await;
        }
        let Ok(pixels) = timeout(HEARTBEAT, self.recent.wait_for(|it| it.end() != position))
            .await
            .map(|recent| recent.map(|it| (it.end(), first_batch(&it, position))))
        else {
            return Some(vec![Event::default().comment("")]);
        };
        let (end, pixels) = pixels.ok()?;
        let Some(pixels) = pixels else {
            self.position = end;
            return Some(vec![Event::default().event("reload").id(end.to_string()).data("{}")]);
        };
        self.position += pixels.len() as u64;
        let palette = Arc::clone(&self.palette);
        let event = move |(id, pixel): (u64, _)| {
            let json = formats::pixel::json(pixel, &palette).to_string();
            Event::default().id(id.to_string()).data(json)
        };
        self.budget.run(async move { (position + 1..).zip(pixels).map(event).collect() }).await
    }
}

fn first_batch(recent: &RecentPixels, position: u64) -> Option<Vec<Pixel>> {
    Some(recent.after(position)?.take(BATCH_PIXELS).collect())
}
