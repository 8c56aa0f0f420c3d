//! What all web requests share.

use std::sync::Arc;

use super::caller::Caller;
use super::host_names::HostNames;
use super::proxy::Proxy;
use crate::gateway::state::GatewayState;
use crate::server::{LogLine, Transport};

pub struct WebState {
    pub shared: Arc<GatewayState>,
    pub port: u16,
    pub proxy: Proxy,
    pub host_names: HostNames,
}

impl WebState {
    pub fn log_turned_away(&self, caller: &Caller, why: String) {
        let peer = caller.peer(Transport::Web);
        self.shared.connector.log(LogLine::TurnedAway { peer, why });
    }
}
