//! The routes that read pixels.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::Value;

use super::client::ApiClient;
use super::error::{ApiError, Result};
use super::request::{self, Coordinates, Parameters, Web, mirror};
use crate::formats;
use crate::gateway::mirror::Mirror;
use crate::gateway::web::budget::WorkBudget;
use crate::model::{Area, Position, Query, Refusal, Report};
use crate::server::Peer;

/// Rows go out in parts of about this many pixels, so that a slow reader holds no more than that.
const PART_PIXELS: usize = 1 << 15;

pub type RowsBudget = WorkBudget;

#[derive(Deserialize)]
pub struct RowsParameters {
    area: Option<String>,
}

pub async fn inspect(State(web): Web, coordinates: Coordinates) -> Result<Json<Value>> {
    let mut client = ApiClient::open(&web.shared, Peer::MIRROR).await?;
    let position = request::position(coordinates, client.board()?.size)?;
    let Report::Author { pixel, author } = client.ask(Query::Author(position)).await? else {
        return Err(ApiError::not_ready());
    };
    let player = author.as_ref().map(|author| author.name.as_str());
    Ok(Json(formats::pixel::json_with_player(pixel, &client.board()?.palette, player)))
}

pub async fn rows(
    State(web): Web,
    Extension(budget): Extension<RowsBudget>,
    parameters: Parameters<RowsParameters>,
) -> Result<impl IntoResponse> {
    let area = parameters.map_err(|_| ApiError::bad_request("give one area"))?.0.area;
    let area = area.map(|text| text.parse()).transpose().map_err(ApiError::bad_request)?;
    let mirror = mirror(&web).await?;
    let board = mirror.session().feed.board().cloned().ok_or_else(ApiError::not_ready)?;
    let area = area.unwrap_or(Area::from(board.size));
    let (Position { x, y }, width, height) = (area.corner, area.size.width(), area.size.height());
    if !area.fits(board.size) {
        let last = |start, length| u32::from(start) + u32::from(length) - 1;
        return Err(Refusal::off_canvas(last(x, width), last(y, height), board.size).into());
    }
    let palette = Value::from_iter(board.palette.iter().map(|(_, swatch)| swatch.rgb.to_string()));
    let head = format!(r#"{{"width":{width},"height":{height},"palette":{palette},"rows":["#);
    let step = PART_PIXELS / usize::from(width);
    let parts = stream::iter((0..usize::from(height)).step_by(step)).then(move |first| {
        let (budget, mirror) = (budget.clone(), Arc::clone(&mirror));
        async move { budget.run(async move { part(&mirror, area, first, step) }).await.flatten() }
    });
    let body = stream::iter([Some(head)]).chain(parts).chain(stream::iter([Some("]}".into())]));
    let body = Body::from_stream(body.map(|text| text.ok_or("the server has stopped")));
    Ok(([(header::CONTENT_TYPE, "application/json")], body))
}

/// Up to `count` of an area's rows, as JSON lists with commas between them and the rows before.
fn part(mirror: &Mirror, area: Area, first: usize, count: usize) -> Option<String> {
    let session = mirror.session();
    let (left, width) = (usize::from(area.corner.x), usize::from(area.size.width()));
    let rows =
        session.feed.canvas()?.rows().skip(area.corner.y.into()).take(area.size.height().into());
    let mut text = String::new();
    for (number, row) in rows.enumerate().skip(first).take(count) {
        text += if number == 0 { "" } else { "," };
        text += &serde_json::to_string(row.get(left..left + width)?).ok()?;
    }
    Some(text)
}
