//! What `serve` and a bare `termplace` share: starting a server, and saying how to reach it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use clap::Args;

use super::{output, values};
use crate::client::{Address, PORT, host_key};
use crate::error::{Context, Result};
use crate::model::{Board, CanvasId};
use crate::server::{Admission, Host, Listener, LogLine};
use crate::store::{Setup, Store};
use crate::system::{self, Clock};

/// Where to listen.
#[derive(Args)]
pub struct Socket {
    /// Listen on this address only [default: every interface]
    #[arg(long, value_name = "ADDR", value_parser = values::bind_address)]
    pub bind: Option<IpAddr>,
    /// The port to listen on; 0 picks a free one [default: 7522]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
}

impl Socket {
    pub fn address(&self) -> SocketAddr {
        (self.bind.unwrap_or(Ipv4Addr::UNSPECIFIED.into()), self.port.unwrap_or(PORT)).into()
    }

    pub fn listen(&self) -> Result<Listener> {
        Listener::bind(self.bind, self.address().port())
    }
}

/// Where the canvas is kept.
pub enum Keeping {
    Memory,
    DataFolder,
    File(PathBuf),
}

pub struct Hosted {
    pub host: Host,
    pub log: Receiver<LogLine>,
    pub address: SocketAddr,
    pub board: Board,
    pub placements: u64,
    pub file: Option<PathBuf>,
}

pub fn default_file() -> Result<PathBuf> {
    Ok(system::data_folder()?.join("canvas.termplace"))
}

/// The port comes first, so that a server that cannot listen leaves no new file behind.
pub fn start(
    listener: Listener,
    keeping: Keeping,
    setup: &Setup,
    players_per_address: u32,
) -> Result<Hosted> {
    let file = match keeping {
        Keeping::Memory => None,
        Keeping::File(path) => Some(path),
        Keeping::DataFolder => {
            let folder = system::data_folder()?;
            system::create_private_folder(&folder)
                .or_failed(format!("cannot make {}", folder.display()))?;
            Some(default_file()?)
        }
    };
    let (clock, id) = (Clock::start(), CanvasId(system::random()?));
    let (store, saved) = match &file {
        Some(path) => Store::open(path, setup, id, clock.now())?,
        None => Store::temporary(setup, id, clock.now())?,
    };
    let (address, board, placements) = (listener.address(), saved.board.clone(), saved.position);
    let key = host_key::load_or_create()
        .inspect_err(|error| {
            output::note(format_args!("termplace: {error}; `admin` will not work"))
        })
        .ok();
    let admission = Admission { players_per_address, invitations: join_commands(address), key };
    let (host, log) = Host::start(listener, (store, saved), clock, admission)?;
    Ok(Hosted { host, log, address, board, placements, file })
}

/// How this machine reaches a server that listens at `address`.
pub fn from_this_machine(address: SocketAddr) -> SocketAddr {
    let ip = if address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { address.ip() };
    (ip, address.port()).into()
}

/// The commands that join a server listening at `address`, the likeliest first.
pub fn join_commands(address: SocketAddr) -> Vec<String> {
    let mut reachable = if address.ip().is_unspecified() { lan_addresses() } else { Vec::new() };
    reachable.retain(|ip| ip.is_ipv4() || address.ip() == Ipv6Addr::UNSPECIFIED);
    if reachable.is_empty() {
        reachable.push(from_this_machine(address).ip());
    }
    let command = |ip| Address::from(SocketAddr::new(ip, address.port())).join_command();
    reachable.into_iter().map(command).collect()
}

/// IPv6 addresses are too long to read out, so they count only where there is nothing else.
fn lan_addresses() -> Vec<IpAddr> {
    const VIRTUAL: [&str; 8] =
        ["docker", "br-", "virbr", "veth", "vEthernet", "vmnet", "tun", "utun"];
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|it| !it.is_loopback() && (it.ip().is_ipv4() || !it.is_link_local()));
    if interfaces.iter().any(|it| it.ip().is_ipv4()) {
        interfaces.retain(|it| it.ip().is_ipv4());
    }
    interfaces.sort_by_key(|it| {
        (VIRTUAL.iter().any(|name| it.name.starts_with(name)), it.is_link_local())
    });
    interfaces.iter().map(if_addrs::Interface::ip).collect()
}
