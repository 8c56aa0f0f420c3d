//! The gateways' thread.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{oneshot, watch};

use super::accept::{Acceptor, EncodeRefusal, IsProxy};
use super::limiter::Permit;
use super::state::GatewayState;
use crate::error::{Context, Result};
use crate::server::{GuestConnector, Listener, Transport};
use crate::system::Clock;

/// How long guests get to be told that the server has stopped.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// The running gateways. Drop them after the server has stopped, so that guests hear why.
pub struct Gateways {
    runtime: tokio::runtime::Handle,
    pub(super) shared: Arc<GatewayState>,
    /// Becomes true when the ports are to be closed.
    is_closed: watch::Sender<bool>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Gateways {
    /// Starts the thread. Nothing listens until a gateway is opened.
    pub fn start(connector: GuestConnector, clock: Clock) -> Result<Self> {
        let doing = "cannot start the gateways";
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().or_failed(doing)?;
        let shared = Arc::new(GatewayState::new(connector, clock));
        let (handle, state, (stop, stopped)) =
            (runtime.handle().clone(), Arc::clone(&shared), oneshot::channel());
        let run = move || {
            runtime.block_on(async {
                stopped.await.ok();
                tokio::time::timeout(SHUTDOWN_GRACE, state.limiter.wait_until_empty()).await.ok();
            });
            runtime.shutdown_background();
        };
        let thread =
            thread::Builder::new().name("gateways".to_owned()).spawn(run).or_failed(doing)?;
        Ok(Self {
            runtime: handle,
            shared,
            is_closed: watch::Sender::new(false),
            running: Some((stop, thread)),
        })
    }

    /// Frees the ports for the next server. The guests who are here stay.
    pub fn close_ports(&self) {
        self.is_closed.send_replace(true);
    }

    /// Whether a browser has been a guest at any time.
    pub fn has_had_pages(&self) -> bool {
        self.shared.has_had_pages.load(Ordering::Relaxed)
    }

    /// Spawns `serve` for each connection within the limits. Any other is told why not, and closed.
    pub(super) fn listen<F: Future<Output: Send> + Send + 'static>(
        &self,
        listener: Listener,
        transport: Transport,
        encode_refusal: EncodeRefusal,
        is_proxy: IsProxy,
        serve: impl Fn(TcpStream, Permit) -> F + Send + 'static,
    ) -> Result<()> {
        let _inside_runtime = self.runtime.enter();
        let listener =
            TcpListener::from_std(listener.into_std()).or_failed("cannot start a gateway")?;
        let acceptor = Acceptor::new(Arc::clone(&self.shared), transport, encode_refusal, is_proxy);
        let mut is_closed = self.is_closed.subscribe();
        self.runtime.spawn(async move {
            loop {
                tokio::select! {
                    (socket, permit) = acceptor.next(&listener) => tokio::spawn(serve(socket, permit)),
                    _ = is_closed.changed() => break,
                };
            }
        });
        Ok(())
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
