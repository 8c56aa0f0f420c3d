//! Tells a server when the machine's likeliest address changes.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::invitation::Endpoints;
use crate::error::{Context, Result};
use crate::server::GuestConnector;

const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// Watches until it is dropped.
pub struct AddressWatcher {
    _running: Sender<()>,
}

impl AddressWatcher {
    /// `None` for a server that is bound to one address, which cannot change.
    pub fn start(endpoints: Endpoints, connector: GuestConnector) -> Result<Option<Self>> {
        if !endpoints.game.ip().is_unspecified() {
            return Ok(None);
        }
        let (_running, stopped) = mpsc::channel();
        let watch = move || {
            let mut known = connector.invitation().map(|it| it.host);
            while stopped.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let invitation = endpoints.invitation();
                if known.replace(invitation.host.clone()).as_ref() != Some(&invitation.host) {
                    connector.set_invitation(invitation);
                }
            }
        };
        let thread = thread::Builder::new().name("addresses".to_owned());
        thread.spawn(watch).or_failed("cannot watch the network")?;
        Ok(Some(Self { _running }))
    }
}
