//! `termplace`, with no command.

use std::net::TcpStream;
use std::time::Duration;

use clap::Args;

use super::canvas_args::CanvasArgs;
use super::common::{Common, open};
use super::display::DisplayArgs;
use super::hosting::{self, StorageMode};
use super::invitation::from_this_machine;
use super::join;
use super::listening::Ports;
use super::server_log::ServerLog;
use crate::client::Client;
use crate::error::{Error, Result};
use crate::model::{Board, Size, limits};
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
    #[command(flatten)]
    canvas: CanvasArgs,
}

impl Bare {
    pub fn is_given(&self) -> bool {
        self.ports != Ports::default() || self.memory || self.canvas != CanvasArgs::default()
    }

    pub(super) fn run(self, display: &DisplayArgs, common: &Common) -> Result<()> {
        let display = display.options()?;
        tui::require_terminal()?;
        let elsewhere = common.chosen_server()?.filter(|_| !self.is_given());
        let canvas_options =
            CanvasOptions { default_size: Size::ONE_SCREEN, ..self.canvas.into_options()? };
        let join = |address| {
            let client = open(address)?;
            check_flags(&canvas_options, client.board())?;
            join::play(client, Options::default(), display, None, common)
        };
        if let Some(elsewhere) = elsewhere {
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
        let mut running = hosting::start(listeners, storage, &canvas_options, players_per_address)?;
        let (server_log, serious_lines) = ServerLog::start(running.log)?;
        let options = Options {
            hosting: Some(running.endpoints.invitation()),
            canvas_file: running.file.map(|path| path.display().to_string()),
            ..Options::default()
        };
        let played = Client::open(from_this_machine(running.endpoints.game).into())
            .and_then(|client| join::play(client, options, display, Some(serious_lines), common));
        let stopped = running.server.stop();
        server_log.finish();
        stopped.and(played)
    }
}

/// The same command line in a second terminal joins. One that asks for another canvas must not.
pub fn check_flags(wanted: &CanvasOptions, running: &Board) -> Result<()> {
    let Board { size, palette, settings, .. } = running;
    let flags = [
        ("--size", wanted.size.is_some_and(|it| it != *size)),
        ("--palette", wanted.palette.as_ref().is_some_and(|it| !it.same_colors(palette))),
        ("--cooldown", wanted.cooldown.is_some_and(|it| it != settings.pace.cooldown)),
        ("--bank", wanted.bank.is_some_and(|it| it != settings.pace.bank)),
        ("--title", wanted.title.as_ref().is_some_and(|it| *it != settings.title)),
    ];
    match flags.into_iter().find(|&(_, differs)| differs) {
        Some((flag, _)) => Err(Error::bad_input(format!(
            "this machine already hosts a canvas with another {flag}; leave the flag out to join \
             it, or host a second one with `termplace serve FILE --port N`"
        ))),
        None => Ok(()),
    }
}
