//! The routes for other programs. They are public, and so are kept for ever.

mod access;
mod bots;
mod canvas;
mod client;
mod cors;
mod error;
mod events;
mod issued_ids;
mod manual;
mod pacer;
mod players;
mod png;
mod reports;
mod request;

use std::sync::Arc;

use axum::http::Uri;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::Redirect;
use axum::routing::{get, post};
use axum::{Extension, Router};
pub use error::ApiError;
use pacer::Pacer;

use super::state::WebState;

/// The routes, and a router that has only the answer to an unknown path. Each kind of route is given its
/// own state, as an extension.
pub fn routers(web: &Arc<WebState>) -> [Router; 2] {
    let has_names = || from_fn(access::hide_from_other_sites);
    let routes = Router::new()
        .route("/api", get(manual::page))
        .route("/api/", get(async || Redirect::temporary("../api")))
        .route("/api/openapi.json", get(manual::description))
        .route("/api/players", post(players::create))
        .route("/api/me", get(players::describe))
        .route("/api/pixels", get(canvas::rows).layer(Extension(canvas::RowsBudget::default())))
        .route(
            "/api/pixels/{x}/{y}",
            get(canvas::inspect).route_layer(has_names()).put(players::place),
        )
        .route("/api/events", get(events::stream).layer(Extension(events::Events::default())))
        .route(
            "/api/standings",
            get(reports::standings)
                .route_layer(has_names())
                .layer(Extension(reports::Budget::default())),
        )
        .route("/canvas.png", get(png::picture).layer(Extension(png::PngCache::default())))
        .route("/status", get(reports::status))
        .route("/metrics", get(reports::metrics))
        .method_not_allowed_fallback(async |method| ApiError::wrong_method(&method))
        .route_layer(from_fn_with_state(Arc::clone(web), access::require_invitation))
        .layer(Extension(bots::Bots::default()));
    let pacer = Arc::new(Pacer::default());
    [routes, Router::new()].map(|routes| {
        routes
            .fallback(async |uri: Uri| ApiError::no_route(uri.path()))
            .layer(from_fn_with_state((Arc::clone(&pacer), web.shared.clock), pacer::hold_back))
            .layer(from_fn(cors::allow_other_origins))
            .with_state(Arc::clone(web))
    })
}
