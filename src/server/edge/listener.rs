//! The listening socket.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::thread;
use std::time::{Duration, Instant};

use mio::net::{TcpListener, TcpStream};
use socket2::{Domain, Socket, Type};

use crate::error::{Error, Result};
use crate::server::front::Peer;
use crate::server::log::LogLine;
use crate::system;

/// Room for everyone to come back at once. The system may cap it.
const ACCEPT_QUEUE: i32 = 8192;
/// A server that has just been told to stop frees its port within this time.
const PORT_WAIT: Duration = Duration::from_millis(1500);
const PORT_RETRY: Duration = Duration::from_millis(20);

pub struct Listener {
    pub(super) socket: TcpListener,
    address: SocketAddr,
}

impl Listener {
    /// Out of descriptors, the connection stays queued, and trying again at once would spin.
    pub const ACCEPT_PAUSE: Duration = Duration::from_millis(200);

    /// With no `address`, listens on every interface, over IPv6 too where there is any.
    pub fn bind(address: Option<IpAddr>, port: u16) -> Result<Self> {
        let start = Instant::now();
        let bound = loop {
            match Self::try_bind(address, port) {
                Err(error)
                    if error.kind() == io::ErrorKind::AddrInUse && start.elapsed() < PORT_WAIT =>
                {
                    thread::sleep(PORT_RETRY)
                }
                bound => break bound,
            }
        };
        bound.map_err(|error| match (error.kind(), address) {
            (io::ErrorKind::AddrInUse, _) => Error::failed(format!(
                "port {port} is in use; if that is termplace, play with \
                 `termplace join 127.0.0.1:{port}`, or else host with another --port"
            )),
            (io::ErrorKind::AddrNotAvailable, Some(address)) => Error::bad_input(format!(
                "{address} is not an address of this machine; leave out --bind to use them all"
            )),
            _ => {
                Error::failed(format!("cannot listen on port {port}: {error}; try another --port"))
            }
        })
    }

    pub fn try_bind(address: Option<IpAddr>, port: u16) -> io::Result<Self> {
        match address {
            Some(address) => listen((address, port).into()),
            None => {
                listen((Ipv6Addr::UNSPECIFIED, port).into()).or_else(|error| match error.kind() {
                    io::ErrorKind::AddrInUse => Err(error),
                    _ => listen((Ipv4Addr::UNSPECIFIED, port).into()),
                })
            }
        }
    }

    /// What to tell the host when accepting fails.
    pub fn describe_failure(error: &io::Error) -> LogLine {
        LogLine::CannotAccept(if system::is_out_of_descriptors(error) {
            "the server has reached its limit on open files; \
             restart it with a higher `ulimit -n`, or LimitNOFILE under systemd"
                .to_owned()
        } else {
            error.to_string()
        })
    }

    /// For a gateway, which has a loop of its own. The socket does not block.
    pub fn into_std(self) -> std::net::TcpListener {
        self.socket.into()
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub(super) fn accept(&self) -> io::Result<(TcpStream, Peer)> {
        let (stream, remote) = self.socket.accept()?;
        // These fail only for a peer that has gone already, which the first read finds out.
        stream.set_nodelay(true).ok();
        let is_local =
            stream.local_addr().is_ok_and(|local| system::is_same_machine(local, remote));
        Ok((stream, Peer::on_socket(remote.ip().to_canonical(), is_local)))
    }
}

fn listen(address: SocketAddr) -> io::Result<Listener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // On Unix this allows a restart at once. On Windows it would allow two servers on one port.
    #[cfg(unix)]
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(ACCEPT_QUEUE)?;
    let socket = TcpListener::from_std(socket.into());
    Ok(Listener { address: socket.local_addr()?, socket })
}
