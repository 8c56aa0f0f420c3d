//! The ways to join a server.

use std::fmt;
use std::net::IpAddr;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{limits, text};

/// The port that a server listens on unless it is told another.
pub const DEFAULT_PORT: u16 = 7522;

/// Who needs the invitation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Privacy {
    /// Whoever is not on the server's machine or one of its networks.
    #[default]
    Usual,
    /// Everybody.
    Private,
    /// Nobody.
    Public,
}

/// The secret in an invitation. It belongs to the canvas, so a link works until the host replaces it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InviteKey(pub [u8; 6]);

impl InviteKey {
    pub fn parse(text: &str) -> Option<Self> {
        hex::FromHex::from_hex(text).ok().map(Self)
    }
}

impl fmt::Display for InviteKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for InviteKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("InviteKey(secret)")
    }
}

/// The value of a parameter in the query of a URL, if it needs no escapes.
pub fn parameter<'a>(query: &'a str, name: &str) -> Option<&'a str> {
    query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}

/// Where a server can be reached from other machines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    /// An IP address without brackets, or a machine's name.
    #[serde(deserialize_with = "read_host")]
    pub host: String,
    pub game_port: u16,
    #[serde(deserialize_with = "read_url")]
    pub web_url: Option<String>,
    pub ssh_port: Option<u16>,
    pub privacy: Privacy,
    pub key: InviteKey,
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
        if self.game_port == DEFAULT_PORT { self.host.clone() } else { self.host_and_port() }
    }

    fn host_and_port(&self) -> String {
        let Self { host, game_port: port, .. } = self;
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    }

    /// Whether only the server's own machine can join.
    pub fn is_loopback(&self) -> bool {
        self.has_loopback_host() && self.web_url.as_ref().is_none_or(|url| url.contains(&self.host))
    }

    fn has_loopback_host(&self) -> bool {
        self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    /// The URL that lets anybody in: the page's, or with no page one that only termplace takes.
    pub fn link(&self) -> String {
        let base =
            self.web_url.clone().unwrap_or_else(|| format!("termplace://{}", self.host_and_port()));
        match self.privacy {
            Privacy::Public => base,
            _ => format!("{}/?invite={}", base.trim_end_matches('/'), self.key),
        }
    }

    /// What a QR code holds, if there is a page.
    pub fn page_link(&self) -> Option<String> {
        self.web_url.as_ref().map(|_| self.link())
    }

    pub fn join_command(&self) -> String {
        match self.privacy {
            Privacy::Private => format!("termplace join \"{}\"", self.link()),
            _ => format!("termplace join {}", self.address()),
        }
    }

    /// The shortest address of the page that works in the room, if there is a page.
    pub fn page(&self) -> Option<String> {
        if self.privacy == Privacy::Private { self.page_link() } else { self.web_url.clone() }
    }

    /// The page's address that makes a browser the player of a link code. A browser does not send the part after `#`.
    pub fn page_for_code(&self, code: &str) -> Option<String> {
        self.web_url.as_ref().map(|url| format!("{}/#link={code}", url.trim_end_matches('/')))
    }

    /// A line for each way to use a link code.
    pub fn lines_for_code(&self, code: &str) -> Vec<String> {
        let command = format!("termplace link {code} --server {}", self.address());
        self.reachable([Some(command), self.page_for_code(code), self.ssh_command(code)])
    }

    fn ssh_command(&self, user: &str) -> Option<String> {
        self.ssh_port.map(|port| format!("ssh -p {port} {user}@{}", self.host))
    }

    /// A line for each way to join from the room: the `termplace join` command, the page and the `ssh` command.
    pub fn lines(&self) -> Vec<String> {
        self.lines_with(self.page())
    }

    /// Likewise, but with the page's address that also works from other networks.
    pub fn lines_to_share(&self) -> Vec<String> {
        self.lines_with(self.page_link())
    }

    fn lines_with(&self, page: Option<String>) -> Vec<String> {
        let key =
            if self.privacy == Privacy::Private { format!("+{}", self.key) } else { String::new() };
        self.reachable([Some(self.join_command()), page, self.ssh_command(&format!("NAME{key}"))])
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
            ..Invitation::default()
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

    #[test]
    fn the_key_is_in_what_is_shared_and_when_private_in_everything() {
        let with = |privacy| Invitation {
            host: "192.0.2.7".to_owned(),
            game_port: DEFAULT_PORT,
            web_url: Some("http://h:1".to_owned()),
            ssh_port: Some(22),
            privacy,
            key: InviteKey([0xab; 6]),
        };
        let link = "http://h:1/?invite=abababababab";
        assert_eq!(with(Privacy::Usual).lines_to_share()[..2], ["termplace join 192.0.2.7", link]);
        assert_eq!(with(Privacy::Public).link(), "http://h:1");
        assert_eq!(
            with(Privacy::Private).lines(),
            [&format!("termplace join \"{link}\""), link, "ssh -p 22 NAME+abababababab@192.0.2.7"]
        );
        let without_page = Invitation { web_url: None, ..with(Privacy::Usual) };
        assert_eq!(without_page.link(), "termplace://192.0.2.7:7522/?invite=abababababab");
    }
}
