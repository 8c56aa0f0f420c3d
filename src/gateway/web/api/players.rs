//! The routes that make a player, or act as one.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::{Extension, Json};
use serde_json::{Value, json};

use super::bots::Bots;
use super::client::ApiClient;
use super::error::{ApiError, Result};
use super::request::{self, Coordinates, Web};
use crate::client::Identity;
use crate::formats;
use crate::gateway::web::caller::Caller;
use crate::model::{Name, Pixel, Reason, Refusal, whole_ms};
use crate::system;

pub async fn create(
    State(web): Web,
    Extension(bots): Extension<Bots>,
    Extension(caller): Extension<Arc<Caller>>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json<Value>)> {
    if web.proxy.other_origin(&headers).is_some() {
        let message = "a page on another site cannot make players; ask its user for their token, \
                       which the menu of this server's page shows";
        return Err(ApiError::new(StatusCode::FORBIDDEN, "other_origin", message));
    }
    let name = request::field(body, "name", r#"{"name": "robot"}"#).await?;
    let name = name.as_str().ok_or("a name is text, in double quotes".to_owned());
    let name = name.and_then(str::parse).map_err(|why| Refusal::new(Reason::BadName, why))?;
    let token = system::random_token().map_err(ApiError::unavailable)?;
    let joined = bots.join(Identity::named(name, token), &caller, &web.shared);
    // A newcomer who has to wait needs the token too, since it is the token that the host admits.
    let client = joined.await.map_err(|error| match error.is("waiting") {
        true => error.with("token", token.to_hex()),
        false => error,
    })?;
    let player = json!({ "name": client.player()?.name().as_str(), "token": token.to_hex() });
    Ok((StatusCode::CREATED, Json(player)))
}

pub async fn describe(
    State(web): Web,
    Extension(bots): Extension<Bots>,
    Extension(caller): Extension<Arc<Caller>>,
    headers: HeaderMap,
) -> Result<Json<Value>> {
    let identity = Identity::existing(request::token(&headers)?);
    let client = bots.join(identity, &caller, &web.shared).await?;
    let (player, (turns, lock)) = (client.player()?, turns(&client)?);
    Ok(Json(json!({
        "name": player.name().as_str(),
        "team": player.profile().team.as_ref().map(Name::as_str),
        "turns": turns,
        "next_turn_ms": whole_ms(lock),
    })))
}

pub async fn place(
    State(web): Web,
    Extension(bots): Extension<Bots>,
    Extension(caller): Extension<Arc<Caller>>,
    coordinates: Coordinates,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>> {
    let identity = Identity::existing(request::token(&headers)?);
    let color = request::field(body, "color", r#"{"color": "red"}"#).await?;
    let mut client = bots.join(identity, &caller, &web.shared).await?;
    let board = client.board()?;
    let position = request::position(coordinates, board.size)?;
    let color = board.palette.find(&color.as_str().map_or_else(|| color.to_string(), Into::into));
    let pixel =
        Pixel { position, color: color.map_err(|why| Refusal::new(Reason::BadColor, why))? };
    let outcome = client.place(pixel).await;
    let (turns, lock) = turns(&client)?;
    let changed = outcome.map_err(|error| match error.is("locked") {
        true => error.retry_after(lock),
        false => error,
    })?;
    let (palette, name) = (&client.board()?.palette, client.player()?.name());
    let mut answer = formats::pixel::json_with_player(pixel, palette, Some(name.as_str()));
    answer["changed"] = changed.into();
    answer["turns"] = turns.into();
    answer["next_turn_ms"] = whole_ms(lock).into();
    Ok(Json(answer))
}

/// How many pixels the player can place now, and how long it is until they can place one.
fn turns(client: &ApiClient) -> Result<(u32, Duration)> {
    let (turns, now, pace) =
        (client.player()?.turns(), client.now(), client.board()?.settings.pace);
    Ok((turns.available(now, pace), turns.lock(now, pace).unwrap_or_default()))
}
