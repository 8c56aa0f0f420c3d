//! The address at which a proxy serves the page.

use std::fmt;
use std::str::FromStr;

use super::limits;
use super::text::is_plain;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl {
    /// As a browser writes it: in lower case, and without the scheme's own port.
    origin: String,
    /// Empty, or with a slash before it and none after it.
    path: String,
}

impl PublicUrl {
    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// What a route's path is appended to.
    pub fn base(&self) -> String {
        format!("{}{}", self.origin, self.path)
    }
}

impl FromStr for PublicUrl {
    type Err = String;

    /// It goes into shell commands and source code, so it may have only plain characters.
    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (scheme, rest) = text.trim().split_once("://")?;
            let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let scheme = scheme.to_ascii_lowercase();
            let host = match &*scheme {
                "http" => host.trim_end_matches(":80"),
                "https" => host.trim_end_matches(":443"),
                _ => return None,
            };
            let is_valid = !host.is_empty() && is_plain(host, "-._:[]") && is_plain(path, "-._~%/");
            (is_valid && text.len() <= limits::PUBLIC_URL_BYTES).then(|| Self {
                origin: format!("{scheme}://{}", host.to_ascii_lowercase()),
                path: path.trim_end_matches('/').to_owned(),
            })
        };
        read().ok_or(format!(
            "write a plain web address of up to {} characters, such as https://example.org/place",
            limits::PUBLIC_URL_BYTES
        ))
    }
}

/// The page's address. Under a path it ends in a slash, since the page's own links are relative.
impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.base(), if self.path.is_empty() { "" } else { "/" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_written_as_a_browser_would() {
        for (given, shown) in [
            ("HTTPS://Example.org:443/", "https://example.org"),
            ("https://example.org/Room/12", "https://example.org/Room/12/"),
            ("http://[fd00::7]:8080/place/", "http://[fd00::7]:8080/place/"),
        ] {
            assert_eq!(given.parse::<PublicUrl>().unwrap().to_string(), shown);
        }
        for bad in
            ["example.org", "ftp://a", "https://", "https://a/?b", "https://a/{b}", "http://a\""]
        {
            assert!(bad.parse::<PublicUrl>().is_err(), "{bad}");
        }
    }
}
