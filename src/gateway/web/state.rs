//! What all web requests share.

use std::sync::Arc;

use axum::http::Uri;

use super::caller::Caller;
use super::host_names::HostNames;
use super::proxy::Proxy;
use crate::gateway::state::GatewayState;
use crate::model::{InviteKey, parameter};
use crate::server::{LogLine, Transport};

pub struct WebState {
    pub shared: Arc<GatewayState>,
    pub port: u16,
    pub proxy: Proxy,
    pub host_names: HostNames,
}

/// The invitation's key, as a request gives it.
pub fn key_in(uri: &Uri) -> Option<&str> {
    parameter(uri.query()?, "invite")
}

impl WebState {
    /// Whether the caller needs no invitation, or has it.
    pub fn is_invited(&self, caller: &Caller, key: Option<&str>) -> bool {
        let connector = &self.shared.connector;
        let is_right = |key| connector.invitation().is_some_and(|it| it.key == key);
        !connector.is_stranger(caller.address())
            || key.and_then(InviteKey::parse).is_some_and(is_right)
    }

    pub fn log_turned_away(&self, caller: &Caller, why: String) {
        let peer = caller.peer(Transport::Web);
        self.shared.connector.log(LogLine::TurnedAway { peer, why });
    }
}
