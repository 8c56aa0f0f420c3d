//! All routes together, with the headers that every answer has.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Router};

use super::api::{self, ApiError};
use super::caller::Caller;
use super::page;
use super::state::WebState;
use crate::model::{limits, text};

/// An answer that has one of these already keeps its own.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-cache"),
];

pub fn router(web: &Arc<WebState>) -> Router {
    let [api, not_found] = api::routers(web);
    let mut routes = page::router(web).merge(api);
    if let Some(path) = web.proxy.path() {
        let under_path = not_found.nest_service(path, routes.clone());
        let add_slash = middleware::from_fn_with_state(path.to_owned(), add_slash);
        routes = routes.fallback_service(under_path.layer(add_slash));
    }
    routes
        .layer(middleware::from_fn_with_state(Arc::clone(web), refuse_other_hosts))
        .layer(middleware::map_response(add_security_headers))
}

/// A request that names no host is no browser's.
async fn refuse_other_hosts(
    State(web): State<Arc<WebState>>,
    Extension(caller): Extension<Arc<Caller>>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let host = request.headers().get(header::HOST).map(|it| String::from_utf8_lossy(it.as_bytes()));
    let Some(host) = host.filter(|host| !web.host_names.include(host)) else {
        return Ok(next.run(request).await);
    };
    let name = text::clean(&host, limits::TITLE_COLUMNS);
    let why = format!(
        "this server is not called {name}; use its address, or its host can allow the name with \
         --host-name or --public-url"
    );
    web.log_turned_away(&caller, why.clone());
    Err(ApiError::new(StatusCode::FORBIDDEN, "other_host", why))
}

/// The page's links are relative, so they work only below a path that ends in a slash.
async fn add_slash(State(path): State<String>, request: Request, next: Next) -> Response {
    if request.uri().path() != path {
        return next.run(request).await;
    }
    let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("{path}/{query}")).into_response()
}

async fn add_security_headers(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
