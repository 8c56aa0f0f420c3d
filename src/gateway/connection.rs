//! One guest's in-memory connection to the server, which a task can wait on.

use std::io::{Read, Write};
use std::sync::Arc;

use tokio::sync::Notify;

use crate::client::Session;
use crate::model::Moment;
use crate::server::{GuestConnector, Peer, Pipe};

pub struct GuestConnection {
    pipe: Pipe,
    changed: Arc<Notify>,
}

impl GuestConnection {
    pub fn open(connector: &GuestConnector, peer: Peer) -> Self {
        let changed = Arc::new(Notify::new());
        let notify = Arc::clone(&changed);
        Self { pipe: connector.open(peer, move || notify.notify_one()), changed }
    }

    /// Waits until there may be something to read, or room to write.
    pub async fn ready(&self) {
        self.changed.notified().await;
    }

    /// All that has come, and whether the connection is still open.
    pub fn read(&mut self) -> (Vec<u8>, bool) {
        let mut bytes = Vec::new();
        let is_open = self.pipe.read_to_end(&mut bytes).is_err();
        (bytes, is_open)
    }

    /// Returns how many bytes fitted into the pipe.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        self.pipe.write(bytes).unwrap_or(0)
    }

    /// Moves a session's bytes both ways.
    pub fn exchange(&mut self, session: &mut Session, now: Moment) {
        let input = self.read();
        self.deliver(input, session, now);
    }

    /// Gives a session what [`Self::read`] has returned, and sends what it has to say.
    pub fn deliver(
        &mut self,
        (bytes, is_open): (Vec<u8>, bool),
        session: &mut Session,
        now: Moment,
    ) {
        if !bytes.is_empty() {
            session.handle_bytes(&bytes, now);
        }
        if !is_open && session.link.is_connected() {
            session.handle_closed("the server has gone", now);
        }
        session.handle_time(now);
        self.flush(session, now);
    }

    pub fn flush(&mut self, session: &mut Session, now: Moment) {
        if !session.link.outgoing().is_empty() {
            session.link.handle_sent(self.write(session.link.outgoing()), now);
        }
    }
}
