//! From connecting to asking for a shell. Forwarding and all else is refused by russh's defaults.

use russh::server::{Auth, ChannelOpenHandle, Handler, Msg, Response, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, Pty};
use sha2::{Digest, Sha256};
use tokio::sync::oneshot;

use crate::model::Token;
use crate::tui::{DisplayHints, DisplayOptions, RemoteTerminal, WindowSize};

const HINT: &str = "termplace is a game for a terminal: connect with ssh -t, and no command.";

/// A guest who has a terminal and is ready to play.
pub struct ShellRequest {
    pub user: String,
    /// The token of the guest's key, if they have one.
    pub key: Option<Token>,
    pub size: WindowSize,
    pub display: DisplayOptions,
}

/// Where a login's channel and then its request for a shell arrive.
pub struct PendingShell {
    channel: oneshot::Receiver<Channel<Msg>>,
    request: oneshot::Receiver<ShellRequest>,
}

impl PendingShell {
    /// `None` if the login ends without a shell.
    pub async fn wait(mut self) -> Option<(Channel<Msg>, ShellRequest)> {
        let mut channel = self.channel.await.ok()?;
        // russh also queues each request on the channel, and stops when that queue is full.
        loop {
            tokio::select! {
                biased;
                request = &mut self.request => return Some((channel, request.ok()?)),
                message = channel.wait() => drop(message?),
            }
        }
    }
}

pub struct Login {
    /// There is one channel, and one game, for each connection.
    channel_sender: Option<oneshot::Sender<Channel<Msg>>>,
    shell_sender: Option<oneshot::Sender<ShellRequest>>,
    /// The name that the guest has given, and the token of their key if they have one.
    user: Option<(String, Option<Token>)>,
    size: Option<WindowSize>,
    hints: DisplayHints,
}

type Handled<T = ()> = Result<T, russh::Error>;

impl Login {
    pub fn new() -> (Self, PendingShell) {
        let (channel_sender, channel) = oneshot::channel();
        let (shell_sender, request) = oneshot::channel();
        let login = Self {
            channel_sender: Some(channel_sender),
            shell_sender: Some(shell_sender),
            user: None,
            size: None,
            hints: DisplayHints::default(),
        };
        (login, PendingShell { channel, request })
    }

    fn accept(&mut self, user: &str, key: Option<Token>) -> Handled<Auth> {
        self.user = Some((user.to_owned(), key));
        Ok(Auth::Accept)
    }

    fn refuse_with_hint(&mut self, id: ChannelId, session: &mut Session) -> Handled {
        const STDERR: u32 = 1;
        if self.shell_sender.take().is_none() {
            return session.channel_failure(id);
        }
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
        // Stored devices are found by this text, so its form must never change.
        self.accept(user, Some(Token(Sha256::digest(format!("key {fingerprint}")).into())))
    }

    /// Clients come to this when they have no key that is taken. It asks them nothing.
    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Handled<Auth> {
        self.accept(user, None)
    }

    /// For clients that know no other way. Any password will do.
    async fn auth_password(&mut self, user: &str, _: &str) -> Handled<Auth> {
        self.accept(user, None)
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Handled {
        if let Some(sender) = self.channel_sender.take()
            && sender.send(channel).is_ok()
        {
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
        width: u32,
        height: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Handled {
        self.size = Some(RemoteTerminal::window((columns, rows), (width, height)));
        self.hints.add("TERM", term);
        session.channel_success(id)
    }

    async fn window_change_request(
        &mut self,
        id: ChannelId,
        columns: u32,
        rows: u32,
        width: u32,
        height: u32,
        session: &mut Session,
    ) -> Handled {
        self.size = self.size.and(Some(RemoteTerminal::window((columns, rows), (width, height))));
        session.channel_success(id)
    }

    async fn env_request(
        &mut self,
        id: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Handled {
        self.hints.add(name, value);
        session.channel_success(id)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Handled {
        let (Some(size), Some((user, key))) = (self.size, self.user.clone()) else {
            return self.refuse_with_hint(id, session);
        };
        let Some(shell_sender) = self.shell_sender.take() else {
            return session.channel_failure(id);
        };
        shell_sender.send(ShellRequest { user, key, size, display: self.hints.options() }).ok();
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
