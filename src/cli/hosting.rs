//! What every command that hosts shares: starting a server and its gateways, and running them.

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::address_watcher::AddressWatcher;
use super::admin;
use super::common::{Common, open};
use super::invitation::{Endpoints, from_this_machine};
use super::listening::{Gateways, Listeners};
use super::output;
use super::progress::Interrupt;
use crate::client::Client;
use crate::error::{Context, Result};
use crate::model::{Board, HostKey, Moment, QuizConfig, limits, span};
use crate::secrets;
use crate::server::{LogReceiver, ServerConfig, ServerHandle};
use crate::store::{CanvasOptions, Store};
use crate::system::{self, Clock};
use crate::tls;

/// How often the main thread looks for a signal, which is all that every platform allows it.
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(100);
/// An output that nobody reads delays the exit by no more than this.
const LOG_FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// Where the canvas is kept.
pub enum StorageMode {
    Memory,
    /// No canvas, but one quiz.
    Game {
        config: QuizConfig,
        seats: u8,
        takes_commands: bool,
    },
    DataFolder,
    File(PathBuf),
}

pub struct RunningServer {
    pub server: ServerHandle,
    pub log: LogReceiver,
    /// Declared after `server`, and so dropped after it, so that guests receive its goodbye.
    gateways: Option<Gateways>,
    _address_watcher: Option<AddressWatcher>,
    pub endpoints: Endpoints,
    pub board: Board,
    pub placements: u64,
    pub file: Option<PathBuf>,
    /// Whether this start made the canvas.
    pub is_new: bool,
    pub started_at: Moment,
}

impl RunningServer {
    pub fn connect_as_host(&self, common: &Common) -> Result<Client> {
        let mut client = open(from_this_machine(self.endpoints.game).into())?;
        admin::unlock(&mut client, common).map(|()| client)
    }

    /// Runs until the server stops or is interrupted. `print` gets the log, on a thread of its own.
    pub fn run(
        self,
        interrupt: &Interrupt,
        print: impl FnOnce(LogReceiver) + Send + 'static,
    ) -> Result<()> {
        let Self { mut server, log, .. } = self;
        let (printing, printed) = mpsc::channel::<()>();
        thread::spawn(move || {
            print(log);
            drop(printing);
        });
        while server.is_running() && !interrupt.is_requested() {
            thread::sleep(SIGNAL_POLL_INTERVAL);
        }
        // The next server starts once the game's port is free, and then needs the others too.
        self.gateways.iter().filter(|_| interrupt.is_requested()).for_each(Gateways::close_ports);
        let stopped = server.stop();
        printed.recv_timeout(LOG_FLUSH_TIMEOUT).ok();
        stopped?;
        // Only a standalone game stops by itself.
        if !interrupt.is_requested() && self.gateways.as_ref().is_some_and(Gateways::has_had_pages)
        {
            serve_final_ranking(interrupt);
        }
        Ok(())
    }
}

/// Gives a phone that was offline as the game ended, or that reloads, time to get the ranking.
fn serve_final_ranking(interrupt: &Interrupt) {
    let (start, length) = (Instant::now(), limits::RANKING_SERVED_FOR);
    output::note(format_args!(
        "Browsers can load the ranking for another {}; Ctrl-C ends that now.",
        span(length)
    ));
    while start.elapsed() < length && !interrupt.is_requested() {
        thread::sleep(SIGNAL_POLL_INTERVAL);
    }
}

pub fn default_file() -> Result<PathBuf> {
    Ok(system::data_folder()?.join("canvas.termplace"))
}

/// It takes listeners that are bound already, so that a server that cannot listen leaves no new file behind.
pub fn start(
    listeners: Listeners,
    storage: StorageMode,
    canvas_options: &CanvasOptions,
    players_per_address: u32,
) -> Result<RunningServer> {
    let (mut game, mut needs_key) = (None, true);
    let file = match storage {
        StorageMode::Memory => None,
        StorageMode::Game { config, seats, takes_commands } => {
            (game, needs_key) = (Some((config, seats)), takes_commands);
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
    let (clock, new_key) = (Clock::start(), tls::generate_key()?);
    let (store, stored) = match &file {
        Some(path) => Store::open(path, canvas_options, &new_key, clock.now())?,
        None => Store::temporary(canvas_options, &new_key, clock.now())?,
    };
    let (endpoints, board, placements) =
        (listeners.endpoints(stored.invite_key), stored.board.clone(), stored.position);
    let key = needs_key.then(load_host_key_or_warn).flatten();
    let config =
        ServerConfig { players_per_address, invitation: Some(endpoints.invitation()), key, game };
    let (server, log) = ServerHandle::start(listeners.game, (store, stored), clock, config)?;
    let gateways = listeners.guests.open(server.connector(), clock)?;
    let _address_watcher = AddressWatcher::start(endpoints.clone(), server.connector())?;
    Ok(RunningServer {
        server,
        log,
        gateways,
        _address_watcher,
        endpoints,
        is_new: board.id == new_key.canvas_id() && placements == 0,
        board,
        placements,
        file,
        started_at: clock.moment(),
    })
}

fn load_host_key_or_warn() -> Option<HostKey> {
    let key = secrets::load_or_create_host_key();
    if let Err(error) = &key {
        output::note(format_args!("termplace: {error}; `admin` will not work"));
    }
    key.ok()
}
