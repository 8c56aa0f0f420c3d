//! Looking for servers on the local network.

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use tracing::debug;

use super::address::Address;
use crate::model::{Size, limits, text};
use crate::system;
use crate::wire::discovery::{self, Reply};

/// Wi-Fi loses broadcasts, so the probe goes out several times.
const ROUNDS: u32 = 3;
const ROUND: Duration = Duration::from_millis(200);
const MAX_SERVERS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub address: Address,
    pub title: String,
    pub size: Size,
    pub players: u32,
}

/// Asks on every interface, each by its own broadcast address: 255.255.255.255 leaves by only one.
pub fn search_everywhere() -> io::Result<Vec<Found>> {
    let broadcasts = system::networks().into_iter().map(|network| network.broadcast);
    let targets = broadcasts.chain([Ipv4Addr::LOCALHOST]).map(|ip| (ip, discovery::PORT).into());
    search(Ipv4Addr::UNSPECIFIED, &targets.collect::<Vec<_>>())
}

/// The servers that answer, busiest first.
pub fn search(from: Ipv4Addr, targets: &[SocketAddr]) -> io::Result<Vec<Found>> {
    let socket = UdpSocket::bind((from, 0))?;
    socket.set_broadcast(true)?;
    socket.set_read_timeout(Some(ROUND / 8))?;
    let (mut by_run, mut packet) = (BTreeMap::new(), [0; discovery::PROBE_BYTES]);
    for _ in 0..ROUNDS {
        // An interface that is down refuses; the others may not.
        for target in targets {
            if let Err(error) = socket.send_to(&discovery::probe(), target) {
                debug!(%target, %error, "cannot send a probe");
            }
        }
        let start = Instant::now();
        while start.elapsed() < ROUND && by_run.len() < MAX_SERVERS {
            if let Ok((length, sender)) = socket.recv_from(&mut packet)
                && let Some(reply) = Reply::decode(&packet[..length])
            {
                by_run.entry(reply.run.0).or_insert(Found {
                    address: SocketAddr::new(sender.ip(), reply.port).into(),
                    title: text::clean(&reply.title, limits::TITLE_COLUMNS),
                    size: reply.size,
                    players: reply.players,
                });
            }
        }
    }
    let mut found: Vec<Found> = by_run.into_values().collect();
    found.sort_by_key(|it| {
        (std::cmp::Reverse(it.players), it.title.clone(), it.address.to_string())
    });
    Ok(found)
}
