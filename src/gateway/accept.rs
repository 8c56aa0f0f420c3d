//! Accepting a gateway's connections, and turning away those that there is no room for.

use std::io::ErrorKind;
use std::net::{IpAddr, Shutdown};
use std::sync::Arc;
use std::time::Duration;

use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tracing::{debug, warn};

use super::limiter::Permit;
use super::state::GatewayState;
use crate::server::{ConnectionLimit, Listener, LogLine, Peer, Transport};

const ROOM_POLL_INTERVAL: Duration = Duration::from_millis(10);
/// Closing over unread input resets a connection, which can destroy the refusal. So this many
/// refused connections at a time are read, for this long.
const LINGERING_REFUSALS: usize = 16;
const REFUSAL_LINGER: Duration = Duration::from_secs(1);

/// Puts the reason for a refusal into the bytes of a gateway's protocol.
pub type EncodeRefusal = fn(&str) -> Vec<u8>;

/// Whether an address carries many guests, and so has no limit of players of its own.
pub type IsProxy = Box<dyn Fn(IpAddr) -> bool + Send + Sync>;

pub struct Acceptor {
    shared: Arc<GatewayState>,
    transport: Transport,
    encode_refusal: EncodeRefusal,
    is_proxy: IsProxy,
    lingering: Arc<Semaphore>,
}

impl Acceptor {
    pub fn new(
        shared: Arc<GatewayState>,
        transport: Transport,
        encode_refusal: EncodeRefusal,
        is_proxy: IsProxy,
    ) -> Self {
        Self {
            shared,
            transport,
            encode_refusal,
            is_proxy,
            lingering: Semaphore::new(LINGERING_REFUSALS).into(),
        }
    }

    /// The next connection that is within the limits.
    pub async fn next(&self, listener: &TcpListener) -> (TcpStream, Permit) {
        let GatewayState { connector, clock, limiter, .. } = &*self.shared;
        loop {
            if limiter.is_full() {
                // A connection that was evicted gets to close before another is opened.
                tokio::task::yield_now().await;
            }
            let (socket, address) = self.accept(listener).await;
            while limiter.will_have_room_soon(clock.moment()) {
                sleep(ROOM_POLL_INTERVAL).await;
            }
            let is_proxy = (self.is_proxy)(address);
            let players = if is_proxy { u32::MAX } else { connector.players_per_address() };
            match limiter.admit(address, players, clock.moment()) {
                Ok(permit) => return (socket, permit),
                Err(limit) => self.refuse(socket, address, limit),
            }
        }
    }

    async fn accept(&self, listener: &TcpListener) -> (TcpStream, IpAddr) {
        loop {
            match listener.accept().await {
                Ok((socket, remote)) => {
                    debug!(%remote, "accepted a connection");
                    socket.set_nodelay(true).ok();
                    return (socket, remote.ip().to_canonical());
                }
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(_) if self.shared.limiter.evict(None, self.shared.clock.moment()) => {
                    tokio::task::yield_now().await;
                }
                Err(error) => {
                    warn!(%error, "cannot accept a connection");
                    self.shared.connector.log(Listener::describe_failure(&error));
                    sleep(Listener::ACCEPT_PAUSE).await;
                }
            }
        }
    }

    fn refuse(&self, socket: TcpStream, address: IpAddr, limit: ConnectionLimit) {
        warn!(%address, ?limit, "refused a connection over the limit");
        let (peer, why) = (Peer::new(address, self.transport), limit.to_string());
        SockRef::from(&socket).send(&(self.encode_refusal)(&why)).ok();
        self.shared.connector.log(LogLine::TurnedAway { peer, why });
        if let Ok(place) = Arc::clone(&self.lingering).try_acquire_owned() {
            tokio::spawn(async move {
                timeout(REFUSAL_LINGER, discard_input(socket)).await.ok();
                drop(place);
            });
        }
    }
}

/// Says that nothing more will be sent, and reads until the peer closes too.
async fn discard_input(socket: TcpStream) {
    SockRef::from(&socket).shutdown(Shutdown::Write).ok();
    while socket.readable().await.is_ok() {
        match socket.try_read(&mut [0; 1024]).map_err(|error| error.kind()) {
            Ok(1..) | Err(ErrorKind::WouldBlock) => tokio::task::yield_now().await,
            Ok(0) | Err(_) => return,
        }
    }
}
