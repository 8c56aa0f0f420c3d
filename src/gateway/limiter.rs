//! Bounds the gateways' connections, in all and for each address, before the server sees them.

use std::collections::HashMap;
use std::net::IpAddr;

use tokio::sync::watch;

use crate::model::limits;

#[derive(Clone)]
pub struct ConnectionLimiter {
    connections: watch::Sender<HashMap<IpAddr, usize>>,
    max_per_address: usize,
}

/// Counts one connection against the limits until it is dropped.
pub struct Permit {
    pub address: IpAddr,
    limiter: ConnectionLimiter,
}

impl ConnectionLimiter {
    pub fn new(players_per_address: u32) -> Self {
        let max_per_address =
            (players_per_address as usize).saturating_mul(limits::GATEWAY_CONNECTIONS_PER_PLAYER);
        Self {
            connections: watch::Sender::default(),
            max_per_address: max_per_address.min(limits::GATEWAY_CONNECTIONS / 2),
        }
    }

    pub async fn wait_until_empty(&self) {
        self.connections.subscribe().wait_for(HashMap::is_empty).await.ok();
    }

    pub fn admit(&self, address: IpAddr) -> Option<Permit> {
        let is_admitted = self.connections.send_if_modified(|connections| {
            let has_room =
                connections.get(&address).is_none_or(|&count| count < self.max_per_address)
                    && connections.values().sum::<usize>() < limits::GATEWAY_CONNECTIONS;
            if has_room {
                *connections.entry(address).or_default() += 1;
            }
            has_room
        });
        is_admitted.then(|| Permit { address, limiter: self.clone() })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.limiter.connections.send_modify(|connections| {
            if let Some(count @ 2..) = connections.remove(&self.address) {
                connections.insert(self.address, count - 1);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_its_share_and_gets_it_back() {
        let (limiter, [one, other]) =
            (ConnectionLimiter::new(1), [1, 2].map(|last| IpAddr::from([192, 0, 2, last])));
        let mut permits = Vec::from_iter((0..99).map_while(|_| limiter.admit(one)));
        assert_eq!(permits.len(), limits::GATEWAY_CONNECTIONS_PER_PLAYER);
        assert!(limiter.admit(other).is_some());
        permits.pop();
        assert!(limiter.admit(one).is_some());
        drop(permits);
        assert!(limiter.connections.borrow().is_empty());
    }
}
