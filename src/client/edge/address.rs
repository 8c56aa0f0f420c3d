//! Where a server is, as a person writes it.

use std::fmt;
use std::io::{self, ErrorKind};
use std::net::{Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::str::FromStr;
use std::time::Duration;

use crate::model::DEFAULT_PORT;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    host: String,
    port: u16,
}

impl Address {
    pub fn is_loopback(&self) -> bool {
        self.host == "localhost"
            || self.host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
    }

    pub fn join_command(&self) -> String {
        format!("termplace join {self:#}")
    }

    /// Tries each of the host's addresses. The error says what usually causes it.
    pub fn connect(&self) -> Result<TcpStream, String> {
        let unknown = || format!("there is no machine called {}", self.host);
        let candidates =
            (self.host.as_str(), self.port).to_socket_addrs().map_err(|_| unknown())?;
        let mut outcome = Err(unknown());
        for candidate in candidates {
            outcome = outcome.or_else(|_| {
                TcpStream::connect_timeout(&candidate, CONNECT_TIMEOUT).map_err(|e| explain(&e))
            });
        }
        outcome
    }
}

fn explain(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::ConnectionRefused => "no server is running there".to_owned(),
        ErrorKind::TimedOut | ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable => {
            "no answer; check the address and the host's firewall, \
             and know that guest Wi-Fi often blocks traffic between devices"
                .to_owned()
        }
        _ => error.to_string(),
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self { host: address.ip().to_string(), port: address.port() }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !is_ipv6(text) && !text.ends_with(']') => (host, Some(port)),
            _ => (text, None),
        };
        let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
        if !is_ipv6(host) && !is_ipv4_or_name(host) {
            return Err("write an address as HOST or HOST:PORT, such as 192.168.1.20".to_owned());
        }
        let port =
            port.map_or(Some(DEFAULT_PORT), |port| port.parse().ok().filter(|&port| port != 0));
        Ok(Self { host: host.to_owned(), port: port.ok_or("a port is a number from 1 to 65535")? })
    }
}

fn is_ipv6(text: &str) -> bool {
    let (address, zone) = text.split_once('%').unwrap_or((text, ""));
    address.parse::<Ipv6Addr>().is_ok() && zone.chars().all(|c| c.is_ascii_alphanumeric())
}

/// The system would read `192.168.1` or `7522` as some address that nobody meant.
fn is_ipv4_or_name(text: &str) -> bool {
    if text.chars().all(|c| c.is_ascii_digit() || c == '.') {
        return text.parse::<std::net::Ipv4Addr>().is_ok();
    }
    text.chars().all(|c| c.is_alphanumeric() || "-._".contains(c))
}

/// The alternate form, `{:#}`, leaves out the usual port.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { host, port: DEFAULT_PORT } if f.alternate() => write!(f, "{host}"),
            Self { host, port } if host.contains(':') => write!(f, "[{host}]:{port}"),
            Self { host, port } => write!(f, "{host}:{port}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        let cases = [
            ("10.0.0.5", "10.0.0.5:7522"),
            (" art-room.local:80 ", "art-room.local:80"),
            ("::1", "[::1]:7522"),
            ("[::1]", "[::1]:7522"),
            ("[fe80::1%eth0]:9", "[fe80::1%eth0]:9"),
        ];
        for (written, full) in cases {
            assert_eq!(written.parse::<Address>().unwrap().to_string(), full);
        }
        for bad in ["", ":80", "a:", "a:0", "a:70000", "a b", "http://a", "7522", "10.0.1", "a:b:1"]
        {
            assert!(bad.parse::<Address>().is_err(), "{bad}");
        }
    }
}
