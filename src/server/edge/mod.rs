//! The server's contact with the world: sockets, threads and the clock.

mod discovery_responder;
mod event_loop;
mod listener;
mod pipe;
mod sockets;
mod stream;
mod workers;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use event_loop::EventLoop;
pub use listener::Listener;
use mio::{Poll, Waker};
pub use pipe::{GuestConnector, Pipe};
use workers::Workers;

use super::core::Server;
use super::log::LogLine;
use super::policy::Policy;
use crate::error::{Context, Error, Result};
use crate::model::{HostKey, Invitation, QuizConfig, RunId, limits};
use crate::store::{Store, StoredState};
use crate::system::{self, Clock};

/// Lines that nobody is reading fast enough are dropped, rather than hold up the game.
const LOG_QUEUE: usize = 1024;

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
    ) -> Result<(Self, Receiver<LogLine>)> {
        let run = RunId(system::random_u64()?);
        let policy = Policy {
            host_proof: key.map(|key| key.proof(run, listener.address().port()).hash()),
            invitation,
            ..Policy::new(connection_limit(), players_per_address)
        };
        let mut server = Server::new(stored, policy, run);
        if let Some((config, seats)) = game {
            server.host_quiz(config, seats);
        }
        let (log, lines) = mpsc::sync_channel(LOG_QUEUE);
        let stop = Arc::new(AtomicBool::new(false));
        let start = || -> std::io::Result<Self> {
            let poll = Poll::new()?;
            let waker = Arc::new(Waker::new(poll.registry(), event_loop::WAKER)?);
            let workers = Workers::start(store, &waker, log.clone())?;
            let (pipe_events, pipe_receiver) = mpsc::channel();
            let event_loop =
                EventLoop::new(server, poll, listener, pipe_receiver, workers, clock, log)?;
            let stopped = Arc::clone(&stop);
            let run = move || event_loop.run(&stopped).or_failed("the server failed");
            let thread = thread::Builder::new().name("server".to_owned()).spawn(run)?;
            Ok(Self {
                stop,
                connector: GuestConnector { pipe_events, waker },
                thread: Some(thread),
            })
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

/// Raises the limit on open files as far as the system allows, and stays just under it.
fn connection_limit() -> usize {
    const ENOUGH: u64 = 1 << 20;
    let descriptors = rlimit::increase_nofile_limit(ENOUGH).unwrap_or(256).min(ENOUGH) as usize;
    descriptors.saturating_sub(limits::RESERVED_DESCRIPTORS).max(2)
}
