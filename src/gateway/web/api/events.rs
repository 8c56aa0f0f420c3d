//! Each pixel as a server-sent event, whose id is its position in the feed.
//!
//! A stream has no queue of its own, only a position in the mirror's recent pixels. All streams wake at
//! the same ticks, so those that are up to date share one text.

use std::convert::Infallible;
use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::access::Pass;
use super::error::{ApiError, Result};
use super::issued_ids::IssuedIds;
use super::request::{Parameters, Web, mirror};
use crate::gateway::recent_pixels::RecentPixels;
use crate::gateway::web::budget::WorkBudget;
use crate::gateway::web::caller::Caller;
use crate::model::{Moment, Palette, Pixel, Position, limits};
use crate::system::Clock;

const BATCH_PIXELS: u64 = 512;
const TICK_MS: u64 = 50;
/// A quiet stream gets a comment this often, or a proxy would close it.
const HEARTBEAT: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
pub struct EventParameters {
    last_event_id: Option<String>,
}

/// What all streams share. It starts with the first.
#[derive(Clone, Default)]
pub struct Events {
    texts: Arc<OnceLock<Arc<Mutex<Texts>>>>,
    /// For streams that are far behind.
    budget: WorkBudget,
}

struct Texts {
    palette: Palette,
    ids: IssuedIds,
    /// The one that was made last.
    latest: Option<Batch>,
}

/// The events that take a stream from one position to another.
#[derive(Clone)]
struct Batch {
    from: u64,
    to: u64,
    text: Bytes,
}

struct EventStream {
    recent: watch::Receiver<RecentPixels>,
    position: u64,
    /// The load of the canvas that `position` belongs to, if that is known.
    load: Option<u32>,
    texts: Arc<Mutex<Texts>>,
    budget: WorkBudget,
    clock: Clock,
    caller: Arc<Caller>,
    pass: Pass,
}

pub async fn stream(
    State(web): Web,
    Extension(Events { texts, budget }): Extension<Events>,
    Extension(caller): Extension<Arc<Caller>>,
    Extension(pass): Extension<Pass>,
    parameters: Parameters<EventParameters>,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let (resumed, mirror) = (last_id(parameters, &headers)?, mirror(&web).await?);
    let board = mirror.session().feed.board().cloned().ok_or_else(ApiError::not_ready)?;
    let start =
        || Texts { ids: IssuedIds::load(board.id, web.port), palette: board.palette, latest: None };
    let texts = Arc::clone(texts.get_or_init(|| Arc::new(start().into())));
    let recent = mirror.recent_pixels();
    let (end, loads, jumped_to) =
        (recent.borrow().end(), recent.borrow().loads(), recent.borrow().jumped_to());
    let is_doubtful = |id| jumped_to == Some(id) || lock(&texts).ids.may_be_from_earlier_server(id);
    let load = (!resumed.is_some_and(is_doubtful)).then_some(loads);
    let mut greeting = ": each pixel that is placed follows\n".to_owned();
    // An `EventSource` resumes only once it has seen an id.
    if resumed.is_none() {
        lock(&texts).ids.record(end);
        _ = writeln!(greeting, "id: {end}");
    }
    let events = EventStream {
        recent,
        position: resumed.unwrap_or(end),
        load,
        texts,
        budget,
        clock: web.shared.clock,
        caller,
        pass,
    };
    let batches = stream::unfold(events, async |mut events| Some((events.next().await?, events)));
    let body = stream::iter([Bytes::from(greeting + "\n")]).chain(batches).map(Ok::<_, Infallible>);
    // Without the second header, nginx holds the events back.
    Ok((
        [("content-type", "text/event-stream"), ("x-accel-buffering", "no")],
        Body::from_stream(body),
    ))
}

/// An `EventSource` that reconnects sends both, and then the header is the newer.
fn last_id(parameters: Parameters<EventParameters>, headers: &HeaderMap) -> Result<Option<u64>> {
    let usage = || {
        ApiError::bad_request(
            "Last-Event-ID, or last_event_id, is the number on the last `id:` line that you read",
        )
    };
    let header =
        headers.get("last-event-id").map(|id| String::from_utf8_lossy(id.as_bytes()).into_owned());
    let given = [header, parameters.map_err(|_| usage())?.0.last_event_id].into_iter().flatten();
    given.filter(|id| !id.is_empty()).map(|id| id.parse().map_err(|_| usage())).next().transpose()
}

impl EventStream {
    /// This is called only when the socket has room, so a reader who stops runs out of time.
    async fn next(&mut self) -> Option<Bytes> {
        self.caller.allow(limits::HTTP_ANSWER);
        let text = self.wait_for_text().await;
        self.pass.check().await.ok()?;
        self.caller.allow(limits::CLIENT_SILENCE);
        text
    }

    async fn wait_for_text(&mut self) -> Option<Bytes> {
        let (position, load) = (self.position, self.load);
        let has_news =
            |recent: &RecentPixels| (recent.end(), Some(recent.loads())) != (position, load);
        let Ok(end) = timeout(HEARTBEAT, self.recent.wait_for(has_news))
            .await
            .map(|it| it.map(|it| it.end()))
        else {
            return Some(Bytes::from_static(b":\n\n"));
        };
        let is_far_behind = end.ok()?.saturating_sub(position) > BATCH_PIXELS;
        if !is_far_behind {
            let now_ms = self.clock.moment().since(Moment::START).as_millis() as u64;
            sleep(Duration::from_millis(TICK_MS - now_ms % TICK_MS)).await;
        }
        let (recent, texts) = (self.recent.clone(), Arc::clone(&self.texts));
        let next = async move { lock(&texts).after(position, load, &recent.borrow()) };
        let shared = lock(&self.texts).latest.as_ref().is_some_and(|it| it.from == position);
        let (batch, load) =
            if is_far_behind && !shared { self.budget.run(next).await? } else { next.await };
        (self.position, self.load) = (batch.to, Some(load));
        Some(batch.text)
    }
}

impl Texts {
    /// What comes next for a stream, and the load of the canvas that it then has.
    fn after(&mut self, from: u64, load: Option<u32>, recent: &RecentPixels) -> (Batch, u32) {
        let pixels = recent.after(from).filter(|_| load == Some(recent.loads()));
        let batch = match (pixels, self.latest.clone().filter(|it| it.from == from)) {
            (None, _) => {
                let text = format!("event: reload\nid: {}\ndata: {{}}\n\n", recent.end()).into();
                Batch { from, to: recent.end(), text }
            }
            (Some(_), Some(latest)) => latest,
            (Some(pixels), None) => {
                let (mut text, to) = (String::new(), recent.end().min(from + BATCH_PIXELS));
                for (id, Pixel { position: Position { x, y }, color }) in
                    (from + 1..=to).zip(pixels)
                {
                    let rgb = self.palette.swatch(color).rgb;
                    _ = write!(
                        text,
                        "id: {id}\ndata: {{\"x\":{x},\"y\":{y},\"color\":\"{rgb}\"}}\n\n"
                    );
                }
                self.latest.insert(Batch { from, to, text: text.into() }).clone()
            }
        };
        self.ids.record(batch.to);
        (batch, recent.loads())
    }
}

fn lock(texts: &Mutex<Texts>) -> MutexGuard<'_, Texts> {
    texts.lock().unwrap_or_else(PoisonError::into_inner)
}
