//! How other threads reach the loop: with guests, with lines for the log, and to read its status.

use std::net::IpAddr;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mio::Waker;

use super::pipe::Pipe;
use super::strangers::Strangers;
use super::stream::Stream;
use crate::model::Invitation;
use crate::server::core::Server;
use crate::server::front::{ConnectionId, Peer};
use crate::server::log::LogLine;

/// What the loop is told. It takes them all in each iteration, so they do not pile up.
pub enum LoopEvent {
    /// The loop fills in the id, which later events carry.
    Arrived(Peer, Pipe, Arc<OnceLock<ConnectionId>>),
    /// A pipe has stopped being empty or full.
    Ready(ConnectionId),
    HandedOver(Peer, Box<dyn Stream>),
    Log(LogLine),
    NewInvitation(Invitation),
}

/// What other threads can read without asking the loop.
#[derive(Default)]
struct Status {
    players_per_address: AtomicU32,
    position: AtomicU64,
    invitation: Mutex<Option<Invitation>>,
    strangers: Strangers,
}

#[derive(Clone)]
pub struct GuestConnector {
    events: Sender<LoopEvent>,
    pub(super) waker: Arc<Waker>,
    status: Arc<Status>,
}

/// The loop's end of all [`GuestConnector`]s.
pub struct GuestAcceptor {
    pub events: Receiver<LoopEvent>,
    status: Arc<Status>,
}

pub fn pair(waker: Arc<Waker>, invitation: Option<Invitation>) -> (GuestConnector, GuestAcceptor) {
    let (sender, events) = mpsc::channel();
    let strangers = Strangers::new(invitation.as_ref().map(|it| it.privacy).unwrap_or_default());
    let status = Arc::new(Status { invitation: invitation.into(), strangers, ..Status::default() });
    let acceptor = GuestAcceptor { events, status: Arc::clone(&status) };
    (GuestConnector { events: sender, waker, status }, acceptor)
}

impl GuestConnector {
    /// The guest's end of a new connection. `wake` is called when that can be read or written again.
    pub fn open(&self, peer: Peer, wake: impl Fn() + Send + Sync + 'static) -> Pipe {
        let (id, connector) = (Arc::new(OnceLock::new()), self.clone());
        let known_id = Arc::clone(&id);
        let (ours, theirs) = Pipe::pair(wake, move || {
            if let Some(&id) = known_id.get() {
                connector.notify(LoopEvent::Ready(id));
            }
        });
        self.notify(LoopEvent::Arrived(peer, theirs, id));
        ours
    }

    /// Gives the loop a guest's socket, which it then serves like any other.
    pub fn hand_over(&self, peer: Peer, socket: Box<dyn Stream>) {
        self.notify(LoopEvent::HandedOver(peer, socket));
    }

    pub fn log(&self, line: LogLine) {
        self.notify(LoopEvent::Log(line));
    }

    pub fn players_per_address(&self) -> u32 {
        self.status.players_per_address.load(Ordering::Relaxed)
    }

    /// The feed's position, which includes every pixel that an answer in a pipe speaks of.
    pub fn position(&self) -> u64 {
        self.status.position.load(Ordering::Relaxed)
    }

    pub fn invitation(&self) -> Option<Invitation> {
        self.status.invitation.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn is_stranger(&self, address: IpAddr) -> bool {
        self.status.strangers.include(address)
    }

    /// Tells the host and every client of new ways to join.
    pub fn set_invitation(&self, invitation: Invitation) {
        self.notify(LoopEvent::NewInvitation(invitation));
    }

    /// If the server has stopped, the event is dropped, and with it any pipe or socket, which closes it.
    fn notify(&self, event: LoopEvent) {
        self.events.send(event).ok();
        self.waker.wake().ok();
    }
}

impl GuestAcceptor {
    pub fn is_stranger(&self, address: IpAddr) -> bool {
        self.status.strangers.include(address)
    }

    pub fn publish_invitation(&self, invitation: Invitation) {
        *self.status.invitation.lock().unwrap_or_else(PoisonError::into_inner) = Some(invitation);
    }

    /// Call this before writing to pipes. A pipe's lock then makes the values visible to its reader.
    pub fn publish_status(&self, server: &Server) {
        self.status.players_per_address.store(server.players_per_address(), Ordering::Relaxed);
        self.status.position.store(server.position(), Ordering::Relaxed);
    }
}
