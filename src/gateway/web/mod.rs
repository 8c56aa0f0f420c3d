//! Guests who come with a browser, and the HTTP API for their bots.

mod api;
mod assets;
mod budget;
mod caller;
#[cfg(test)]
mod generated;
mod host_names;
mod http;
mod page;
mod proxy;
mod routes;
mod socket;
mod state;
mod websocket;

use std::sync::Arc;

pub use host_names::HostNames;
pub use proxy::Proxy;
use state::WebState;

use super::runtime::Gateways;
use crate::error::Result;
use crate::server::{Listener, Transport};

impl Gateways {
    pub fn open_web(&self, listener: Listener, proxy: Proxy, host_names: HostNames) -> Result<()> {
        let (shared, proxies) = (Arc::clone(&self.shared), proxy.clone());
        let web = Arc::new(WebState { shared, port: listener.address().port(), proxy, host_names });
        let router = routes::router(&web);
        self.listen(
            listener,
            Transport::Web,
            http::encode_refusal,
            Box::new(move |address| proxies.is_trusted(address)),
            move |socket, permit| http::serve(socket, permit, router.clone(), Arc::clone(&web)),
        )
    }
}
