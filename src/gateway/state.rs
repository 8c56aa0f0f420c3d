//! What all guests share.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::limiter::ConnectionLimiter;
use super::mirror::Mirror;
use crate::server::GuestConnector;
use crate::system::{self, Clock};

pub struct GatewayState {
    pub connector: GuestConnector,
    pub clock: Clock,
    pub limiter: ConnectionLimiter,
    pub has_had_pages: AtomicBool,
    mirror: OnceLock<Arc<Mirror>>,
}

impl GatewayState {
    pub fn new(connector: GuestConnector, clock: Clock) -> Self {
        let limiter = ConnectionLimiter::new(system::connection_limit());
        Self { connector, clock, limiter, has_had_pages: false.into(), mirror: OnceLock::new() }
    }

    /// `None` if the mirror gets no canvas in time. It starts with the first guest, so that a server
    /// without guests keeps no second canvas.
    pub async fn mirror(&self) -> Option<Arc<Mirror>> {
        let start = || Mirror::start(self.connector.clone(), self.clock);
        let mirror = Arc::clone(self.mirror.get_or_init(start));
        mirror.wait_until_loaded().await.then_some(mirror)
    }

    /// The mirror, once it has every pixel that anybody has been told is placed.
    pub async fn current_mirror(&self) -> Option<Arc<Mirror>> {
        let mirror = self.mirror().await?;
        mirror.wait_until_at(self.connector.position()).await;
        Some(mirror)
    }
}
