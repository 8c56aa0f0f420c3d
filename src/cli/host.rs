//! `termplace host`

use std::net::TcpStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use clap::Args;

use super::common::{Common, open};
use super::display::DisplayArgs;
use super::invitation::from_this_machine;
use super::planning::{Applied, PlanFile};
use super::progress::Interrupt;
use super::serve::ServeArgs;
use super::server_log::ServerLog;
use super::{admin, bare, diagnostics, output};
use crate::client::{Address, Client};
use crate::error::{Error, Result};
use crate::model::{Query, Report};
use crate::store::CanvasOptions;
use crate::tui::{self, DisplayOptions};

const EXAMPLES: &str = "\
Examples:
  termplace host                                 the default canvas, or the one that is being served
  termplace host 7a.termplace --plan class       a lesson with four teams and their flags
  termplace host 7a.termplace --plan plan.toml   a plan that the console has saved";

/// Run an event from one screen, starting the server if none is running
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Host {
    #[command(flatten)]
    args: ServeArgs,
    #[command(flatten)]
    display: DisplayArgs,
}

impl Host {
    pub(super) fn run(mut self, common: &Common) -> Result<()> {
        let (display, (options, plan)) = (self.display.options()?, self.args.check()?);
        tui::require_terminal()?;
        let here = from_this_machine(self.args.ports.address());
        let is_served = || TcpStream::connect_timeout(&here, Duration::from_secs(1)).is_ok();
        let named =
            common.chosen_server()?.filter(|_| common.has_server_flag() || !self.args.is_given());
        match named.or_else(|| is_served().then(|| here.into())) {
            Some(address) => {
                let mut client = attach(address, &self.args, &options, common)?;
                let applied = plan.map(|plan| plan.apply(&mut client)).transpose()?;
                console(client, false, &applied.unwrap_or_default(), display)
            }
            None => serve_with_console(self.args, options, plan, display, common),
        }
    }
}

fn console(
    client: Client,
    owns_server: bool,
    plan: &Applied,
    display: DisplayOptions,
) -> Result<()> {
    diagnostics::with_full_screen(|| {
        tui::host(client.into_driver(), owns_server, &plan.notes, display)
    })
}

/// A command line that asks for another canvas than the running one must not attach to that.
fn attach(
    address: Address,
    args: &ServeArgs,
    options: &CanvasOptions,
    common: &Common,
) -> Result<Client> {
    let mut client = open(address)?;
    admin::unlock(&mut client, common)?;
    let Report::File(served) = client.ask(Query::File)? else { return Err(Error::wrong_report()) };
    let is_served = |file| {
        served
            .as_ref()
            .is_some_and(|it| dunce::canonicalize(it).ok() == dunce::canonicalize(file).ok())
    };
    if args.file.as_ref().is_some_and(|it| !is_served(it)) || (args.memory && served.is_some()) {
        let served = served.unwrap_or("a canvas that is not saved".to_owned());
        return Err(Error::bad_input(format!(
            "this machine already serves {served}; a plain `termplace host` attaches to that, and --port N hosts a second canvas"
        )));
    }
    bare::check_flags(options, client.board())?;
    Ok(client)
}

fn serve_with_console(
    args: ServeArgs,
    options: CanvasOptions,
    plan: Option<PlanFile>,
    display: DisplayOptions,
    common: &Common,
) -> Result<()> {
    let (mut running, applied) = args.start(options, plan, common)?;
    let client = running.connect_as_host(common);
    let (server_log, _) = ServerLog::start(running.log)?;
    // The server has a thread of its own, and the room should not lose it to a bug in a screen.
    let outcome = catch_unwind(AssertUnwindSafe(|| console(client?, true, &applied, display))).unwrap_or_else(|_| {
        output::note("termplace: the console has failed, and the server goes on. `termplace host` in another terminal opens a new one, and Ctrl-C here stops the server.");
        let interrupt = Interrupt::watch()?;
        while running.server.is_running() && !interrupt.is_requested() {
            std::thread::sleep(Duration::from_millis(100));
        }
        Err(Error::failed("the console has failed"))
    });
    let stopped = running.server.stop();
    server_log.finish();
    stopped.and(outcome)
}
