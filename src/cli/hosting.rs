//! What `serve` and a bare `termplace` share: starting a server, and saying how to reach it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use clap::Args;

use super::progress::Interrupt;
use super::{output, values};
use crate::client::{Address, PORT, host_key};
use crate::error::{Context, Error, Result};
use crate::model::{Board, CanvasId, Programme};
use crate::server::{Admission, Host, Listener, LogLine};
use crate::store::{Setup, Store};
use crate::system::{self, Clock};

/// How often the main thread looks for a signal, which is all that every platform allows it.
const SIGNAL_CHECK: Duration = Duration::from_millis(100);
/// An output that nobody reads delays the exit by no more than this.
const LAST_LINES: Duration = Duration::from_secs(1);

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
    /// No canvas, but one quiz with this many seats.
    Game(Programme, u8),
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

impl Hosted {
    /// Runs until the server stops or is interrupted. `print` gets the log, on a thread of its own.
    pub fn run(
        self,
        interrupt: &Interrupt,
        print: impl FnOnce(Receiver<LogLine>) + Send + 'static,
    ) -> Result<()> {
        let Self { mut host, log, .. } = self;
        let (printing, printed) = mpsc::channel::<()>();
        thread::spawn(move || {
            print(log);
            drop(printing);
        });
        while host.is_running() && !interrupt.has_come() {
            thread::sleep(SIGNAL_CHECK);
        }
        let stopped = host.stop();
        printed.recv_timeout(LAST_LINES).ok();
        stopped
    }

    /// Who can join, and how.
    pub fn invitation(&self) -> String {
        let who = if self.address.ip().is_loopback() {
            "Only this machine can join"
        } else {
            "Players join"
        };
        format!("{who}, with:\n\n    {}", join_commands(self.address).join("\n    "))
    }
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
    let mut game = None;
    let file = match keeping {
        Keeping::Memory => None,
        Keeping::Game(programme, seats) => {
            game = Some((programme, seats));
            None
        }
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
    let warn =
        |error: &Error| output::note(format_args!("termplace: {error}; `admin` will not work"));
    let key =
        game.is_none().then(host_key::load_or_create).and_then(|key| key.inspect_err(warn).ok());
    let admission =
        Admission { players_per_address, invitations: join_commands(address), key, game };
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
