//! What the example in the documentation runs against.

use std::net::Ipv4Addr;
use std::time::Duration;

use crate::error::{Context, Result};
use crate::formats::palette;
use crate::server::{Listener, ServerConfig, ServerHandle};
use crate::store::{CanvasOptions, Store};
use crate::system::{self, Clock};

/// A server on a free loopback port, with no cooldown, that stops when this is dropped.
pub struct ExampleServer {
    pub address: String,
    _host: ServerHandle,
    _data_folder: tempfile::TempDir,
}

/// Also moves this process's data folder to a temporary one, so the example leaves nothing behind.
pub fn example_server() -> Result<ExampleServer> {
    let data_folder = tempfile::tempdir().or_failed("cannot make a folder")?;
    system::override_data_folder(data_folder.path());
    let listener = Listener::bind(Some(Ipv4Addr::LOCALHOST.into()), 0)?;
    let (address, clock) = (listener.address().to_string(), Clock::start());
    let setup =
        CanvasOptions { cooldown: Some(Duration::ZERO), ..CanvasOptions::new(palette::default()) };
    let stored = Store::temporary(&setup, &crate::tls::generate_key()?, clock.now())?;
    let (host, _) = ServerHandle::start(
        listener,
        stored,
        clock,
        ServerConfig { players_per_address: 1, invitation: None, key: None, game: None },
    )?;
    Ok(ExampleServer { address, _host: host, _data_folder: data_folder })
}
