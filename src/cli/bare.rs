//! `termplace`, with no command.

use std::net::TcpStream;
use std::time::Duration;

use clap::Args;

use super::common::Common;
use super::display::DisplayArgs;
use super::hosting::{self, StorageMode};
use super::invitation::from_this_machine;
use super::join;
use super::listening::Ports;
use super::server_log::ServerLog;
use crate::client::Client;
use crate::error::Result;
use crate::formats::palette;
use crate::model::limits;
use crate::store::CanvasOptions;
use crate::tui::{self, Options};

#[derive(Args)]
#[command(next_help_heading = "Options when hosting")]
pub struct Bare {
    #[command(flatten)]
    ports: Ports,
    /// Store nothing: the canvas is gone when you quit
    #[arg(long)]
    memory: bool,
}

impl Bare {
    pub fn is_given(&self) -> bool {
        self.ports != Ports::default() || self.memory
    }

    pub(super) fn run(self, display: &DisplayArgs, common: &Common) -> Result<()> {
        let depth = display.depth()?;
        tui::require_terminal()?;
        let join =
            |address| join::play(Client::open(address)?, Options::default(), depth, None, common);
        if let Some(elsewhere) = common.chosen_server()?.filter(|_| !self.is_given()) {
            return join(elsewhere);
        }
        let here = from_this_machine(self.ports.address());
        let is_served = || TcpStream::connect_timeout(&here, Duration::from_secs(1)).is_ok();
        let listeners = match (!is_served()).then(|| self.ports.listen()) {
            Some(Ok(listeners)) => listeners,
            // Another terminal may have started hosting since the first look.
            Some(Err(error)) if !is_served() => return Err(error),
            _ => return join(here.into()),
        };
        let storage = if self.memory { StorageMode::Memory } else { StorageMode::DataFolder };
        let players_per_address = limits::DEFAULT_PLAYERS_PER_ADDRESS;
        let mut running = hosting::start(
            listeners,
            storage,
            &CanvasOptions::new(palette::default()),
            players_per_address,
        )?;
        let (server_log, serious_lines) = ServerLog::start(running.log)?;
        let options =
            Options { hosting: Some(running.endpoints.invitation()), ..Options::default() };
        let played = Client::open(from_this_machine(running.endpoints.game).into())
            .and_then(|client| join::play(client, options, depth, Some(serious_lines), common));
        let stopped = running.server.stop();
        server_log.finish();
        stopped.and(played)
    }
}
