//! The routes that describe the canvas and its players.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::Value;

use super::client::ApiClient;
use super::error::{ApiError, Result};
use super::request::{Parameters, Web, mirror};
use crate::formats::rows::Rows;
use crate::formats::status;
use crate::gateway::web::budget::WorkBudget;
use crate::gateway::web::state::WebState;
use crate::model::{Board, Moment, Online, Query, Report, no_such_round};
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

/// Most of this work is waiting for the store, which does it in steps between its commits.
pub type Budget = WorkBudget<3>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandingsParameters {
    round: Option<u32>,
    teams: Option<String>,
    #[serde(rename = "invite")]
    _invite: Option<String>,
}

pub async fn standings(
    State(web): Web,
    Extension(budget): Extension<Budget>,
    parameters: Parameters<StandingsParameters>,
) -> Result<Response> {
    let usage = || ApiError::bad_request("this route takes only round=N and teams=true");
    let StandingsParameters { round, teams, .. } = parameters.map_err(|_| usage())?.0;
    let rows = match teams.as_deref() {
        None | Some("false" | "0") => Rows::of_players,
        Some("true" | "1" | "") => Rows::of_teams,
        Some(_) => return Err(usage()),
    };
    let shared = Arc::clone(&web.shared);
    let list = async move {
        let mut client = ApiClient::open(&shared, Peer::MIRROR).await?;
        let current = client.board()?.round;
        if let Some(round) = round.filter(|round| !(1..=current).contains(round)) {
            return Err(ApiError::new(
                StatusCode::NOT_FOUND,
                "not_found",
                no_such_round(round, current),
            ));
        }
        match client.ask(Query::Standings { round, page: 0 }).await? {
            Report::Standings(all) => {
                Ok(Json(Value::from_iter(rows(&all).to_json())).into_response())
            }
            _ => Err(ApiError::not_ready()),
        }
    };
    budget.run(list).await.ok_or_else(ApiError::not_ready)?
}
