//! What is believed of a request that may have come through a reverse proxy.

use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, HeaderName, header};
use ipnet::IpNet;

use crate::model::{PublicUrl, limits, text};

const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
const FORWARDED_PROTO: HeaderName = HeaderName::from_static("x-forwarded-proto");

#[derive(Clone)]
pub struct Proxy {
    public_url: Option<PublicUrl>,
    trusted: Vec<IpNet>,
}

impl Proxy {
    pub fn new(public_url: Option<PublicUrl>, trusted: Vec<IpNet>) -> Self {
        Self { public_url, trusted }
    }

    pub fn is_trusted(&self, address: IpAddr) -> bool {
        self.trusted.iter().any(|range| range.contains(&address))
    }

    /// The path that the page is under, which a proxy may or may not take off.
    pub fn path(&self) -> Option<&str> {
        self.public_url.as_ref().map(PublicUrl::path).filter(|path| !path.is_empty())
    }

    /// Each proxy appends the address that it was reached from, and a guest can write anything
    /// before that. So the list is read from its end, for as long as its writer is trusted.
    pub fn guest_address(&self, socket_address: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all(FORWARDED_FOR).iter().rev();
        let mut entries = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut address = socket_address;
        while self.is_trusted(address)
            && let Some(earlier) = entries.next().and_then(parse_address)
        {
            address = earlier;
        }
        address
    }

    /// Whether nobody else could read a request: it has stayed on this machine, or a trusted proxy had it by HTTPS.
    pub fn is_secure(&self, socket_address: IpAddr, is_local: bool, headers: &HeaderMap) -> bool {
        if !headers.contains_key(FORWARDED_FOR) {
            return is_local;
        }
        let is_https = match headers.get(FORWARDED_PROTO) {
            Some(scheme) => scheme == "https",
            None => self.public_url.as_ref().is_some_and(|url| url.origin().starts_with("https:")),
        };
        is_https && self.is_trusted(socket_address)
    }

    /// The site whose page is asking, if it is not this one. A browser always says; other programs
    /// need not.
    pub fn other_origin(&self, headers: &HeaderMap) -> Option<String> {
        let origin = headers.get(header::ORIGIN)?.to_str().unwrap_or_default();
        let is_host = |(_, name): (&str, &str)| name.eq_ignore_ascii_case(host(headers));
        let is_own = origin.split_once("://").is_some_and(is_host)
            || self.public_url.as_ref().is_some_and(|url| url.origin() == origin);
        (!is_own).then(|| text::clean(origin, limits::PUBLIC_URL_BYTES))
    }

    /// The address that the sender of a request reaches this server at.
    pub fn site(&self, headers: &HeaderMap) -> Option<PublicUrl> {
        let direct = format!("http://{}", host(headers)).parse().ok();
        let is_public = |url: &&PublicUrl| {
            headers.contains_key(FORWARDED_FOR)
                || url.origin().ends_with(&format!("//{}", host(headers)))
        };
        self.public_url.as_ref().filter(is_public).cloned().or(direct)
    }
}

fn host(headers: &HeaderMap) -> &str {
    headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default()
}

/// Some proxies add the guest's port.
fn parse_address(entry: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(entry).ok()?.trim();
    let with_port = || text.parse().ok().map(|address: SocketAddr| address.ip());
    text.parse().ok().or_else(with_port).map(|address| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_trusted_proxy_wrote_is_believed() {
        let proxy =
            Proxy::new(None, ["127.0.0.1/32", "10.0.0.0/30"].map(|it| it.parse().unwrap()).into());
        let cases: [(&str, &[&str], &str); 7] = [
            ("192.0.2.9", &["192.0.2.1"], "192.0.2.9"),
            ("127.0.0.1", &[], "127.0.0.1"),
            ("127.0.0.1", &["192.0.2.66, 192.0.2.1"], "192.0.2.1"),
            ("127.0.0.1", &["192.0.2.66", "192.0.2.1:5000, 10.0.0.1"], "192.0.2.1"),
            ("127.0.0.1", &["192.0.2.66, unknown"], "127.0.0.1"),
            ("127.0.0.1", &["nonsense, ::ffff:192.0.2.1"], "192.0.2.1"),
            ("127.0.0.1", &["[2001:db8::1]:443"], "2001:db8::1"),
        ];
        for (socket, lines, guest) in cases {
            let headers = lines.iter().map(|line| (FORWARDED_FOR, line.parse().unwrap())).collect();
            assert_eq!(proxy.guest_address(socket.parse().unwrap(), &headers).to_string(), guest);
        }
    }
}
