//! What all web requests share.

use std::sync::Arc;

use super::pictures::Pictures;
use crate::gateway::state::GatewayState;

pub struct WebState {
    pub shared: Arc<GatewayState>,
    pub pictures: Pictures,
}
