//! The server's contact with the world: sockets, threads and the clock.

mod connector;
mod discovery_responder;
mod event_loop;
mod game_socket;
mod listener;
mod log_queue;
mod pipe;
mod sockets;
mod strangers;
mod stream;
mod workers;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

pub use connector::GuestConnector;
use event_loop::EventLoop;
pub use listener::Listener;
pub use log_queue::LogReceiver;
use mio::{Poll, Waker};
pub use pipe::Pipe;
pub use stream::Stream;
use workers::Workers;

use super::core::Server;
use super::policy::Policy;
use crate::error::{Context, Error, Result};
use crate::model::{HostKey, Invitation, QuizConfig, RunId};
use crate::rules::StoredState;
use crate::store::Store;
use crate::system::{self, Clock};
use crate::tls;

/// What a host chooses about a server, besides its canvas.
pub struct ServerConfig {
    pub players_per_address: u32,
    pub invitation: Option<Invitation>,
    pub key: Option<HostKey>,
    /// For a server that hosts one quiz in place of a canvas: its questions, and its seats.
    pub game: Option<(QuizConfig, u8)>,
}

/// A running server. Dropping it stops it cleanly.
pub struct ServerHandle {
    stop: Arc<AtomicBool>,
    connector: GuestConnector,
    thread: Option<JoinHandle<Result<()>>>,
}

impl ServerHandle {
    /// `clock` is the one that `stored` was loaded by.
    pub fn start(
        listener: Listener,
        (store, stored): (Store, StoredState),
        clock: Clock,
        ServerConfig { players_per_address, invitation, key, game }: ServerConfig,
    ) -> Result<(Self, LogReceiver)> {
        let tls = tls::server_config(store.key()?)?;
        let run = RunId(system::random_u64()? >> (u64::BITS - RunId::BITS));
        let policy = Policy {
            host_proof: key.map(|key| key.proof(run, listener.address().port()).hash()),
            invitation: invitation.clone(),
            ..Policy::new(system::connection_limit(), players_per_address)
        };
        let mut server = Server::new(stored, policy, run);
        if let Some((config, seats)) = game {
            server.host_quiz(config, seats);
        }
        let (log, lines) = log_queue::channel();
        let stop = Arc::new(AtomicBool::new(false));
        let start = || -> std::io::Result<Self> {
            let poll = Poll::new()?;
            let waker = Arc::new(Waker::new(poll.registry(), event_loop::WAKER)?);
            let workers = Workers::start(store, &waker, log.queue())?;
            let (connector, guests) = connector::pair(waker, invitation);
            let event_loop =
                EventLoop::new(server, poll, (listener, tls), guests, workers, clock, log)?;
            let stopped = Arc::clone(&stop);
            let run = move || event_loop.run(&stopped).or_failed("the server failed");
            let thread = thread::Builder::new().name("server".to_owned()).spawn(run)?;
            Ok(Self { stop, connector, thread: Some(thread) })
        };
        Ok((start().or_failed("cannot start the server")?, lines))
    }

    pub fn connector(&self) -> GuestConnector {
        self.connector.clone()
    }

    pub fn is_running(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Commits what is pending, tells everyone, and closes the file.
    pub fn stop(&mut self) -> Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        self.stop.store(true, Ordering::Relaxed);
        self.connector.waker.wake().or_failed("cannot stop the server")?;
        thread.join().unwrap_or_else(|_| Err(Error::failed("the server crashed")))
    }
}

impl Drop for ServerHandle {
    fn drop(&mut self) {
        self.stop().ok();
    }
}
