//! An SSH client with a terminal emulator. The benchmark of guests uses it too.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use russh::client::{self, Handle, Msg};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{ChannelMsg, ChannelWriteHalf};
use tokio::runtime::{Builder, Runtime};

/// All guests run on one thread in the background.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    std::thread::spawn(|| RUNTIME.block_on(std::future::pending::<()>()));
    Builder::new_current_thread().enable_all().build().unwrap()
});

pub struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

#[derive(Clone, Copy)]
pub struct GuestOptions {
    pub variables: &'static [(&'static str, &'static str)],
    pub answers_queries: bool,
}

pub struct Guest {
    _connection: Handle<Trusting>,
    keyboard: Arc<ChannelWriteHalf<Msg>>,
    emulator: Arc<Mutex<vt100::Parser>>,
    reader: tokio::task::JoinHandle<Option<u32>>,
}

impl Guest {
    /// `key` picks one of 255 keys, or with 0 none. `window` is how many bytes the server may send
    /// ahead, and a guest with none is frozen.
    pub fn connect(port: u16, name: &str, key: u8, size: (u32, u32), window: u32) -> Self {
        let options = GuestOptions { variables: &[], answers_queries: true };
        Self::with(port, name, key, size, window, options)
    }

    pub fn with(
        port: u16,
        name: &str,
        key: u8,
        (columns, rows): (u32, u32),
        window: u32,
        options: GuestOptions,
    ) -> Self {
        RUNTIME.handle().block_on(async {
            let config =
                client::Config { window_size: window, nodelay: true, ..Default::default() };
            let mut connection =
                client::connect(config.into(), ("127.0.0.1", port), Trusting).await.unwrap();
            if key == 0 {
                connection.authenticate_keyboard_interactive_start(name, None).await.unwrap();
            } else {
                let key = PrivateKey::from(Ed25519Keypair::from_seed(&[key; 32]));
                connection
                    .authenticate_publickey(name, PrivateKeyWithHashAlg::new(key.into(), None))
                    .await
                    .unwrap();
            }
            let (mut output, keyboard) = connection.channel_open_session().await.unwrap().split();
            keyboard.request_pty(true, "xterm-256color", columns, rows, 0, 0, &[]).await.unwrap();
            for &(name, value) in options.variables {
                keyboard.set_env(true, name, value).await.unwrap();
            }
            keyboard.request_shell(true).await.unwrap();
            let side = |cells: u32| (cells.clamp(24, 400) as u16).try_into().unwrap();
            let emulator = Arc::new(Mutex::new(vt100::Parser::new(side(rows), side(columns), 0)));
            let keyboard = Arc::new(keyboard);
            let (fed, answers) = (Arc::clone(&emulator), Arc::clone(&keyboard));
            let reader = tokio::spawn(async move {
                let mut exit_code = None;
                while let Some(message) = output.wait().await {
                    match message {
                        ChannelMsg::Data { data } => {
                            fed.lock().unwrap().process(&data);
                            if data.ends_with(b"\x1b[c") && options.answers_queries {
                                answers.data_bytes("\x1b[?1;2c").await.ok();
                            }
                        }
                        ChannelMsg::ExitStatus { exit_status } => exit_code = Some(exit_status),
                        ChannelMsg::Close => break,
                        _ => {}
                    }
                }
                exit_code
            });
            Self { _connection: connection, keyboard, emulator, reader }
        })
    }

    pub fn send(&self, keys: &str) {
        assert!(self.try_send(keys), "the guest's connection has closed");
    }

    /// Returns whether the connection was still open.
    pub fn try_send(&self, keys: &str) -> bool {
        RUNTIME.handle().block_on(self.keyboard.data_bytes(keys.to_owned())).is_ok()
    }

    pub fn screen(&self) -> vt100::Screen {
        self.emulator.lock().unwrap().screen().clone()
    }

    pub fn shown(&self) -> String {
        self.screen().contents()
    }

    #[track_caller]
    pub fn expect(&self, text: &str) {
        let shown = || self.shown();
        let is_there = (0..6000).any(|_| {
            shown().contains(text) || {
                std::thread::sleep(Duration::from_millis(10));
                false
            }
        });
        assert!(is_there, "no {text} in\n{}", shown());
    }

    /// Waits until the server has closed the channel.
    pub fn exit_code(&mut self) -> Option<u32> {
        RUNTIME.handle().block_on(&mut self.reader).unwrap()
    }
}
