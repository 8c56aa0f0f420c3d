//! Guests who come with a browser, and a few routes for other programs.

mod assets;
#[cfg(test)]
mod generated;
mod messages;
mod pictures;
mod pieces;
mod routes;
mod socket;
mod state;
mod timer;

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use pictures::Pictures;
use state::WebState;
use timer::HttpTimer;
use tokio::net::TcpStream;
use tracing::debug;

use super::limiter::Permit;
use super::runtime::Gateways;
use super::timer::timeout;
use crate::error::Result;
use crate::model::limits;
use crate::server::{Listener, RateLimiter, Transport};
use crate::system::Clock;

/// A new connection is not evicted for this long, because its first request may be on its way.
const FIRST_REQUEST_GRACE: Duration = Duration::from_secs(2);

impl Gateways {
    pub fn open_web(&self, listener: Listener) -> Result<()> {
        let web = WebState { shared: Arc::clone(&self.shared), pictures: Pictures::default() };
        let (router, clock) = (routes::router(Arc::new(web)), self.shared.clock);
        self.listen(listener, Transport::Web, encode_refusal, move |socket, permit| {
            permit.set_idle(clock.moment() + FIRST_REQUEST_GRACE);
            serve(socket, Arc::new(permit), router.clone(), clock)
        })
    }
}

/// axum's own loop has no time-outs and no bounds, so this drives hyper directly.
async fn serve(socket: TcpStream, permit: Arc<Permit>, router: Router, clock: Clock) {
    let (router, rate_limiter) =
        (TowerToHyperService::new(router), Mutex::new(RateLimiter::default()));
    let answer = service_fn(|mut request: hyper::Request<hyper::body::Incoming>| {
        let is_allowed =
            rate_limiter.lock().unwrap_or_else(PoisonError::into_inner).try_spend(clock.moment());
        debug!(address = %permit.address, method = %request.method(), path = request.uri().path(), is_allowed, "request");
        permit.set_busy();
        request.extensions_mut().insert(Arc::clone(&permit));
        let (routed, permit) = (router.call(request), Arc::clone(&permit));
        async move {
            let Ok(response) = if is_allowed {
                routed.await
            } else {
                Ok(StatusCode::TOO_MANY_REQUESTS.into_response())
            };
            if response.status() != StatusCode::SWITCHING_PROTOCOLS {
                permit.set_idle(clock.moment());
            }
            Ok::<_, Infallible>(response)
        }
    });
    let connection = http1::Builder::new()
        .timer(HttpTimer)
        .header_read_timeout(limits::HANDSHAKE)
        .max_buf_size(limits::HTTP_HEADER_BYTES)
        .serve_connection(TokioIo::new(socket), answer);
    tokio::select! {
        // An evicted connection must not become a WebSocket, which would be over the limit.
        biased;
        () = permit.evicted() => debug!(address = %permit.address, "closed an idle connection"),
        _ = timeout(limits::HTTP_CONNECTION, connection.with_upgrades()) => {}
    }
}

fn encode_refusal(why: &str) -> Vec<u8> {
    let head = "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Type: text/plain";
    format!("{head}\r\n\r\nToo many connections: {why}\n").into_bytes()
}
