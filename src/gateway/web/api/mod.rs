//! The routes for other programs. They are public, and so are kept for ever.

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

use axum::Router;
use axum::extract::State;
use axum::http::Uri;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::Redirect;
use axum::routing::{get, post};
pub use error::ApiError;

use super::budget::WorkBudget;
use super::state::WebState;
use crate::gateway::mirror::Mirror;

type Web = State<Arc<WebState>>;
type Result<T> = std::result::Result<T, ApiError>;

#[derive(Default)]
pub struct ApiState {
    bots: bots::Bots,
    pacer: pacer::Pacer,
    png: png::PngCache,
    events: events::Events,
    rows_budget: WorkBudget,
    /// Most of this work is waiting for the store, which does it in steps between its commits.
    standings_budget: WorkBudget<3>,
}

pub fn router(web: &Arc<WebState>) -> Router {
    let routes = Router::new()
        .route("/api", get(manual::page))
        .route("/api/", get(async || Redirect::temporary("../api")))
        .route("/api/openapi.json", get(manual::description))
        .route("/api/players", post(players::create))
        .route("/api/me", get(players::describe))
        .route("/api/pixels", get(canvas::rows))
        .route("/api/pixels/{x}/{y}", get(canvas::inspect).put(players::place))
        .route("/api/events", get(events::stream))
        .route("/api/standings", get(reports::standings))
        .route("/canvas.png", get(png::picture))
        .route("/status", get(reports::status))
        .route("/metrics", get(reports::metrics))
        .method_not_allowed_fallback(async |method| ApiError::wrong_method(&method));
    complete(routes, web)
}

/// A router that has only the answer to an unknown path.
pub fn not_found(web: &Arc<WebState>) -> Router {
    complete(Router::new(), web)
}

fn complete(routes: Router<Arc<WebState>>, web: &Arc<WebState>) -> Router {
    routes
        .fallback(async |uri: Uri| ApiError::no_route(uri.path()))
        .layer(from_fn_with_state(Arc::clone(web), pacer::hold_back))
        .layer(from_fn(cors::allow_other_origins))
        .with_state(Arc::clone(web))
}

async fn mirror(web: &WebState) -> Result<Arc<Mirror>> {
    web.shared.current_mirror().await.ok_or_else(ApiError::not_ready)
}
