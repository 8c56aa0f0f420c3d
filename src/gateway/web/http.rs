//! One HTTP connection. axum's own loop has no time-outs and no bounds, so this drives hyper directly.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tracing::debug;

use super::api::ApiError;
use super::caller::Caller;
use super::state::WebState;
use crate::gateway::limiter::Permit;
use crate::gateway::state::GatewayState;
use crate::model::limits;
use crate::system;

/// A new connection is not evicted for this long, because its first request may be on its way.
const FIRST_REQUEST_GRACE: Duration = Duration::from_secs(2);

pub async fn serve(socket: TcpStream, permit: Permit, router: Router, web: Arc<WebState>) {
    permit.set_idle(web.shared.clock.moment() + FIRST_REQUEST_GRACE);
    let ends = socket.local_addr().ok().zip(socket.peer_addr().ok());
    let is_local = ends.is_some_and(|(local, remote)| system::is_same_machine(local, remote));
    let (caller, router) =
        (Arc::new(Caller::new(permit, is_local)), TowerToHyperService::new(router));
    let service = service_fn(|request| {
        let answer = answer(request, Arc::clone(&caller), router.clone(), Arc::clone(&web));
        async { Ok::<_, Infallible>(answer.await) }
    });
    let connection = http1::Builder::new()
        .max_buf_size(limits::HTTP_HEADER_BYTES)
        .serve_connection(TokioIo::new(socket), service);
    tokio::select! {
        // An evicted connection must not become a WebSocket, which would be over the limit.
        biased;
        () = caller.permit.evicted() => debug!(address = %caller.address(), "closed an idle connection"),
        () = caller.timed_out() => debug!(address = %caller.address(), "closed a slow connection"),
        _ = connection.with_upgrades() => {}
    }
}

async fn answer(
    mut request: Request<Incoming>,
    caller: Arc<Caller>,
    router: TowerToHyperService<Router>,
    web: Arc<WebState>,
) -> Response {
    let GatewayState { limiter, connector, clock, .. } = &*web.shared;
    let address = web.proxy.guest_address(caller.socket_address, request.headers());
    debug!(%address, method = %request.method(), path = request.uri().path(), "request");
    caller.set_secure(web.proxy.is_secure(
        caller.socket_address,
        caller.is_socket_local,
        request.headers(),
    ));
    caller.permit.set_busy();
    caller.allow(limits::HTTP_ANSWER);
    request.extensions_mut().insert(Arc::clone(&caller));
    let players = connector.players_per_address();
    let response = match limiter.transfer(&caller.permit, address, players, clock.moment()) {
        Ok(()) => router.call(request).await.into_response(),
        Err(limit) => ApiError::unavailable(limit).into_response(),
    };
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        caller.permit.set_idle(clock.moment());
    }
    response
}

pub fn encode_refusal(why: &str) -> Vec<u8> {
    let head = "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Type: text/plain";
    format!("{head}\r\n\r\nToo many connections: {why}\n").into_bytes()
}
