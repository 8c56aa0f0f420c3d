//! Where a server is, as a person writes it.

use std::fmt;
use std::io::{self, ErrorKind};
use std::net::{Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::str::FromStr;
use std::time::Duration;

use ureq::tls::TlsConfig;

use crate::model::{DEFAULT_PORT, PublicUrl};
use crate::tls;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    host: String,
    port: Port,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Port {
    Known(u16),
    /// The server's page says which it is.
    OfPage(PublicUrl),
}

impl Address {
    /// As a browser shows it, which may be without the scheme, and with a view after it.
    fn of_page(text: &str) -> Result<Self, String> {
        let text = text.split(['?', '#']).next().unwrap_or_default();
        let url: PublicUrl =
            if text.contains("://") { text.parse() } else { format!("http://{text}").parse() }?;
        let Self { host, .. } = url.origin().rsplit('/').next().unwrap_or_default().parse()?;
        Ok(Self { host, port: Port::OfPage(url) })
    }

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
        let port = match &self.port {
            Port::Known(port) => *port,
            Port::OfPage(url) => ask_port(url)?,
        };
        let candidates = (self.host.as_str(), port).to_socket_addrs().map_err(|_| unknown())?;
        let mut outcome = Err(unknown());
        for candidate in candidates {
            outcome = outcome.or_else(|_| {
                TcpStream::connect_timeout(&candidate, CONNECT_TIMEOUT).map_err(|e| explain(&e))
            });
        }
        outcome.map_err(|why| match self.port {
            Port::Known(_) => why,
            Port::OfPage(_) => format!(
                "the page answers, and the game's port {port} does not ({why}); play in a browser"
            ),
        })
    }
}

/// Only a number is asked for, and the game's own key shows who is behind that, so any certificate will do.
fn ask_port(page: &PublicUrl) -> Result<u16, String> {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(tls::provider())
        .disable_verification(true);
    let config = ureq::Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .timeout_global(Some(CONNECT_TIMEOUT));
    let answer =
        config.tls_config(tls.build()).build().new_agent().get(page.base() + "/port").call();
    let text = answer.and_then(|mut it| it.body_mut().with_config().limit(16).read_to_string());
    match text.map(|text| text.parse()) {
        Ok(Ok(port)) => Ok(port),
        Err(ureq::Error::Io(error)) if error.kind() != ErrorKind::UnexpectedEof => Err(explain(&error)),
        Err(ureq::Error::Timeout(_)) => Err(explain(&ErrorKind::TimedOut.into())),
        Err(ureq::Error::StatusCode(status @ 500..)) => Err(format!("the page answers with error {status}")),
        _ => Err("that is not the page of a termplace of this version; give the address as the host's screen has it".to_owned()),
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
        Self { host: address.ip().to_string(), port: Port::Known(address.port()) }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.contains('/') {
            return Self::of_page(text);
        }
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !is_ipv6(text) && !text.ends_with(']') => (host, Some(port)),
            _ => (text, None),
        };
        let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
        if !is_ipv6(host) && !is_ipv4_or_name(host) {
            return Err("write an address as HOST or HOST:PORT, such as 192.168.1.20, or give the page's URL".to_owned());
        }
        let port =
            port.map_or(Some(DEFAULT_PORT), |port| port.parse().ok().filter(|&port| port != 0));
        Ok(Self {
            host: host.to_owned(),
            port: Port::Known(port.ok_or("a port is a number from 1 to 65535")?),
        })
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
        match (&self.host, &self.port) {
            (_, Port::OfPage(url)) => write!(f, "{url}"),
            (host, Port::Known(DEFAULT_PORT)) if f.alternate() => write!(f, "{host}"),
            (host, Port::Known(port)) if host.contains(':') => write!(f, "[{host}]:{port}"),
            (host, Port::Known(port)) => write!(f, "{host}:{port}"),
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
            ("http://10.0.0.5:7523/?watch#3,4", "http://10.0.0.5:7523"),
            ("[::1]:7523/", "http://[::1]:7523"),
            ("HTTPS://Example.org/place", "https://example.org/place/"),
        ];
        for (written, full) in cases {
            assert_eq!(written.parse::<Address>().unwrap().to_string(), full);
        }
        for bad in [
            "", ":80", "a:", "a:0", "a:70000", "a b", "ftp://a", "http://", "7522", "10.0.1",
            "a:b:1",
        ] {
            assert!(bad.parse::<Address>().is_err(), "{bad}");
        }
    }
}
