//! The names under which the page is served.
//!
//! Any site can point a name of its own at this machine, and a browser then takes this server for that site.

use std::net::IpAddr;

use axum::http::uri::Authority;

use crate::model::PublicUrl;

/// What local networks put after a machine's name. Nobody can register a name under these.
const LOCAL_DOMAINS: [&str; 7] =
    ["", ".local", ".localdomain", ".lan", ".home", ".home.arpa", ".internal"];

pub struct HostNames(Vec<String>);

impl HostNames {
    /// This machine's own names, and those that the host has given.
    pub fn new(given: &[String], public_url: Option<&PublicUrl>) -> Self {
        let machine = gethostname::gethostname().to_string_lossy().into_owned();
        let short = machine.split('.').next().unwrap_or_default();
        let own = LOCAL_DOMAINS.map(|domain| format!("{short}{domain}"));
        let public = public_url.and_then(|url| url.origin().rsplit('/').next());
        let all = own.iter().chain(given).map(String::as_str).chain([&*machine, "localhost"]);
        Self(all.chain(public).filter_map(name_in).collect())
    }

    pub fn include(&self, host: &str) -> bool {
        name_in(host).is_some_and(|name| {
            name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok() || self.0.contains(&name)
        })
    }
}

/// Without the port, and in one spelling.
fn name_in(host: &str) -> Option<String> {
    Some(host.parse::<Authority>().ok()?.host().trim_end_matches('.').to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_known_names_are_served_and_no_others() {
        let public = "https://Example.org:8443/place".parse().unwrap();
        let names = HostNames::new(&["Art.school.example".to_owned()], Some(&public));
        let machine = gethostname::gethostname().into_string().unwrap();
        for own in ["192.0.2.7:7523", "[fd00::7]:80", "LOCALHOST:1", "example.org", &machine] {
            assert!(names.include(own), "{own}");
        }
        assert!(names.include("art.school.example.:7523"));
        let lookalike = format!("{machine}.example.com");
        for other in ["example.com", "192.0.2.7.example.com", "a.example.org", "", &lookalike] {
            assert!(!names.include(other), "{other}");
        }
    }
}
