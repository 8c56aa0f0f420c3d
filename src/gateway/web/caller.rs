//! What a route knows of the HTTP connection that its request came on.

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::watch;

use crate::gateway::limiter::Permit;
use crate::gateway::timer::timeout;
use crate::model::{LeakyBucket, Moment, limits};
use crate::server::{Peer, Transport};

pub struct Caller {
    pub permit: Permit,
    /// The other end of the socket, which may be a proxy.
    pub socket_address: IpAddr,
    /// Whether that is on this machine.
    pub is_socket_local: bool,
    /// Whether nobody else could read the latest request.
    is_secure: AtomicBool,
    requests: Mutex<LeakyBucket>,
    time_allowed: watch::Sender<Duration>,
}

impl Caller {
    pub fn new(permit: Permit, is_socket_local: bool) -> Self {
        Self {
            socket_address: permit.address(),
            is_socket_local,
            permit,
            is_secure: false.into(),
            requests: Mutex::default(),
            time_allowed: watch::Sender::new(limits::HANDSHAKE),
        }
    }

    /// The guest's own address, which limits and bans count against.
    pub fn address(&self) -> IpAddr {
        self.permit.address()
    }

    pub fn peer(&self, transport: Transport) -> Peer {
        let is_secure = self.is_secure.load(Ordering::Relaxed);
        Peer { is_secure, ..Peer::new(self.address(), transport) }
    }

    pub fn set_secure(&self, is_secure: bool) {
        self.is_secure.store(is_secure, Ordering::Relaxed);
    }

    /// Counts a request, unless the connection has made too many. Returns whether it did.
    pub fn try_spend(&self, now: Moment) -> bool {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner).try_add(
            limits::IDLE_MESSAGE,
            limits::IDLE_MESSAGE_BURST,
            now,
        )
    }

    /// Lets the connection last this long from now, in place of what was allowed before.
    pub fn allow(&self, time: Duration) {
        self.time_allowed.send_replace(time);
    }

    pub async fn timed_out(&self) {
        let mut allowed = self.time_allowed.subscribe();
        loop {
            let time = *allowed.borrow_and_update();
            if timeout(time, allowed.changed()).await.is_none() {
                return;
            }
        }
    }
}
