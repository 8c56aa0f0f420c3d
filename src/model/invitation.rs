//! The ways to join a server.

use std::net::IpAddr;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{limits, text};

/// The port that a server listens on unless it is told another.
pub const DEFAULT_PORT: u16 = 7522;

/// Where a server can be reached from other machines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    /// An IP address without brackets, or a machine's name.
    #[serde(deserialize_with = "read_host")]
    pub host: String,
    pub game_port: u16,
    #[serde(deserialize_with = "read_url")]
    pub web_url: Option<String>,
    pub ssh_port: Option<u16>,
}

/// People type it into a shell, so it has to be a plain address.
fn read_host<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let host = Some(String::deserialize(from)?).filter(|host| is_plain(host, "-._:%"));
    host.ok_or_else(|| de::Error::custom("a host is no plain address"))
}

/// People open it, so one that is no plain web address is left out.
fn read_url<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.filter(|url| {
        (url.starts_with("http://") || url.starts_with("https://")) && is_plain(url, "-._:%/[]?=~")
    }))
}

fn is_plain(text: &str, punctuation: &str) -> bool {
    (1..=limits::MESSAGE_COLUMNS).contains(&text.len()) && text::is_plain(text, punctuation)
}

impl Invitation {
    /// The server's address as `termplace join` takes it.
    pub fn address(&self) -> String {
        match (&self.host, self.game_port) {
            (host, DEFAULT_PORT) => host.clone(),
            (host, port) if host.contains(':') => format!("[{host}]:{port}"),
            (host, port) => format!("{host}:{port}"),
        }
    }

    /// Whether only the server's own machine can join.
    pub fn is_loopback(&self) -> bool {
        self.has_loopback_host() && self.page().is_none_or(|url| url.contains(&self.host))
    }

    fn has_loopback_host(&self) -> bool {
        self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    pub fn join_command(&self) -> String {
        format!("termplace join {}", self.address())
    }

    /// The web page's address, if there is a page.
    pub fn page(&self) -> Option<&str> {
        self.web_url.as_deref()
    }

    /// The page's address that makes a browser the player of a link code.
    pub fn page_for_code(&self, code: &str) -> Option<String> {
        self.web_url.as_ref().map(|url| format!("{}/?link={code}", url.trim_end_matches('/')))
    }

    /// A line for each way to use a link code.
    pub fn lines_for_code(&self, code: &str) -> Vec<String> {
        let command = format!("termplace link {code} --server {}", self.address());
        self.reachable([Some(command), self.page_for_code(code), self.ssh_command(code)])
    }

    fn ssh_command(&self, user: &str) -> Option<String> {
        self.ssh_port.map(|port| format!("ssh -p {port} {user}@{}", self.host))
    }

    /// A line for each way to join: the `termplace join` command, the page and the `ssh` command.
    pub fn lines(&self) -> Vec<String> {
        let page = self.page().map(str::to_owned);
        self.reachable([Some(self.join_command()), page, self.ssh_command("NAME")])
    }

    /// A server that others reach only through a proxy has only the page.
    fn reachable(&self, [command, page, ssh]: [Option<String>; 3]) -> Vec<String> {
        if self.has_loopback_host() && !self.is_loopback() {
            return Vec::from_iter(page);
        }
        [command, page, ssh].into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_are_what_a_guest_types() {
        let plain = |host: &str, game_port| Invitation {
            host: host.to_owned(),
            game_port,
            web_url: None,
            ssh_port: None,
        };
        assert_eq!(plain("fd00::7", 7522).lines(), ["termplace join fd00::7"]);
        assert_eq!(plain("fd00::7", 80).lines(), ["termplace join [fd00::7]:80"]);
        let web_url = Some("https://example.org".to_owned());
        assert_eq!(
            Invitation { web_url, ..plain("127.0.0.1", 80) }.lines(),
            ["https://example.org"]
        );
        let web_url = Some("http://192.0.2.7:81".to_owned());
        assert_eq!(
            Invitation { web_url, ssh_port: Some(22), ..plain("192.0.2.7", 80) }.lines(),
            ["termplace join 192.0.2.7:80", "http://192.0.2.7:81", "ssh -p 22 NAME@192.0.2.7"]
        );
    }
}
