//! Guests who come with plain `ssh`. They get the game, and nothing else that SSH can do.

mod guest;
mod login;

use std::sync::Arc;
use std::time::Duration;

use login::Login;
use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::server::Config;
use russh::{MethodKind, SshId};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tracing::{Instrument, debug, info_span};

use super::limiter::Permit;
use super::runtime::Gateways;
use super::state::GatewayState;
use crate::error::Result;
use crate::model::{Token, limits};
use crate::server::Listener;

/// Clients show a line that comes ahead of the version only when they are verbose.
const REFUSAL: &str = "Too many connections; the host can raise --players-per-address\r\n";
/// Time for the goodbye to be sent before the connection is cut.
const LINGER: Duration = Duration::from_secs(2);

impl Gateways {
    /// The host key follows from `seed`.
    pub fn open_ssh(&self, listener: Listener, seed: Token) -> Result<()> {
        let config = Arc::new(Config {
            server_id: SshId::Standard("SSH-2.0-termplace".into()),
            keys: vec![PrivateKey::from(Ed25519Keypair::from_seed(&seed.0))],
            methods: [MethodKind::PublicKey, MethodKind::KeyboardInteractive][..].into(),
            auth_rejection_time: Duration::ZERO,
            // An agent may hold many keys of kinds that are not taken.
            max_auth_attempts: 64,
            window_size: 16 << 10,
            maximum_packet_size: 16 << 10,
            channel_buffer_size: 32,
            event_buffer_size: 4,
            keepalive_interval: Some(limits::SSH_SILENCE / 10),
            keepalive_max: 9,
            ..Config::default()
        });
        let shared = Arc::clone(&self.shared);
        self.listen(listener, REFUSAL, move |socket, permit| {
            let span = info_span!("ssh", address = %permit.address);
            serve(socket, permit, Arc::clone(&config), Arc::clone(&shared)).instrument(span)
        })
    }
}

async fn serve(socket: TcpStream, permit: Permit, config: Arc<Config>, shared: Arc<GatewayState>) {
    let (shell_sender, request) = oneshot::channel();
    let protocol = async {
        let started =
            russh::server::start_stream(config, socket, Login::new(permit.address, shell_sender));
        let (_, running) = timeout(limits::HANDSHAKE, started).await.ok()?.ok()?;
        running.await.ok()
    };
    let visit = async {
        if let Ok(Ok(request)) = timeout(limits::SSH_LOGIN, request).await {
            guest::run(request, permit.address, &shared).await;
        }
        sleep(LINGER).await;
    };
    tokio::select! {
        ended = protocol => debug!(cleanly = ended.is_some(), "the client closed the connection"),
        () = visit => debug!("closing the connection"),
    }
}
