//! Guests who come with a browser, and a few routes for other programs.

mod pictures;
mod routes;
mod socket;
mod state;

use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use pictures::Pictures;
use state::WebState;
use tokio::net::TcpStream;
use tracing::debug;

use super::limiter::Permit;
use super::runtime::Gateways;
use crate::error::Result;
use crate::model::limits;
use crate::server::{Listener, RateLimiter};
use crate::system::Clock;

const REFUSAL: &str = "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\n\
    Too many connections; the host can raise --players-per-address\n";

impl Gateways {
    pub fn open_web(&self, listener: Listener, address: String) -> Result<()> {
        let web =
            WebState { shared: Arc::clone(&self.shared), address, pictures: Pictures::default() };
        let (router, clock) = (routes::router(Arc::new(web)), self.shared.clock);
        self.listen(listener, REFUSAL, move |socket, permit| {
            serve(socket, permit, router.clone(), clock)
        })
    }
}

/// axum's own loop has no time-outs and no bounds, so this drives hyper directly.
async fn serve(socket: TcpStream, permit: Permit, router: Router, clock: Clock) {
    let (router, permit, rate_limiter) =
        (TowerToHyperService::new(router), Arc::new(permit), Mutex::new(RateLimiter::default()));
    let answer = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        let is_allowed =
            rate_limiter.lock().unwrap_or_else(PoisonError::into_inner).try_spend(clock.moment());
        debug!(address = %permit.address, method = %request.method(), path = request.uri().path(), is_allowed, "request");
        request.extensions_mut().insert(Arc::clone(&permit));
        let response = router.call(request);
        async move {
            if is_allowed {
                response.await
            } else {
                Ok(StatusCode::TOO_MANY_REQUESTS.into_response())
            }
        }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits::HANDSHAKE)
        .max_buf_size(limits::HTTP_HEADER_BYTES)
        .serve_connection(TokioIo::new(socket), answer);
    tokio::time::timeout(limits::HTTP_CONNECTION, connection.with_upgrades()).await.ok();
}
