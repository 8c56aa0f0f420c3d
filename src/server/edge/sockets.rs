//! The connections' streams, each in the slot that the server gave it, which is also its mio token.

use super::stream::Stream;
use crate::server::front::ConnectionId;

pub struct Socket {
    id: ConnectionId,
    pub stream: Box<dyn Stream>,
    /// Whether it is in a queue of sockets to read.
    pub queued: bool,
    pub awaits_writable: bool,
}

#[derive(Default)]
pub struct Sockets(Vec<Option<Socket>>);

impl Sockets {
    pub fn insert(&mut self, id: ConnectionId, stream: Box<dyn Stream>) {
        if self.0.len() <= id.slot {
            self.0.resize_with(id.slot + 1, || None);
        }
        self.0[id.slot] = Some(Socket { id, stream, queued: false, awaits_writable: false });
    }

    pub fn id_in(&self, slot: usize) -> Option<ConnectionId> {
        self.0.get(slot)?.as_ref().map(|socket| socket.id)
    }

    pub fn get_mut(&mut self, id: ConnectionId) -> Option<&mut Socket> {
        self.0.get_mut(id.slot)?.as_mut().filter(|socket| socket.id == id)
    }

    pub fn remove(&mut self, id: ConnectionId) -> Option<Socket> {
        self.0.get_mut(id.slot)?.take_if(|socket| socket.id == id)
    }
}
