//! Bounds the gateways' connections, in all and for each address, before the server sees them.

use std::collections::HashMap;
use std::net::IpAddr;

use tokio::sync::watch;

use crate::model::limits;

#[derive(Clone)]
pub struct ConnectionLimiter {
    inside: watch::Sender<HashMap<IpAddr, usize>>,
    share: usize,
}

/// A connection's place, which it holds until this is dropped.
pub struct Permit {
    pub address: IpAddr,
    limiter: ConnectionLimiter,
}

impl ConnectionLimiter {
    pub fn new(players_per_address: u32) -> Self {
        let share =
            (players_per_address as usize).saturating_mul(limits::GATEWAY_CONNECTIONS_PER_PLAYER);
        Self { inside: watch::Sender::default(), share: share.min(limits::GATEWAY_CONNECTIONS / 2) }
    }

    pub async fn emptied(&self) {
        self.inside.subscribe().wait_for(HashMap::is_empty).await.ok();
    }

    pub fn admit(&self, address: IpAddr) -> Option<Permit> {
        let is_admitted = self.inside.send_if_modified(|inside| {
            let has_room = inside.get(&address).is_none_or(|&count| count < self.share)
                && inside.values().sum::<usize>() < limits::GATEWAY_CONNECTIONS;
            has_room.then(|| *inside.entry(address).or_default() += 1).is_some()
        });
        is_admitted.then(|| Permit { address, limiter: self.clone() })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.limiter.inside.send_modify(|inside| {
            if let Some(count @ 2..) = inside.remove(&self.address) {
                inside.insert(self.address, count - 1);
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
        assert!(limiter.inside.borrow().is_empty());
    }
}
