//! What all web requests share.

use std::sync::Arc;

use super::proxy::Proxy;
use crate::gateway::state::GatewayState;

pub struct WebState {
    pub shared: Arc<GatewayState>,
    pub port: u16,
    pub proxy: Proxy,
}
