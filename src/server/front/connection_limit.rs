//! The limits at which a connection is turned away, each with the advice that applies to it.

use std::fmt;
use std::net::IpAddr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectionLimit {
    /// What an address may have for its players, which the host can raise.
    Players { address: IpAddr, most: usize },
    /// The part of all connections that one address may have, however many players it may.
    Share { address: IpAddr, most: usize },
    /// All that the process has descriptors for.
    OpenFiles { most: usize },
    /// All that the gateways take.
    Gateways { most: usize },
}

impl ConnectionLimit {
    /// The lower of an address's two limits.
    pub fn of_address(address: IpAddr, for_players: usize, share: usize) -> Self {
        if for_players < share {
            Self::Players { address, most: for_players }
        } else {
            Self::Share { address, most: share }
        }
    }

    /// Fails if `count` connections leave no room for another.
    pub fn check(self, count: usize) -> Result<(), Self> {
        let (Self::Players { most, .. }
        | Self::Share { most, .. }
        | Self::OpenFiles { most }
        | Self::Gateways { most }) = self;
        if count < most { Ok(()) } else { Err(self) }
    }
}

impl fmt::Display for ConnectionLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Players { address, most } => write!(
                f,
                "{address} has its limit of {most} connections; \
                 the host can raise it with `termplace admin players-per-address N`"
            ),
            Self::Share { address, most } => write!(
                f,
                "{address} has {most} connections, the most that this server gives one address; \
                 close some, or try again later"
            ),
            Self::OpenFiles { most } => write!(
                f,
                "the server is full, at the {most} connections that its limit on open files \
                 allows; try again later, or the host can restart it with a higher `ulimit -n`"
            ),
            Self::Gateways { most } => write!(
                f,
                "the server is full, at its limit of {most} HTTP and ssh connections; \
                 try again later, or play with `termplace join`"
            ),
        }
    }
}
