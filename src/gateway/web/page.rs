//! The page's own routes, which may change in any release.

use std::sync::{Arc, LazyLock};

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use tungstenite::handshake::server::create_response_with_body;

use super::assets::{ASSETS, Asset, FOLDER, INDEX, linked, media_type};
use super::caller::Caller;
use super::socket;
use super::state::{WebState, key_in};
use crate::formats::qr::QrCode;
use crate::model::{LinkCode, parameter};

type Answer = Result<Response, StatusCode>;

pub fn router(web: &Arc<WebState>) -> Router {
    let file = |path, text: String| {
        let asset = Arc::new(LazyLock::new(move || Asset::new(path, text)));
        get(async move |headers: HeaderMap| asset.respond(&headers))
    };
    let files = ASSETS
        .iter()
        .fold(Router::new(), |files, &(path, text)| files.route(path, file(path, text.to_owned())));
    Router::new()
        .route("/", file("/", linked(INDEX)))
        .nest(&format!("/{}", *FOLDER), files)
        .route("/play", get(play))
        .route("/port", get(game_port))
        .route("/qr.svg", get(qr_code))
        .route_layer(middleware::from_fn_with_state(Arc::clone(web), limit_rate))
        .with_state(Arc::clone(web))
}

/// A proxy may send a whole room's requests over one connection.
async fn limit_rate(
    State(web): State<Arc<WebState>>,
    Extension(caller): Extension<Arc<Caller>>,
    request: Request,
    next: Next,
) -> Answer {
    if web.proxy.is_trusted(caller.socket_address) || caller.try_spend(web.shared.clock.moment()) {
        Ok(next.run(request).await)
    } else {
        Err(StatusCode::TOO_MANY_REQUESTS)
    }
}

async fn play(
    State(web): State<Arc<WebState>>,
    Extension(caller): Extension<Arc<Caller>>,
    mut request: Request,
) -> Answer {
    let turn_away = |status, why| {
        web.log_turned_away(&caller, why);
        status
    };
    if let Some(origin) = web.proxy.other_origin(request.headers()) {
        let why =
            format!("its page is at {origin}; if that is your proxy, give it as --public-url");
        return Err(turn_away(StatusCode::FORBIDDEN, why));
    }
    let response = create_response_with_body(&request, Body::empty).map_err(|_| {
        let why = "it asked for no WebSocket; a proxy has to pass on Upgrade and Connection";
        turn_away(StatusCode::BAD_REQUEST, why.to_owned())
    })?;
    let is_invited = web.is_invited(&caller, key_in(request.uri()));
    tokio::spawn(socket::hand_over(hyper::upgrade::on(&mut request), caller, is_invited, web));
    Ok(response)
}

/// Of the invitation, or with `link` of that link code.
async fn qr_code(
    State(web): State<Arc<WebState>>,
    Extension(caller): Extension<Arc<Caller>>,
    uri: Uri,
) -> Answer {
    if !web.is_invited(&caller, key_in(&uri)) {
        return Err(StatusCode::FORBIDDEN);
    }
    let invitation = web.shared.connector.invitation().ok_or(StatusCode::NOT_FOUND)?;
    let url = match uri.query().and_then(|query| LinkCode::parse(parameter(query, "link")?)) {
        Some(code) => invitation.page_for_code(&code.to_string()),
        None => invitation.page_link(),
    };
    let code = url.as_deref().and_then(QrCode::new).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, media_type("qr.svg"))], code.to_svg()).into_response())
}

/// For a terminal that has been given the page's URL.
async fn game_port(State(web): State<Arc<WebState>>) -> Result<String, StatusCode> {
    Ok(web.shared.connector.invitation().ok_or(StatusCode::NOT_FOUND)?.game_port.to_string())
}
