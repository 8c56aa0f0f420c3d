//! The clock, entropy and data folder of the real machine, for the modules that may do I/O.

mod files;
mod network_share;
mod private;
#[cfg(windows)]
mod windows_acl;
#[cfg(windows)]
mod windows_console;

use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant, SystemTime};

use etcetera::BaseStrategy;
pub use files::{rename_to_free_name, sync_file, sync_folder_of};
use ipnet::IpNet;
pub use network_share::is_on_network_share;
pub use private::{create_private_folder, create_secret};
#[cfg(windows)]
pub use windows_console::on_stop_request;

use crate::error::{Context, Result};
use crate::model::{Moment, Now, Token, WallTime, limits};

/// Counts [`Moment`]s from its own start.
#[derive(Clone, Copy)]
pub struct Clock {
    start: Instant,
}

impl Clock {
    pub fn start() -> Self {
        Self { start: Instant::now() }
    }

    pub fn moment(&self) -> Moment {
        Moment::START + self.start.elapsed()
    }

    pub fn now(&self) -> Now {
        Now { moment: self.moment(), wall: wall_time() }
    }

    /// How long to sleep so as to wake at `deadline`.
    pub fn until(&self, deadline: Option<Moment>) -> Option<Duration> {
        deadline.map(|deadline| deadline.since(self.moment()))
    }
}

pub fn wall_time() -> WallTime {
    let since_1970 = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    WallTime::from_unix_ms(0) + since_1970
}

pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).or_failed("the system gives no random numbers")?;
    Ok(bytes)
}

pub fn random_u64() -> Result<u64> {
    random().map(u64::from_le_bytes)
}

pub fn random_token() -> Result<Token> {
    random().map(Token)
}

static DATA_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Like setting `TERMPLACE_HOME`, which a running program cannot do safely.
pub fn override_data_folder(folder: &Path) {
    DATA_FOLDER.get_or_init(|| folder.to_owned());
}

/// Where identities and the default canvas are kept. It may not exist yet.
pub fn data_folder() -> Result<PathBuf> {
    let from_environment = || std::env::var_os("TERMPLACE_HOME").filter(|home| !home.is_empty());
    if let Some(home) = DATA_FOLDER.get().cloned().or_else(|| from_environment().map(Into::into)) {
        return Ok(home);
    }
    let platform = etcetera::base_strategy::choose_native_strategy()
        .or_failed("set TERMPLACE_HOME to a folder for termplace's data")?;
    Ok(platform.data_dir().join("termplace"))
}

/// Whether stdout is a terminal that obeys escape sequences. A Windows console is told to.
pub fn enable_escapes() -> bool {
    #[cfg(windows)]
    if !crossterm::ansi_support::supports_ansi() {
        return false;
    }
    io::stdout().is_terminal()
}

/// Whether SIGHUP is ignored, as under `nohup`. Setting a handler for it would undo that.
#[cfg(unix)]
pub fn ignores_hang_up() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

/// On Linux, any other thread that wakes takes this one's core at once from now on. A mere low priority lets it wait.
pub fn use_only_idle_time() {
    // SAFETY: all zeros is a valid `sched_param`, and 0 stands for this thread.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_IDLE, &std::mem::zeroed());
    }
}

/// How many connections the process has descriptors for, once it has raised its limit on open files
/// as far as the system allows.
pub fn connection_limit() -> usize {
    const ENOUGH: u64 = 1 << 20;
    let descriptors = rlimit::increase_nofile_limit(ENOUGH).unwrap_or(256).min(ENOUGH) as usize;
    descriptors.saturating_sub(limits::RESERVED_DESCRIPTORS).max(2)
}

/// Whether an error says that the process has reached its limit on open files.
pub fn is_out_of_descriptors(error: &io::Error) -> bool {
    #[cfg(unix)]
    let code = rustix::io::Errno::MFILE.raw_os_error();
    // This is WSAEMFILE.
    #[cfg(not(unix))]
    let code = 10024;
    error.raw_os_error() == Some(code)
}

/// Whether both ends of a connection are on this machine.
pub fn is_same_machine(local: SocketAddr, remote: SocketAddr) -> bool {
    remote.ip().to_canonical().is_loopback() || local.ip() == remote.ip()
}

/// One of this machine's IPv4 addresses, and the address that reaches all of its network.
pub struct Network {
    pub own: Ipv4Addr,
    pub broadcast: Ipv4Addr,
}

pub fn networks() -> Vec<Network> {
    let network = |interface: if_addrs::Interface| match interface.addr {
        if_addrs::IfAddr::V4(v4) => Some(Network { own: v4.ip, broadcast: v4.ip | !v4.netmask }),
        if_addrs::IfAddr::V6(_) => None,
    };
    if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter_map(network).collect()
}

/// The networks that this machine has an address in. DHCPv6 hands an address out as a /128, which counts
/// as its /64.
pub fn subnets() -> Vec<IpNet> {
    let subnet = |interface: if_addrs::Interface| match interface.addr {
        if_addrs::IfAddr::V4(v4) => IpNet::new(v4.ip.into(), v4.prefixlen).ok(),
        if_addrs::IfAddr::V6(v6) => IpNet::new(v6.ip.into(), v6.prefixlen.min(64)).ok(),
    };
    // Some tunnels claim the whole internet as their network.
    let is_local = |subnet: &IpNet| subnet.prefix_len() >= 8;
    if_addrs::get_if_addrs()
        .unwrap_or_default()
        .into_iter()
        .filter_map(subnet)
        .filter(is_local)
        .collect()
}
