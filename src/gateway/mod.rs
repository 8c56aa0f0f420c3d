//! Ways in for people who have nothing installed. They run on one thread of their own.
//!
//! Each guest is a connection through the server's [`GuestConnector`], under the guest's real address, and so
//! under every rule. No guest follows the feed: one [`Mirror`] does that for all of them.

mod connection;
mod limiter;
mod mirror;
#[cfg(feature = "ssh")]
pub mod ssh;
#[cfg(feature = "web")]
pub mod web;

use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use limiter::ConnectionLimiter;
use mirror::Mirror;
use tokio::sync::oneshot;

use crate::error::{Context, Result};
use crate::model::Moment;
use crate::server::GuestConnector;
use crate::system::Clock;

/// How long guests get to be told that the server has stopped.
const FAREWELL: Duration = Duration::from_secs(1);

/// What all guests share.
pub struct GatewayState {
    connector: GuestConnector,
    clock: Clock,
    limiter: ConnectionLimiter,
    mirror: OnceLock<Arc<Mirror>>,
}

impl GatewayState {
    /// It starts with the first guest, so a server that has none keeps no second canvas.
    async fn mirror(self: &Arc<Self>) -> Option<Arc<Mirror>> {
        let mirror = Arc::clone(self.mirror.get_or_init(|| Mirror::start(Arc::clone(self))));
        mirror.is_loaded().await.then_some(mirror)
    }

    async fn sleep_until(&self, deadline: Option<Moment>) {
        match self.clock.until(deadline) {
            Some(Duration::ZERO) => tokio::task::yield_now().await,
            Some(wait) => tokio::time::sleep(wait).await,
            None => std::future::pending().await,
        }
    }
}

/// The running gateways. Drop them after the server has stopped, so that guests hear why.
pub struct Gateways {
    runtime: tokio::runtime::Handle,
    shared: Arc<GatewayState>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Gateways {
    /// With no way in open yet.
    pub fn start(
        connector: GuestConnector,
        clock: Clock,
        players_per_address: u32,
    ) -> Result<Self> {
        let doing = "cannot start the gateways";
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().or_failed(doing)?;
        let shared = Arc::new(GatewayState {
            connector,
            clock,
            limiter: ConnectionLimiter::new(players_per_address),
            mirror: OnceLock::new(),
        });
        let (handle, state, (stop, stopped)) =
            (runtime.handle().clone(), Arc::clone(&shared), oneshot::channel());
        let run = move || {
            runtime.block_on(async {
                stopped.await.ok();
                tokio::time::timeout(FAREWELL, state.limiter.emptied()).await.ok();
            });
            runtime.shutdown_background();
        };
        let thread =
            thread::Builder::new().name("gateways".to_owned()).spawn(run).or_failed(doing)?;
        Ok(Self { runtime: handle, shared, running: Some((stop, thread)) })
    }
}

impl Drop for Gateways {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
