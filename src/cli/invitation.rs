//! Saying how to reach a server.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use serde_json::{Value, json};

use super::interfaces::lan_addresses;
use crate::formats::qr::QrCode;
use crate::model::{Invitation, InviteKey, Privacy, PublicUrl};
use crate::system;

/// Where a server listens.
#[derive(Clone)]
pub struct Endpoints {
    pub game: SocketAddr,
    pub web_port: Option<u16>,
    pub ssh_port: Option<u16>,
    pub public_url: Option<PublicUrl>,
    pub privacy: Privacy,
    /// As it was when the server started.
    pub key: InviteKey,
}

/// How this machine reaches a server that listens at `address`.
pub fn from_this_machine(address: SocketAddr) -> SocketAddr {
    let ip = if address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { address.ip() };
    (ip, address.port()).into()
}

/// Indented rows, coloured if stdout is a terminal.
pub fn qr_text(url: Option<&str>) -> String {
    // Without colours the code is inverted on a light terminal, which most phones read too.
    let has_colors =
        system::enable_escapes() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    let (on, off) = if has_colors { ("\x1b[38;5;231;48;5;16m", "\x1b[0m") } else { ("", "") };
    let qr_code = url.and_then(QrCode::new);
    let rows = qr_code.iter().flat_map(QrCode::text_rows);
    String::from_iter(rows.map(|row| format!("    {on}{row}{off}\n")))
}

impl Endpoints {
    /// The ways to join at the likeliest of this machine's addresses.
    pub fn invitation(&self) -> Invitation {
        self.invitation_at(self.addresses()[0])
    }

    pub fn to_json(&self) -> Value {
        let command = |ip| self.invitation_at(ip).join_command();
        json!({
            "address": from_this_machine(self.game).to_string(),
            "join": Vec::from_iter(self.addresses().into_iter().map(command)),
            "web": self.invitation().web_url,
            "invitation": self.invitation().link(),
            "web_port": self.web_port,
            "ssh_port": self.ssh_port,
        })
    }

    /// The QR code and the ways to join on each network.
    pub fn to_text(&self) -> String {
        let who = if !self.invitation().is_loopback() {
            "Players join"
        } else if self.game.ip().is_loopback() {
            "Only this machine can join"
        } else {
            "Until there is a network, only this machine can join"
        };
        let list = |ip| format!("    {}", self.invitation_at(ip).lines().join("\n    "));
        let lists = Vec::from_iter(self.addresses().into_iter().map(list));
        let code = qr_text(self.invitation().page_link().as_deref());
        let strangers = match self.privacy == Privacy::Usual && !self.invitation().is_loopback() {
            true => format!(
                "\n\nFrom any other network it takes the invitation: {}",
                self.invitation().link()
            ),
            false => String::new(),
        };
        format!(
            "{code}{who}, with:\n\n{}{strangers}",
            lists.join("\n\nor, on another of this machine's networks:\n\n")
        )
    }

    fn invitation_at(&self, ip: IpAddr) -> Invitation {
        let page = |port| match &self.public_url {
            Some(url) => url.to_string(),
            None => format!("http://{}", SocketAddr::new(ip, port)),
        };
        Invitation {
            host: ip.to_string(),
            game_port: self.game.port(),
            web_url: self.web_port.map(page),
            ssh_port: self.ssh_port,
            privacy: self.privacy,
            key: self.key,
        }
    }

    /// The addresses at which others can reach the server: at least one, the likeliest first.
    fn addresses(&self) -> Vec<IpAddr> {
        let bound = self.game.ip();
        let mut reachable = if bound.is_unspecified() { lan_addresses() } else { Vec::new() };
        reachable.retain(|ip| ip.is_ipv4() || bound == Ipv6Addr::UNSPECIFIED);
        if reachable.is_empty() {
            reachable.push(from_this_machine(self.game).ip());
        }
        reachable
    }
}
