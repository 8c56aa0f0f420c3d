//! Who is at the other end of a connection.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};

use crate::model::{DeviceKind, Token, TokenHash};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peer {
    pub address: IpAddr,
    pub transport: Transport,
    /// Whether nobody else can read or imitate its secret, as they can with plain HTTP and ssh with no key.
    pub is_secure: bool,
    /// Whether it is told nothing until it has shown the invitation, or a player's token.
    pub is_stranger: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    /// A socket from the host's own machine.
    Local,
    Remote,
    /// A gateway's guest, who is never local, wherever they are.
    Ssh,
    Web,
    Api,
    /// The gateways' own connection, which follows the feed for ssh guests and the API.
    Mirror,
}

impl Peer {
    pub const MIRROR: Self = Self::new(IpAddr::V4(Ipv4Addr::LOCALHOST), Transport::Mirror);

    pub const fn new(address: IpAddr, transport: Transport) -> Self {
        Self { address, transport, is_secure: true, is_stranger: false }
    }

    pub fn on_socket(address: IpAddr, is_local: bool) -> Self {
        Self::new(address, if is_local { Transport::Local } else { Transport::Remote })
    }

    pub fn device_kind(self) -> DeviceKind {
        match self.transport {
            Transport::Local | Transport::Remote => DeviceKind::Terminal,
            Transport::Ssh if self.is_secure => DeviceKind::SshKey,
            Transport::Ssh => DeviceKind::SshVisit,
            Transport::Web => DeviceKind::Browser,
            Transport::Api | Transport::Mirror => DeviceKind::Bot,
        }
    }

    /// An ssh guest's token is no secret, so it is hashed in a way that no other client can reach.
    pub fn hash(self, token: Token) -> TokenHash {
        if self.transport == Transport::Ssh { token.vouched_hash() } else { token.hash() }
    }

    pub fn is_local(self) -> bool {
        self.transport == Transport::Local
    }

    /// Whether it is shown the mirror's canvas.
    pub fn sees_mirror(self) -> bool {
        self.transport == Transport::Ssh
    }

    /// The address that limits and bans are counted against.
    pub fn remote_address(self) -> Option<IpAddr> {
        matches!(
            self.transport,
            Transport::Remote | Transport::Ssh | Transport::Web | Transport::Api
        )
        .then_some(self.address)
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.transport {
            Transport::Local | Transport::Remote => write!(f, "{}", self.address),
            Transport::Ssh => write!(f, "{} by ssh", self.address),
            Transport::Web => write!(f, "{} by browser", self.address),
            Transport::Api => write!(f, "{} by the API", self.address),
            Transport::Mirror => write!(f, "the gateways"),
        }
    }
}
