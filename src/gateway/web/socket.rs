//! Handing a page's WebSocket to the server's loop, where the page is a client like any other.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tracing::info;

use super::caller::Caller;
use super::state::WebState;
use super::websocket::WebSocket;
use crate::gateway::mirror::Mirror;
use crate::gateway::timer::timeout;
use crate::model::{Moment, limits};
use crate::server::{Stream, Transport};
use crate::wire::{self, ServerMessage};

/// `None` if the page has gone. Unless it `is_invited` by its URL, only the server may tell it anything.
pub async fn hand_over(
    upgrade: OnUpgrade,
    caller: Arc<Caller>,
    is_invited: bool,
    web: Arc<WebState>,
) -> Option<()> {
    let (address, shared) = (caller.address(), &web.shared);
    let socket = take_socket(upgrade).await?;
    let mirror = shared.mirror().await?;
    shared.has_had_pages.store(true, Ordering::Relaxed);
    info!(%address, "a page connected");
    let mut websocket = WebSocket::new(socket, Arc::clone(&caller));
    if let Some(ranking) = final_ranking(&mirror, shared.clock.moment()).filter(|_| is_invited) {
        _ = websocket.read(&mut [0; limits::CLIENT_FRAME_BYTES]);
        websocket.write_all(&[&wire::PREAMBLE[..], &wire::encode(&ranking)].concat()).ok()?;
        websocket.close();
        return Some(());
    }
    caller.permit.set_handed_over();
    shared.connector.hand_over(caller.peer(Transport::Web), Box::new(websocket));
    Some(())
}

/// Waits for the page's first bytes. If they came after a goodbye, they would reset the connection.
async fn take_socket(upgrade: OnUpgrade) -> Option<mio::net::TcpStream> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    // A client has to wait for the answer to its request.
    let socket = parts.read_buf.is_empty().then(|| parts.io.into_inner())?;
    timeout(limits::HANDSHAKE, socket.peek(&mut [0])).await?.ok()?;
    Some(mio::net::TcpStream::from_std(socket.into_std().ok()?))
}

/// How a standalone game has ended. Its server has stopped by then, and only the mirror knows.
fn final_ranking(mirror: &Mirror, now: Moment) -> Option<ServerMessage> {
    let state = mirror.session().quiz.state().filter(|state| state.is_final())?.clone();
    Some(ServerMessage::quiz(state, now))
}
