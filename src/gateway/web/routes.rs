//! What each path gives.

use std::sync::Arc;

use axum::extract::{State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router, middleware};
use tracing::{info, warn};

use super::assets::{ASSETS, media_type};
use super::socket;
use super::state::WebState;
use crate::formats::qr::QrCode;
use crate::formats::status;
use crate::gateway::limiter::Permit;
use crate::model::{Board, Moment, Online, limits};

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-cache"),
];

type Answer = Result<Response, StatusCode>;
const NOT_READY: StatusCode = StatusCode::SERVICE_UNAVAILABLE;

pub fn router(web: Arc<WebState>) -> Router {
    let with_asset = |router: Router<Arc<WebState>>,
                      &(path, text): &(&'static str, &'static str)| {
        router.route(
            path.trim_end_matches("index.html"),
            get(async move || with_media_type(media_type(path), text)),
        )
    };
    ASSETS
        .iter()
        .fold(Router::new(), with_asset)
        .route("/play", get(play))
        .route("/canvas.png", get(canvas))
        .route("/status", get(async |web| describe(web, "application/json", status::json).await))
        .route(
            "/metrics",
            get(async |web| describe(web, "text/plain; version=0.0.4", status::metrics).await),
        )
        .route("/qr.svg", get(qr_code))
        .layer(middleware::map_response(add_security_headers))
        .with_state(web)
}

fn with_media_type(media_type: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, media_type)], body).into_response()
}

async fn add_security_headers(mut response: Response) -> Response {
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn play(
    State(web): State<Arc<WebState>>,
    Extension(permit): Extension<Arc<Permit>>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Answer {
    if !is_same_origin(&headers) {
        warn!(address = %permit.address, "refused a WebSocket from another origin");
        return Err(StatusCode::FORBIDDEN);
    }
    let max_bytes = limits::CLIENT_FRAME_BYTES;
    let upgrade = upgrade
        .max_message_size(max_bytes)
        .max_frame_size(max_bytes)
        .read_buffer_size(max_bytes)
        .write_buffer_size(0);
    Ok(upgrade.on_upgrade(async move |socket| {
        info!(address = %permit.address, "a page connected");
        socket::run(socket, permit.address, &web).await;
        info!(address = %permit.address, "a page disconnected");
        drop(permit);
    }))
}

/// A browser always says which site's page is asking. Other programs need not.
fn is_same_origin(headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    headers.get(header::ORIGIN).is_none_or(|origin| {
        let origin = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        origin.zip(host).is_some_and(|((_, origin), host)| origin.eq_ignore_ascii_case(host))
    })
}

async fn canvas(State(web): State<Arc<WebState>>, headers: HeaderMap) -> Answer {
    let mirror = web.shared.mirror().await.ok_or(NOT_READY)?;
    let (tag, png) = web.pictures.png(&mirror).await.ok_or(NOT_READY)?;
    let is_known = headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag);
    let body = if is_known {
        StatusCode::NOT_MODIFIED.into_response()
    } else {
        with_media_type("image/png", png)
    };
    Ok(([(header::ETAG, tag)], body).into_response())
}

async fn describe<T: ToString>(
    State(web): State<Arc<WebState>>,
    media_type: &'static str,
    describe: fn(&Board, Online, u64, Moment) -> T,
) -> Answer {
    let mirror = web.shared.mirror().await.ok_or(NOT_READY)?;
    let (session, now) = (mirror.session(), web.shared.clock.moment());
    let description =
        describe(session.board().ok_or(NOT_READY)?, session.online(), session.position(), now);
    Ok(with_media_type(media_type, description.to_string()))
}

async fn qr_code(State(web): State<Arc<WebState>>) -> Answer {
    let invitation = web.shared.connector.invitation().ok_or(StatusCode::NOT_FOUND)?;
    let code = invitation.page().and_then(QrCode::new).ok_or(StatusCode::NOT_FOUND)?;
    Ok(with_media_type(media_type(".svg"), code.to_svg()))
}
