//! The page's own routes, which may change in any release.

use std::sync::Arc;

use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use tracing::info;

use super::assets::{ASSETS, media_type};
use super::caller::Caller;
use super::socket;
use super::state::WebState;
use crate::formats::qr::QrCode;
use crate::model::limits;
use crate::server::{LogLine, Peer, Transport};

type Answer = Result<Response, StatusCode>;

pub fn router(web: &Arc<WebState>) -> Router {
    let with_asset = |router: Router<_>, &(path, text): &(&'static str, &'static str)| {
        router.route(path.trim_end_matches("index.html"), get(async move || file(path, text)))
    };
    ASSETS
        .iter()
        .fold(Router::new(), with_asset)
        .route("/play", get(play))
        .route("/qr.svg", get(qr_code))
        .route_layer(middleware::from_fn_with_state(Arc::clone(web), limit_rate))
        .with_state(Arc::clone(web))
}

fn file(path: &str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, media_type(path))], body).into_response()
}

/// A proxy may send a whole room's requests over one connection.
async fn limit_rate(
    State(web): State<Arc<WebState>>,
    Extension(caller): Extension<Arc<Caller>>,
    request: Request,
    next: Next,
) -> Answer {
    if web.proxy.trusted().contains(&caller.socket_address)
        || caller.try_spend(web.shared.clock.moment())
    {
        Ok(next.run(request).await)
    } else {
        Err(StatusCode::TOO_MANY_REQUESTS)
    }
}

async fn play(
    State(web): State<Arc<WebState>>,
    Extension(caller): Extension<Arc<Caller>>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Answer {
    let address = caller.address();
    let turn_away = |status, why: String| {
        let peer = Peer { address, transport: Transport::Web };
        web.shared.connector.log(LogLine::TurnedAway { peer, why });
        status
    };
    if let Some(origin) = web.proxy.other_origin(&headers) {
        let why =
            format!("its page is at {origin}; if that is your proxy, give it as --public-url");
        return Err(turn_away(StatusCode::FORBIDDEN, why));
    }
    let upgrade = upgrade.map_err(|rejection| {
        let why = "it asked for no WebSocket; a proxy has to pass on Upgrade and Connection";
        turn_away(rejection.status(), why.to_owned())
    })?;
    let max_bytes = limits::CLIENT_FRAME_BYTES;
    let upgrade = upgrade
        .max_message_size(max_bytes)
        .max_frame_size(max_bytes)
        .read_buffer_size(max_bytes)
        .write_buffer_size(0);
    Ok(upgrade.on_upgrade(async move |socket| {
        info!(%address, "a page connected");
        socket::run(socket, address, &web).await;
        info!(%address, "a page disconnected");
        drop(caller);
    }))
}

async fn qr_code(State(web): State<Arc<WebState>>) -> Answer {
    let invitation = web.shared.connector.invitation().ok_or(StatusCode::NOT_FOUND)?;
    let code = invitation.page().and_then(QrCode::new).ok_or(StatusCode::NOT_FOUND)?;
    Ok(file("qr.svg", code.to_svg()))
}
