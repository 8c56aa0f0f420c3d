//! The API's errors: a status, a stable word for programs, and a sentence that says what to do.

use std::fmt::Display;
use std::time::Duration;

use axum::Json;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::model::{Reason, Refusal, whole_ms};

pub type Result<T> = std::result::Result<T, ApiError>;

#[derive(Debug)]
pub struct ApiError {
    status: StatusCode,
    body: Box<Value>,
    retry_after: Option<Duration>,
}

impl ApiError {
    pub fn new(status: StatusCode, code: &str, message: impl Display) -> Self {
        let body = json!({ "error": code, "message": message.to_string() }).into();
        Self { status, body, retry_after: None }
    }

    pub fn bad_request(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", message)
    }

    pub fn unavailable(why: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", why)
    }

    pub fn not_ready() -> Self {
        Self::unavailable("the server is starting or stopping; try again when it is back")
    }

    pub fn no_route(path: &str) -> Self {
        let message = format!("there is no route {path}; open /api in a browser for the list");
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub fn wrong_method(method: &Method) -> Self {
        let message = format!(
            "this route takes no {method}; a pixel is placed with PUT, a player is made with \
             POST, and the other routes take GET"
        );
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", message)
    }

    pub fn is(&self, code: &str) -> bool {
        self.body["error"] == code
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.body[key] = value.into();
        self
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self.with("retry_after_ms", whole_ms(wait)) }
    }
}

impl From<Refusal> for ApiError {
    fn from(Refusal { reason, message, .. }: Refusal) -> Self {
        let (status, code, advice) = match reason {
            Reason::BadName => (StatusCode::BAD_REQUEST, "bad_name", ""),
            Reason::BadColor => {
                (StatusCode::BAD_REQUEST, "bad_color", "; /api lists their #RRGGBB")
            }
            Reason::NotJoined => (StatusCode::UNAUTHORIZED, "bad_token", ""),
            Reason::Revoked => (StatusCode::UNAUTHORIZED, "revoked", ""),
            Reason::Uninvited => {
                let advice = ", and add its ?invite=… to each request, or send your token";
                (StatusCode::FORBIDDEN, "uninvited", advice)
            }
            Reason::Banned => (StatusCode::FORBIDDEN, "banned", ""),
            Reason::Kicked => (StatusCode::FORBIDDEN, "kicked", ""),
            Reason::Waiting => (StatusCode::FORBIDDEN, "waiting", ""),
            Reason::Paused => (StatusCode::FORBIDDEN, "paused", "; /status shows if it reopens"),
            Reason::Protected => (StatusCode::FORBIDDEN, "protected", "; draw somewhere else"),
            Reason::OffCanvas => (StatusCode::NOT_FOUND, "off_canvas", ""),
            Reason::Locked => {
                let advice = "; sleep for the seconds in the Retry-After header, and send it again";
                (StatusCode::TOO_MANY_REQUESTS, "locked", advice)
            }
            Reason::Storage => (StatusCode::SERVICE_UNAVAILABLE, "disk", "; tell the host"),
            Reason::Stopping => return Self::not_ready(),
            _ => return Self::unavailable(message),
        };
        Self::new(status, code, message + advice)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut headers = HeaderMap::new();
        if let Some(wait) = self.retry_after {
            headers.insert(header::RETRY_AFTER, whole_ms(wait).div_ceil(1000).max(1).into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        (self.status, headers, Json(self.body)).into_response()
    }
}
