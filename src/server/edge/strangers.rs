//! Which addresses need the invitation.

use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use ipnet::IpNet;

use crate::model::Privacy;
use crate::system;

/// A laptop changes networks while it serves, so the list of them is kept only this long.
const FRESH_FOR: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Strangers {
    privacy: Privacy,
    own_networks: Mutex<Option<(Vec<IpNet>, Instant)>>,
}

impl Strangers {
    pub fn new(privacy: Privacy) -> Self {
        Self { privacy, ..Self::default() }
    }

    pub fn include(&self, address: IpAddr) -> bool {
        match self.privacy {
            Privacy::Private => true,
            Privacy::Public => false,
            Privacy::Usual => !stays_on_link(address) && !self.is_on_own_network(address),
        }
    }

    fn is_on_own_network(&self, address: IpAddr) -> bool {
        let mut known = self.own_networks.lock().unwrap_or_else(PoisonError::into_inner);
        known.take_if(|(_, read_at)| read_at.elapsed() >= FRESH_FOR);
        let (networks, _) = known.get_or_insert_with(|| (system::subnets(), Instant::now()));
        networks.iter().any(|network| network.contains(&address))
    }
}

/// Whether no router passes the address on.
fn stays_on_link(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_loopback() || address.is_link_local(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unicast_link_local(),
    }
}
