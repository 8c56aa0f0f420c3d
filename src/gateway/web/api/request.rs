//! The parts of a request, each with an error that a beginner can act on.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use serde_json::Value;

use super::error::{ApiError, Result};
use crate::gateway::mirror::Mirror;
use crate::gateway::timer::timeout;
use crate::gateway::web::state::WebState;
use crate::model::{Position, Refusal, Size, Token, limits};

pub type Web = State<Arc<WebState>>;
pub type Coordinates = std::result::Result<Path<(i128, i128)>, PathRejection>;
pub type Parameters<T> = std::result::Result<Query<T>, QueryRejection>;

pub async fn mirror(web: &WebState) -> Result<Arc<Mirror>> {
    web.shared.current_mirror().await.ok_or_else(ApiError::not_ready)
}

pub fn token(headers: &HeaderMap) -> Result<Token> {
    let unauthorized = |code, message| ApiError::new(StatusCode::UNAUTHORIZED, code, message);
    let value = headers.get(header::AUTHORIZATION).ok_or_else(|| {
        unauthorized(
            "no_token",
            "send your token in a header, as `Authorization: Bearer TOKEN`; the page's menu shows \
             yours, and POST /api/players makes a new player",
        )
    })?;
    let parts = value.to_str().ok().and_then(|value| value.split_once(' '));
    let bearer = parts.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    bearer.and_then(|(_, token)| Token::from_hex(token)).ok_or_else(|| {
        unauthorized(
            "bad_token",
            "the Authorization header has to be the word Bearer, a space, and all 64 characters \
             of your token",
        )
    })
}

pub fn position(coordinates: Coordinates, size: Size) -> Result<Position> {
    let Path((x, y)) = coordinates.map_err(|_| {
        ApiError::bad_request("x and y are whole numbers, as in /api/pixels/10/5; round them first")
    })?;
    Ok(size.locate(x, y).ok_or_else(|| Refusal::off_canvas(x, y, size))?)
}

/// One key of a JSON body, whatever content type it claims. `example` is a body that would do.
pub async fn field(body: Body, key: &str, example: &str) -> Result<Value> {
    let most = limits::API_BODY_BYTES;
    let bytes = timeout(limits::HANDSHAKE, to_bytes(body, most))
        .await
        .ok_or_else(|| ApiError::bad_request("the body is shorter than its Content-Length"))?
        .map_err(|_| {
            let message = format!("a body is at most {most} bytes, such as {example}");
            ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
        })?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let problem = match serde_json::from_str::<Value>(&text) {
        Ok(object) => match object.get(key) {
            Some(value) => return Ok(value.clone()),
            None => format!("the body has no \"{key}\""),
        },
        Err(_) if text.is_empty() => "the body is empty".to_owned(),
        Err(error) => format!("the body is not JSON ({error})"),
    };
    Err(ApiError::bad_request(format!("{problem}; send {example}, with its double quotes")))
}
