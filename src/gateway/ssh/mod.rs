//! Guests who come with plain `ssh`. They get the game, and nothing else that SSH can do.

mod guest;
mod login;
mod memories;

use std::sync::Arc;
use std::time::Duration;

use login::Login;
use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::server::Config;
use russh::{MethodKind, SshId};
use tokio::net::TcpStream;
use tokio::time::sleep;
use tracing::{Instrument, debug, info_span};

use super::limiter::Permit;
use super::runtime::Gateways;
use super::state::GatewayState;
use super::timer::timeout;
use crate::error::Result;
use crate::model::{Token, limits};
use crate::server::{Listener, Transport};

const VERSION: &str = "SSH-2.0-termplace";
/// Time for the goodbye to be sent before the connection is cut.
const LINGER: Duration = Duration::from_secs(2);

impl Gateways {
    /// The host key follows from `seed`.
    pub fn open_ssh(&self, listener: Listener, seed: Token) -> Result<()> {
        let config = Arc::new(Config {
            server_id: SshId::Standard(VERSION.into()),
            keys: vec![PrivateKey::from(Ed25519Keypair::from_seed(&seed.0))],
            methods: [MethodKind::PublicKey, MethodKind::KeyboardInteractive, MethodKind::Password]
                [..]
                .into(),
            auth_rejection_time: Duration::ZERO,
            // An agent may hold many keys of kinds that are not taken.
            max_auth_attempts: 64,
            window_size: 16 << 10,
            maximum_packet_size: 16 << 10,
            channel_buffer_size: 32,
            event_buffer_size: 4,
            keepalive_interval: Some(limits::SSH_SILENCE / 10),
            keepalive_max: 9,
            // Unlike the count of keep-alives, this would run on while the server is stopped.
            inactivity_timeout: None,
            ..Config::default()
        });
        let (shared, memories) = (Arc::clone(&self.shared), Arc::default());
        self.listen(
            listener,
            Transport::Ssh,
            encode_refusal,
            Box::new(|_| false),
            move |socket, permit| {
                let span = info_span!("ssh", address = %permit.address());
                serve(
                    socket,
                    permit,
                    Arc::clone(&config),
                    Arc::clone(&shared),
                    Arc::clone(&memories),
                )
                .instrument(span)
            },
        )
    }
}

async fn serve(
    socket: TcpStream,
    permit: Permit,
    config: Arc<Config>,
    shared: Arc<GatewayState>,
    memories: Arc<memories::Memories>,
) {
    let (login, shell) = Login::new();
    let protocol = async {
        let started = russh::server::start_stream(config, socket, login);
        let (_, running) = timeout(limits::HANDSHAKE, started).await?.ok()?;
        running.await.ok()
    };
    let visit = async {
        if let Some((channel, request)) = timeout(limits::SSH_LOGIN, shell.wait()).await.flatten() {
            guest::run(channel, request, permit.address(), &shared, &memories).await;
        }
        sleep(LINGER).await;
    };
    tokio::select! {
        ended = protocol => debug!(cleanly = ended.is_some(), "the client closed the connection"),
        () = visit => debug!("closing the connection"),
    }
}

/// The version line and a disconnect message (RFC 4253, 6 and 11.1), whose text a client shows.
fn encode_refusal(why: &str) -> Vec<u8> {
    const DISCONNECT: u8 = 1;
    const TOO_MANY_CONNECTIONS: u32 = 12;
    let with_length = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let (code, language) = (TOO_MANY_CONNECTIONS.to_be_bytes(), with_length(b""));
    let payload = [&[DISCONNECT][..], &code, &with_length(why.as_bytes()), &language].concat();
    // With its five bytes of lengths and at least four of padding, a packet is a multiple of eight.
    let padding = (payload.len() + 9).next_multiple_of(8) - payload.len() - 5;
    let packet = [vec![padding as u8], payload, vec![0; padding]].concat();
    [VERSION.as_bytes(), b"\r\n", &with_length(&packet)].concat()
}
