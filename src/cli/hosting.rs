//! What every command that hosts shares: starting a server and its gateways, and running them.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::invitation::Endpoints;
use super::listening::{Gateways, Listeners};
use super::output;
use super::progress::Interrupt;
use crate::error::{Context, Error, Result};
use crate::model::{Board, CanvasId, QuizConfig};
use crate::secrets;
use crate::server::{LogLine, ServerConfig, ServerHandle};
use crate::store::{CanvasOptions, Store};
use crate::system::{self, Clock};

/// How often the main thread looks for a signal, which is all that every platform allows it.
const SIGNAL_CHECK: Duration = Duration::from_millis(100);
/// An output that nobody reads delays the exit by no more than this.
const LAST_LINES: Duration = Duration::from_secs(1);

/// Where the canvas is kept.
pub enum StorageMode {
    Memory,
    /// No canvas, but one quiz with this many seats.
    Game(QuizConfig, u8),
    DataFolder,
    File(PathBuf),
}

pub struct RunningServer {
    pub host: ServerHandle,
    pub log: Receiver<LogLine>,
    /// Declared after `host`, so that guests are still there to hear it stop.
    _gateways: Option<Gateways>,
    pub endpoints: Endpoints,
    pub board: Board,
    pub placements: u64,
    pub file: Option<PathBuf>,
}

impl RunningServer {
    /// Runs until the server stops or is interrupted. `print` gets the log, on a thread of its own.
    pub fn run(
        self,
        interrupt: &Interrupt,
        print: impl FnOnce(Receiver<LogLine>) + Send + 'static,
    ) -> Result<()> {
        let Self { mut host, log, .. } = self;
        let (printing, printed) = mpsc::channel::<()>();
        thread::spawn(move || {
            print(log);
            drop(printing);
        });
        while host.is_running() && !interrupt.has_come() {
            thread::sleep(SIGNAL_CHECK);
        }
        let stopped = host.stop();
        printed.recv_timeout(LAST_LINES).ok();
        stopped
    }
}

pub fn default_file() -> Result<PathBuf> {
    Ok(system::data_folder()?.join("canvas.termplace"))
}

/// The port comes first, so that a server that cannot listen leaves no new file behind.
pub fn start(
    listeners: Listeners,
    storage: StorageMode,
    setup: &CanvasOptions,
    players_per_address: u32,
) -> Result<RunningServer> {
    let mut game = None;
    let file = match storage {
        StorageMode::Memory => None,
        StorageMode::Game(quiz_config, seats) => {
            game = Some((quiz_config, seats));
            None
        }
        StorageMode::File(path) => Some(path),
        StorageMode::DataFolder => {
            let folder = system::data_folder()?;
            system::create_private_folder(&folder)
                .or_failed(format!("cannot make {}", folder.display()))?;
            Some(default_file()?)
        }
    };
    let (clock, id) = (Clock::start(), CanvasId(system::random()?));
    let (store, saved) = match &file {
        Some(path) => Store::open(path, setup, id, clock.now())?,
        None => Store::temporary(setup, id, clock.now())?,
    };
    let (endpoints, board, placements) =
        (listeners.endpoints(), saved.board.clone(), saved.position);
    let warn =
        |error: &Error| output::note(format_args!("termplace: {error}; `admin` will not work"));
    let key = game
        .is_none()
        .then(secrets::load_or_create_host_key)
        .and_then(|key| key.inspect_err(warn).ok());
    let config = ServerConfig {
        players_per_address,
        invitations: endpoints.invitation().lines(),
        key,
        game,
    };
    let (host, log) = ServerHandle::start(listeners.game, (store, saved), clock, config)?;
    let _gateways =
        listeners.guests.open(host.connector(), clock, players_per_address, endpoints)?;
    Ok(RunningServer { host, log, _gateways, endpoints, board, placements, file })
}
