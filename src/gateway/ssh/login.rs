//! From connecting to asking for a shell. Forwarding and all else is refused by russh's defaults.

use std::net::IpAddr;

use russh::server::{Auth, ChannelOpenHandle, Handler, Msg, Response, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, Pty};
use sha2::{Digest, Sha256};
use tokio::sync::oneshot;

use crate::client::Identity;
use crate::model::{Name, Token};
use crate::tui::ColorDepth;

const HINT: &str = "termplace is a game for a terminal: connect with ssh -t, and no command.";

/// A guest who has a terminal and is ready to play.
pub struct ShellRequest {
    pub channel: Channel<Msg>,
    pub identity: Identity,
    pub size: (u32, u32),
    pub depth: ColorDepth,
}

pub struct Login {
    address: IpAddr,
    /// There is one game for each connection.
    shell_sender: Option<oneshot::Sender<ShellRequest>>,
    identity: Option<Identity>,
    channel: Option<Channel<Msg>>,
    size: Option<(u32, u32)>,
    depth: ColorDepth,
}

type Handled<T = ()> = Result<T, russh::Error>;

impl Login {
    pub fn new(address: IpAddr, shell_sender: oneshot::Sender<ShellRequest>) -> Self {
        Self {
            address,
            shell_sender: Some(shell_sender),
            identity: None,
            channel: None,
            size: None,
            depth: ColorDepth::Indexed,
        }
    }

    /// Stored players are found by `proof`, so its form must never change.
    fn accept(&mut self, name: Name, proof: &[u8]) -> Handled<Auth> {
        self.identity = Some(Identity { name, token: Token(Sha256::digest(proof).into()) });
        Ok(Auth::Accept)
    }

    fn describe_terminal(&mut self, description: &str) {
        if self.depth != ColorDepth::True {
            self.depth = ColorDepth::of_terminal(description);
        }
    }

    fn refuse_with_hint(&mut self, id: ChannelId, session: &mut Session) -> Handled {
        const STDERR: u32 = 1;
        if self.channel.take().is_none() {
            return session.channel_failure(id);
        }
        self.shell_sender = None;
        session.channel_success(id)?;
        session.extended_data(
            id,
            STDERR,
            format!("{HINT}{}\n", if self.size.is_some() { "\r" } else { "" }),
        )?;
        session.exit_status_request(id, 2)?;
        session.close(id)
    }
}

impl Handler for Login {
    type Error = russh::Error;

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Handled<Auth> {
        let fingerprint = key.public_key.fingerprint(russh::keys::HashAlg::Sha256);
        self.accept(Name::lossy(user), format!("key {fingerprint}").as_bytes())
    }

    /// Clients come to this when they have no key that is taken. It asks them nothing.
    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Handled<Auth> {
        let name = Name::lossy(user);
        let proof = format!("address {} {}", self.address, name.key());
        self.accept(name, proof.as_bytes())
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Handled {
        if self.shell_sender.is_some() && self.channel.is_none() {
            self.channel = Some(channel);
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        id: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Handled {
        self.size = Some((columns, rows));
        self.describe_terminal(term);
        session.channel_success(id)
    }

    async fn env_request(
        &mut self,
        _: ChannelId,
        name: &str,
        value: &str,
        _: &mut Session,
    ) -> Handled {
        if name == "COLORTERM" {
            self.describe_terminal(value);
        }
        Ok(())
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Handled {
        let (Some(size), Some(identity)) = (self.size, self.identity.clone()) else {
            return self.refuse_with_hint(id, session);
        };
        let Some((channel, shell_sender)) = self.channel.take().zip(self.shell_sender.take())
        else {
            return session.channel_failure(id);
        };
        shell_sender.send(ShellRequest { channel, identity, size, depth: self.depth }).ok();
        session.channel_success(id)
    }

    async fn exec_request(&mut self, id: ChannelId, _: &[u8], session: &mut Session) -> Handled {
        self.refuse_with_hint(id, session)
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Handled {
        session.channel_failure(id)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Handled {
        session.channel_failure(id)
    }
}
