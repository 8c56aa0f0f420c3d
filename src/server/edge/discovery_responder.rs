//! Answers the probes of clients that look for a server. It sends nothing unasked.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};
use socket2::{Domain, Socket, Type};

use crate::system;
use crate::wire::discovery::{self, Reply};

/// Probes that one iteration of the loop answers on each socket.
const BUDGET: usize = 8;

#[derive(Default)]
pub struct DiscoveryResponder {
    /// The first also sends the replies.
    sockets: Vec<UdpSocket>,
    game_port: u16,
    /// Until a read says that the sockets are empty.
    pub readable: bool,
}

impl DiscoveryResponder {
    /// Listens where the game does. Without the port, or without IPv4, the server is just not found.
    pub fn open(game: SocketAddr, port: u16) -> Self {
        let addresses = match game.ip() {
            any if any.is_unspecified() => vec![Ipv4Addr::UNSPECIFIED],
            // A socket on one address hears no broadcast, so another listens for its network's.
            IpAddr::V4(own) => {
                let network = system::networks().into_iter().find(|network| network.own == own);
                [own].into_iter().chain(network.map(|network| network.broadcast)).collect()
            }
            IpAddr::V6(_) => Vec::new(),
        };
        let sockets = addresses.into_iter().map_while(|address| bind(address, port).ok()).collect();
        Self { sockets, game_port: game.port(), readable: false }
    }

    pub fn register(&mut self, registry: &Registry, token: Token) -> io::Result<()> {
        self.sockets.iter_mut().try_for_each(|it| registry.register(it, token, Interest::READABLE))
    }

    /// `describe` is given the asker and the game's port, and may leave a probe unanswered.
    pub fn answer(&mut self, describe: impl Fn(IpAddr, u16) -> Option<Reply>) {
        if !std::mem::take(&mut self.readable) {
            return;
        }
        let mut packet = [0; 2 * discovery::PROBE_BYTES];
        for socket in &self.sockets {
            self.readable |= (0..BUDGET).all(|_| match socket.recv_from(&mut packet) {
                Ok((length, asker)) if discovery::is_probe(&packet[..length]) => {
                    if let Some(reply) = describe(asker.ip(), self.game_port) {
                        self.sockets[0].send_to(&reply.encode(), asker).ok();
                    }
                    true
                }
                other => !other.is_err_and(|error| error.kind() == ErrorKind::WouldBlock),
            });
        }
    }
}

/// Shared, so that every server on this machine hears a broadcast.
fn bind(address: Ipv4Addr, port: u16) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::IPV4, Type::DGRAM, None)?;
    socket.set_reuse_address(true)?;
    #[cfg(target_vendor = "apple")]
    socket.set_reuse_port(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&SocketAddr::from((address, port)).into())?;
    Ok(UdpSocket::from_std(socket.into()))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;
    use crate::client::search;

    #[test]
    fn a_search_on_loopback_lists_a_server_once_with_its_title_cleaned() {
        let mut discovery = DiscoveryResponder::open("127.0.0.1:9000".parse().unwrap(), 0);
        let (address, done) = (discovery.sockets[0].local_addr().unwrap(), AtomicBool::new(false));
        let reply = |port| Reply {
            run: crate::model::RunId(1),
            port,
            size: "9x8".parse().unwrap(),
            players: 3,
            title: "\x1bArt".into(),
        };
        let found = std::thread::scope(|scope| {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    discovery.readable = true;
                    discovery.answer(|_, port| Some(reply(port)));
                    std::thread::yield_now();
                }
            });
            let found = (0..20)
                .map(|_| search(Ipv4Addr::LOCALHOST, &[address]).unwrap())
                .find(|it| !it.is_empty());
            done.store(true, Ordering::Relaxed);
            found.unwrap()
        });
        let [found] = &found[..] else { panic!("{found:?}") };
        assert_eq!(
            (&*found.address.to_string(), &*found.title, found.players),
            ("127.0.0.1:9000", "Art", 3)
        );
    }
}
