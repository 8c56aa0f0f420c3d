//! The ports that a server opens.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use clap::Args;
use ipnet::IpNet;

use super::invitation::Endpoints;
use super::{output, values};
use crate::error::{Context, Error, Result};
#[cfg(any(feature = "ssh", feature = "web"))]
pub use crate::gateway::Gateways;
#[cfg(feature = "web")]
use crate::gateway::web::{HostNames, Proxy};
use crate::model::{DEFAULT_PORT, InviteKey, Privacy, PublicUrl, Token};
use crate::secrets;
use crate::server::{GuestConnector, Listener};
use crate::system::Clock;

/// Where to listen.
#[derive(Args, Default, PartialEq)]
pub struct Ports {
    /// Listen on this address only [default: every interface]
    #[arg(long, value_name = "ADDR", value_parser = values::bind_address)]
    bind: Option<IpAddr>,
    /// The port to listen on; 0 picks a free one [default: 7522]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Also let people in with plain ssh, on this port
    #[arg(long, value_name = "N")]
    ssh_port: Option<u16>,
    /// Serve no web page, which is otherwise on the port after the game's
    #[arg(long)]
    no_web: bool,
    /// Let nobody in without the invitation [default: nobody from another network]
    #[arg(long, conflicts_with = "public")]
    private: bool,
    /// Let anybody in without the invitation
    #[arg(long)]
    public: bool,
    #[command(flatten)]
    proxy: ProxyArgs,
}

#[derive(Args, Clone, Default, PartialEq)]
struct ProxyArgs {
    /// The page's address behind a proxy or a tunnel, which the QR code then shows; it implies --public
    #[arg(long, value_name = "URL", conflicts_with = "no_web")]
    public_url: Option<PublicUrl>,
    /// Take guests' addresses from this proxy's X-Forwarded-For; may be repeated, or a range such as 172.17.0.0/16
    #[arg(long, value_name = "ADDR", conflicts_with = "no_web", value_parser = address_or_range)]
    trusted_proxy: Vec<IpNet>,
    /// Also serve the page under this name, such as art.school.example; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "no_web")]
    host_name: Vec<String>,
}

fn address_or_range(text: &str) -> std::result::Result<IpNet, &'static str> {
    let one = text.parse().map(|address: IpAddr| address.to_canonical().into());
    one.or(text.parse()).map_err(|_: ipnet::AddrParseError| "write an address such as 127.0.0.1, or a range such as 172.17.0.0/16")
}

pub struct Listeners {
    pub game: Listener,
    pub guests: GuestListeners,
    privacy: Privacy,
}

pub struct GuestListeners {
    web: Option<Listener>,
    proxy: ProxyArgs,
    /// With the seed of its host key.
    ssh: Option<(Listener, Token)>,
}

#[cfg(not(any(feature = "ssh", feature = "web")))]
pub enum Gateways {}

#[cfg(not(any(feature = "ssh", feature = "web")))]
impl Gateways {
    pub fn close_ports(&self) {}

    pub fn has_had_pages(&self) -> bool {
        match *self {}
    }
}

impl Ports {
    /// For a server that only this program uses.
    pub fn for_own_use() -> Self {
        Self {
            bind: Some(Ipv4Addr::LOCALHOST.into()),
            port: Some(0),
            no_web: true,
            ..Self::default()
        }
    }

    pub fn address(&self) -> SocketAddr {
        (self.bind.unwrap_or(Ipv4Addr::UNSPECIFIED.into()), self.port.unwrap_or(DEFAULT_PORT))
            .into()
    }

    pub fn listen(&self) -> Result<Listeners> {
        let game = Listener::bind(self.bind, self.address().port())?;
        let ssh = self.ssh_port.map(|port| self.listen_for_ssh(port)).transpose()?;
        let mut web = None;
        if cfg!(feature = "web") && !self.no_web {
            match self.listen_for_web(game.address().port()) {
                Ok(listener) => web = Some(listener),
                Err(error) => {
                    output::note(format_args!("termplace: {error}; the game runs without it"))
                }
            }
        }
        if self.proxy.public_url.is_some() && self.proxy.trusted_proxy.is_empty() {
            output::note(
                "termplace: without --trusted-proxy, all who come through the proxy share its \
                 address, and so one limit and every ban",
            );
        }
        let privacy = match (self.private, self.public || self.proxy.public_url.is_some()) {
            (true, _) => Privacy::Private,
            (_, true) => Privacy::Public,
            _ => Privacy::Usual,
        };
        Ok(Listeners {
            game,
            privacy,
            guests: GuestListeners { ssh, web, proxy: self.proxy.clone() },
        })
    }

    fn listen_for_ssh(&self, port: u16) -> Result<(Listener, Token)> {
        if !cfg!(feature = "ssh") {
            return Err(Error::bad_input(
                "--ssh-port needs a termplace that was built with the feature ssh",
            ));
        }
        let listener = Listener::try_bind(self.bind, port)
            .or_failed(format!("cannot listen for ssh on port {port}"));
        Ok((
            listener.map_err(|error| error.advise("try another --ssh-port"))?,
            secrets::ssh_seed()?,
        ))
    }

    fn listen_for_web(&self, game_port: u16) -> Result<Listener> {
        let after_game = u32::from(game_port) + 1;
        let port = after_game + u32::from(self.ssh_port.map(u32::from) == Some(after_game));
        let doing = format!("cannot serve the web page on port {port}");
        let next = u16::try_from(port).map_err(|_| "there is no such port").or_failed(&doing);
        match next.and_then(|port| Listener::try_bind(self.bind, port).or_failed(&doing)) {
            Err(_) if self.port == Some(0) => Listener::bind(self.bind, 0),
            listener => listener,
        }
    }
}

impl Listeners {
    pub fn endpoints(&self, key: InviteKey) -> Endpoints {
        let port = |listener: &Listener| listener.address().port();
        Endpoints {
            game: self.game.address(),
            web_port: self.guests.web.as_ref().map(port),
            ssh_port: self.guests.ssh.as_ref().map(|(listener, _)| port(listener)),
            public_url: self.guests.proxy.public_url.clone(),
            privacy: self.privacy,
            key,
        }
    }
}

impl GuestListeners {
    /// `None` if there is no way in for guests.
    #[cfg_attr(not(any(feature = "ssh", feature = "web")), allow(unused_variables))]
    pub fn open(self, connector: GuestConnector, clock: Clock) -> Result<Option<Gateways>> {
        #[cfg(any(feature = "ssh", feature = "web"))]
        if self.web.is_some() || self.ssh.is_some() {
            let gateways = Gateways::start(connector, clock)?;
            #[cfg(feature = "web")]
            if let Some(listener) = self.web {
                let ProxyArgs { public_url, trusted_proxy, host_name } = self.proxy;
                let names = HostNames::new(&host_name, public_url.as_ref());
                gateways.open_web(listener, Proxy::new(public_url, trusted_proxy), names)?;
            }
            #[cfg(feature = "ssh")]
            if let Some((listener, seed)) = self.ssh {
                gateways.open_ssh(listener, seed)?;
            }
            return Ok(Some(gateways));
        }
        Ok(None)
    }
}
