//! Who is at the other end of a connection.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peer {
    pub address: IpAddr,
    pub way: Way,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// A socket from the host's own machine.
    Local,
    Remote,
    /// A gateway's guest, who is never local, wherever they are.
    Ssh,
    Web,
    /// The gateways' own connection, which follows the feed for all of their guests.
    Mirror,
}

impl Peer {
    pub const MIRROR: Self = Self { address: IpAddr::V4(Ipv4Addr::LOCALHOST), way: Way::Mirror };

    pub fn on_socket(address: IpAddr, is_local: bool) -> Self {
        Self { address, way: if is_local { Way::Local } else { Way::Remote } }
    }

    pub fn is_local(self) -> bool {
        self.way == Way::Local
    }

    /// The address that limits and bans are counted against.
    pub fn remote_address(self) -> Option<IpAddr> {
        matches!(self.way, Way::Remote | Way::Ssh | Way::Web).then_some(self.address)
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.way {
            Way::Local | Way::Remote => write!(f, "{}", self.address),
            Way::Ssh => write!(f, "{} by ssh", self.address),
            Way::Web => write!(f, "{} by browser", self.address),
            Way::Mirror => write!(f, "the gateways"),
        }
    }
}
