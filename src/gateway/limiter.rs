//! Bounds the gateways' connections, in all and for each address, before the server sees them.
//!
//! At a limit, the HTTP connection that has been idle for longest is closed in favour of the new one.
//! A browser opens another when it needs one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{Notify, watch};

use crate::model::{AddressGroup, Moment, limits};
use crate::server::ConnectionLimit;

#[derive(Clone)]
pub struct ConnectionLimiter {
    connections: watch::Sender<Connections>,
    /// How many may be open in all, with those that the server's loop has been handed.
    descriptors: usize,
    /// What one address may have at most, so that some room is always left for others.
    share: usize,
}

#[derive(Default)]
struct Connections {
    count: usize,
    /// Those of them that are the loop's, and so take none of the gateways' memory.
    handed_over: HashSet<u64>,
    per_address: HashMap<AddressGroup, usize>,
    /// By permit.
    idle: BTreeMap<u64, Idle>,
    last_permit: u64,
}

struct Idle {
    from: Moment,
    address: AddressGroup,
    evicted: Arc<Notify>,
}

/// Counts one connection against the limits until it is dropped.
pub struct Permit {
    address: Mutex<IpAddr>,
    number: u64,
    evicted: Arc<Notify>,
    connections: watch::Sender<Connections>,
}

impl ConnectionLimiter {
    /// Leaves a quarter of the process's `descriptors` to the game's own port.
    pub fn new(descriptors: usize) -> Self {
        let descriptors = descriptors - descriptors / 4;
        let most = limits::GATEWAY_CONNECTIONS.min(descriptors);
        Self { connections: watch::Sender::default(), descriptors, share: most - most / 4 }
    }

    pub async fn wait_until_empty(&self) {
        self.connections.subscribe().wait_for(|it| it.count == 0).await.ok();
    }

    pub fn is_full(&self) -> bool {
        self.check_total().is_err()
    }

    /// Whether it is full for the moment only, of connections that have just opened.
    pub fn will_have_room_soon(&self, now: Moment) -> bool {
        let is_full = self.is_full();
        let idle = &self.connections.borrow().idle;
        is_full && !idle.is_empty() && idle.values().all(|idle| idle.from > now)
    }

    pub fn admit(
        &self,
        address: IpAddr,
        players_per_address: u32,
        now: Moment,
    ) -> Result<Permit, ConnectionLimit> {
        match (self.check_address(address, players_per_address), self.check_total()) {
            (Err(limit), _) if !self.evict(Some(address), now) => return Err(limit),
            (Ok(()), Err(limit)) if !self.evict(None, now) => return Err(limit),
            _ => {}
        }
        self.connections.send_modify(|connections| {
            connections.count += 1;
            connections.last_permit += 1;
            *connections.per_address.entry(address.into()).or_default() += 1;
        });
        let number = self.connections.borrow().last_permit;
        Ok(Permit {
            address: address.into(),
            number,
            evicted: Arc::default(),
            connections: self.connections.clone(),
        })
    }

    /// Counts a proxy's connection against the guest whose request it carries now.
    pub fn transfer(
        &self,
        permit: &Permit,
        address: IpAddr,
        players_per_address: u32,
        now: Moment,
    ) -> Result<(), ConnectionLimit> {
        let mut counted = permit.address.lock().unwrap_or_else(PoisonError::into_inner);
        if *counted == address {
            return Ok(());
        }
        if let Err(limit) = self.check_address(address, players_per_address)
            && !self.evict(Some(address), now)
        {
            return Err(limit);
        }
        self.connections.send_modify(|connections| {
            connections.release(std::mem::replace(&mut counted, address));
            *connections.per_address.entry(address.into()).or_default() += 1;
        });
        Ok(())
    }

    fn check_total(&self) -> Result<(), ConnectionLimit> {
        let Connections { count, handed_over, .. } = &*self.connections.borrow();
        ConnectionLimit::OpenFiles { most: self.descriptors }.check(*count)?;
        ConnectionLimit::Gateways { most: limits::GATEWAY_CONNECTIONS }
            .check(count - handed_over.len())
    }

    fn check_address(&self, address: IpAddr, players: u32) -> Result<(), ConnectionLimit> {
        let for_players = (players as usize).saturating_mul(limits::GATEWAY_CONNECTIONS_PER_PLAYER);
        let count =
            self.connections.borrow().per_address.get(&address.into()).copied().unwrap_or(0);
        ConnectionLimit::of_address(address, for_players, self.share).check(count)
    }

    /// Closes the longest idle connection of one address, or of any. Returns whether there was one.
    pub fn evict(&self, address: Option<IpAddr>, now: Moment) -> bool {
        self.connections.send_if_modified(|Connections { idle, .. }| {
            let candidates = idle.iter().filter(|(_, idle)| {
                idle.from <= now && address.is_none_or(|address| idle.address == address.into())
            });
            let oldest = candidates.min_by_key(|(_, idle)| idle.from).map(|(&number, _)| number);
            let Some(oldest) = oldest.and_then(|number| idle.remove(&number)) else { return false };
            oldest.evicted.notify_one();
            true
        })
    }
}

impl Connections {
    fn release(&mut self, address: IpAddr) {
        if let Some(count @ 2..) = self.per_address.remove(&address.into()) {
            self.per_address.insert(address.into(), count - 1);
        }
    }
}

impl Permit {
    /// The address that it counts against.
    pub fn address(&self) -> IpAddr {
        *self.address.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets the connection be evicted from a moment on.
    pub fn set_idle(&self, from: Moment) {
        let idle =
            Idle { from, address: self.address().into(), evicted: Arc::clone(&self.evicted) };
        self.connections.send_modify(|connections| _ = connections.idle.insert(self.number, idle));
    }

    pub fn set_busy(&self) {
        self.connections.send_modify(|connections| _ = connections.idle.remove(&self.number));
    }

    pub fn set_handed_over(&self) {
        self.connections.send_modify(|connections| _ = connections.handed_over.insert(self.number));
    }

    /// Returns when the connection has to close, because another has been given its place.
    pub async fn evicted(&self) {
        self.evicted.notified().await;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.connections.send_modify(|connections| {
            connections.count -= 1;
            connections.handed_over.remove(&self.number);
            connections.idle.remove(&self.number);
            connections.release(self.address());
        });
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Waker};

    use super::*;
    use crate::model::Now;

    fn at(ms: u64) -> Moment {
        Now::at_ms(ms).moment
    }

    fn host(last: u8) -> IpAddr {
        [192, 0, 2, last].into()
    }

    /// Admits connections from one address until it meets a limit.
    fn fill(limiter: &ConnectionLimiter, last: u8, players: u32) -> (Vec<Permit>, ConnectionLimit) {
        let admit = || limiter.admit(host(last), players, at(0));
        (std::iter::from_fn(|| admit().ok()).collect(), admit().err().unwrap())
    }

    fn is_evicted(permit: &Permit) -> bool {
        std::pin::pin!(permit.evicted()).poll(&mut Context::from_waker(Waker::noop())).is_ready()
    }

    #[test]
    fn each_limit_is_named_and_room_comes_back() {
        let (limiter, address) = (ConnectionLimiter::new(1 << 20), host(1));
        let filled = [fill(&limiter, 1, 1), fill(&limiter, 1, 9999), fill(&limiter, 2, 9999)];
        assert_eq!(
            filled.map(|(permits, limit)| (permits.len(), limit)),
            [
                (8, ConnectionLimit::Players { address, most: 8 }),
                (6136, ConnectionLimit::Share { address, most: 6144 }),
                (2048, ConnectionLimit::Gateways { most: 8192 }),
            ]
        );
        assert!(limiter.connections.borrow().per_address.is_empty());
        assert_eq!(fill(&limiter, 1, 1).0.len(), 8);
    }

    #[test]
    fn pages_are_limited_by_descriptors_alone() {
        let limiter = ConnectionLimiter::new(20_000);
        let filled = [1, 2, 3].map(|last| {
            let (permits, limit) = fill(&limiter, last, 9999);
            permits.iter().for_each(Permit::set_handed_over);
            (permits, limit)
        });
        assert_eq!(filled.each_ref().map(|(permits, _)| permits.len()), [6144, 6144, 2712]);
        assert_eq!(filled[2].1, ConnectionLimit::OpenFiles { most: 15_000 });
        drop(filled);
        assert!(limiter.connections.borrow().handed_over.is_empty());
    }

    #[test]
    fn a_proxys_connections_count_against_its_guests() {
        let limiter = ConnectionLimiter::new(1 << 20);
        let permits = [0; 9].map(|_| limiter.admit(host(1), u32::MAX, at(0)).unwrap());
        let moved = permits.each_ref().map(|it| limiter.transfer(it, host(2), 1, at(0)).is_ok());
        assert_eq!(moved.iter().position(|is_moved| !is_moved), Some(8));
        assert!(limiter.transfer(&permits[8], host(3), 1, at(0)).is_ok());
        drop(permits);
        assert!(limiter.connections.borrow().per_address.is_empty());
    }

    #[test]
    fn the_longest_idle_connection_gives_way() {
        let limiter = ConnectionLimiter::new(16);
        let ((ours, _), (theirs, limit)) = (fill(&limiter, 1, 1), fill(&limiter, 2, 1));
        assert_eq!(limit, ConnectionLimit::OpenFiles { most: 12 });
        assert!(!limiter.will_have_room_soon(at(0)));
        for (permit, ms) in [(&ours[0], 30), (&ours[1], 20), (&ours[2], 5), (&theirs[0], 10)] {
            permit.set_idle(at(ms));
        }
        ours[2].set_busy();
        assert!(limiter.will_have_room_soon(at(9)) && limiter.admit(host(3), 1, at(9)).is_err());
        let evictions = || [&ours[0], &ours[1], &ours[2], &theirs[0]].map(is_evicted);
        // An address at its own limit makes room among its own connections only.
        assert!(limiter.admit(host(1), 1, at(99)).is_ok());
        assert_eq!(evictions(), [false, true, false, false]);
        assert!(limiter.admit(host(3), 1, at(99)).is_ok());
        assert_eq!(evictions(), [false, false, false, true]);
    }
}
