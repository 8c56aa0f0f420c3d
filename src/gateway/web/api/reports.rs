//! The routes that describe the canvas and its players.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::Value;

use super::client::ApiClient;
use super::{ApiError, Result, Web, mirror};
use crate::formats::standings::Rows;
use crate::formats::status;
use crate::gateway::web::state::WebState;
use crate::model::{Board, Moment, Online, Query, Report};
use crate::server::Peer;

pub async fn status(State(web): Web) -> Result<Response> {
    describe(&web, "application/json", status::json).await
}

pub async fn metrics(State(web): Web) -> Result<Response> {
    describe(&web, "text/plain; version=0.0.4", status::metrics).await
}

async fn describe<T: ToString>(
    web: &WebState,
    media_type: &'static str,
    describe: fn(&Board, Online, u64, Moment) -> T,
) -> Result<Response> {
    let mirror = mirror(web).await?;
    let (session, now) = (mirror.session(), web.shared.clock.moment());
    let board = session.feed.board().ok_or_else(ApiError::not_ready)?;
    let text = describe(board, session.feed.online(), session.feed.position(), now).to_string();
    Ok(([(header::CONTENT_TYPE, media_type)], text).into_response())
}

pub async fn standings(State(web): Web) -> Result<Response> {
    let shared = Arc::clone(&web.shared);
    let list = async move {
        let mut client = ApiClient::open(&shared, Peer::MIRROR).await?;
        let Report::Standings(standings) =
            client.ask(Query::Standings { round: None, page: 0 }).await?
        else {
            return Err(ApiError::not_ready());
        };
        Ok(Json(Value::from_iter(Rows::of_players(&standings).to_json())).into_response())
    };
    web.api.standings_budget.run(list).await.ok_or_else(ApiError::not_ready)?
}
