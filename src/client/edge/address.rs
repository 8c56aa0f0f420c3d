//! Where a server is, as a person writes it.

use std::fmt;
use std::io::{self, ErrorKind};
use std::iter::successors;
use std::net::{Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::str::FromStr;
use std::time::Duration;

use ureq::Error;
use ureq::tls::TlsConfig;

use crate::model::{DEFAULT_PORT, PublicUrl, limits, parameter, text};
use crate::tls;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    host: String,
    port: u16,
    /// The page that knows the game's port. `port` counts only if no web server answers there.
    page: Option<PublicUrl>,
    /// An invitation's key, or a link code. It is never shown.
    invite_key: Option<String>,
}

impl Address {
    /// As a browser shows it, which may be without the scheme.
    fn of_page(text: &str) -> Result<Self, String> {
        let url: PublicUrl =
            if text.contains("://") { text.parse() } else { format!("http://{text}").parse() }?;
        let origin: Self = url.origin().rsplit('/').next().unwrap_or_default().parse()?;
        Ok(Self { page: Some(url), ..origin })
    }

    fn of_socket(text: &str) -> Result<Self, String> {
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
            port: port.ok_or("a port is a number from 1 to 65535")?,
            page: None,
            invite_key: None,
        })
    }

    pub fn with_invite_key(self, key: Option<&str>) -> Self {
        let key = key.map(|key| text::clean(key, limits::ADMIT_CODE_COLUMNS));
        Self { invite_key: key.or(self.invite_key), ..self }
    }

    pub fn invite_key(&self) -> Option<&str> {
        self.invite_key.as_deref()
    }

    pub fn is_loopback(&self) -> bool {
        self.host == "localhost"
            || self.host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
    }

    pub fn without_page(&self) -> Self {
        Self { page: None, ..self.clone() }
    }

    pub fn join_command(&self) -> String {
        format!("termplace join {self:#}")
    }

    /// Tries each of the host's addresses. The error says what usually causes it.
    pub fn connect(&self) -> Result<TcpStream, String> {
        let unknown = || format!("there is no machine called {}", self.host);
        let told = self.page.as_ref().map_or(Ok(None), ask_port)?;
        let candidates = (self.host.as_str(), told.unwrap_or(self.port))
            .to_socket_addrs()
            .map_err(|_| unknown())?;
        let mut outcome = Err(unknown());
        for candidate in candidates {
            outcome = outcome.or_else(|_| {
                TcpStream::connect_timeout(&candidate, CONNECT_TIMEOUT).map_err(|e| explain(&e))
            });
        }
        outcome.map_err(|why| match told {
            None => why,
            Some(port) => format!(
                "the page answers, and the game's port {port} does not ({why}); play in a browser"
            ),
        })
    }
}

/// Only a number is asked for, and the game's own key shows who is behind that, so any certificate will do.
/// `None` if what is there does not speak the URL's scheme.
fn ask_port(page: &PublicUrl) -> Result<Option<u16>, String> {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(tls::provider())
        .disable_verification(true);
    let config = ureq::Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .timeout_global(Some(CONNECT_TIMEOUT));
    let agent = config.tls_config(tls.build()).build().new_agent();
    // The URL may be that of something below the page, such as `/api`.
    let paths = successors(Some(page.path()), |path| path.rsplit_once('/').map(|it| it.0));
    for path in paths {
        let answer = agent.get(format!("{}{path}/port", page.origin())).call();
        match answer.and_then(|mut it| it.body_mut().with_config().limit(16).read_to_string()) {
            Ok(text) if text.parse::<u16>().is_ok() => return Ok(text.parse().ok()),
            Err(Error::StatusCode(status @ 500..)) => {
                return Err(format!("the page answers with error {status}"));
            }
            Ok(_) | Err(Error::StatusCode(_) | Error::BodyExceedsLimit(_)) => {}
            Err(Error::Timeout(_)) => return Err(explain(&ErrorKind::TimedOut.into())),
            Err(Error::Io(error)) if error.kind() == ErrorKind::ConnectionRefused => {
                return Err(explain(&error));
            }
            Err(_) => return Ok(None),
        }
    }
    Err("that page is not termplace's, or its termplace is older than yours and its host has to update it".to_owned())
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
        Self { host: address.ip().to_string(), port: address.port(), page: None, invite_key: None }
    }
}

impl FromStr for Address {
    type Err = String;

    /// cmd.exe leaves single quotes on.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_matches('\'').split('#').next().unwrap_or_default();
        let (text, query) = text.split_once('?').unwrap_or((text, ""));
        let address = match text.strip_prefix("termplace://") {
            Some(rest) => Self::of_socket(rest.trim_end_matches('/')),
            None if text.contains('/') => Self::of_page(text),
            None => Self::of_socket(text),
        };
        Ok(address?.with_invite_key(parameter(query, "invite")))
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
        match (&self.host, self.port, &self.page) {
            (_, _, Some(url)) => write!(f, "{url}"),
            (host, DEFAULT_PORT, _) if f.alternate() => write!(f, "{host}"),
            (host, port, _) if host.contains(':') => write!(f, "[{host}]:{port}"),
            (host, port, _) => write!(f, "{host}:{port}"),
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
