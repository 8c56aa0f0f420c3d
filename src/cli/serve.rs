//! `termplace serve`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};
use serde_json::json;

use super::canvas_args::CanvasArgs;
use super::common::Common;
use super::hosting::{self, RunningServer, StorageMode};
use super::invitation::from_this_machine;
use super::listening::Ports;
use super::output;
use super::planning::{Applied, PlanFile};
use super::progress::Interrupt;
use crate::error::Result;
use crate::model::{DEFAULT_PORT, limits, span, text};
use crate::store::CanvasOptions;

const EXAMPLES: &str = "\
Examples:
  termplace serve                                 the default canvas, kept in the data folder
  termplace serve art.termplace --size 100x60     a canvas in a file of its own
  termplace serve --memory --cooldown 2s          a quick one that is not kept
  termplace serve --title \"Room 12\" --bank 3
  termplace serve 7a.termplace --plan lesson.toml
  termplace serve --ssh-port 2222                 also for guests with plain ssh";

/// Host a canvas, with no interface
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    #[command(flatten)]
    args: ServeArgs,
}

/// What `serve` and `host` share.
#[derive(Args)]
pub struct ServeArgs {
    /// The canvas file, made if it is not there [default: in the data folder]
    pub file: Option<PathBuf>,
    /// Set the canvas up from a TOML file, or from the built-in plan `class` or `party`
    #[arg(long)]
    plan: Option<PathBuf>,
    #[command(flatten)]
    pub ports: Ports,
    /// Store nothing: the canvas is gone when the server stops
    #[arg(long, conflicts_with = "file")]
    pub memory: bool,
    #[command(flatten)]
    canvas: CanvasArgs,
    /// How many players may come from one other machine or router
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = limits::DEFAULT_PLAYERS_PER_ADDRESS)]
    players_per_address: u32,
}

impl ServeArgs {
    /// Whether they say which server is meant.
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.memory || self.ports != Ports::default()
    }

    /// Reads the flags and the plan, and changes nothing.
    pub fn check(&mut self) -> Result<(CanvasOptions, Option<PlanFile>)> {
        let players_per_address = Some(self.players_per_address);
        let options = CanvasOptions {
            players_per_address,
            ..std::mem::take(&mut self.canvas).into_options()?
        };
        let mut plan = self.plan.as_deref().map(PlanFile::read).transpose()?;
        plan.iter_mut().for_each(|plan| plan.yield_to(&options));
        Ok((options, plan))
    }

    pub fn start(
        self,
        mut options: CanvasOptions,
        plan: Option<PlanFile>,
        common: &Common,
    ) -> Result<(RunningServer, Applied)> {
        let (storage, file) = match self.file {
            Some(path) => (StorageMode::File(path.clone()), Some(path)),
            None if self.memory => (StorageMode::Memory, None),
            None => (StorageMode::DataFolder, Some(hosting::default_file()?)),
        };
        plan.iter().try_for_each(|plan| plan.prepare(&mut options, file.as_deref()))?;
        let mut running =
            hosting::start(self.ports.listen()?, storage, &options, self.players_per_address)?;
        let Some(plan) = plan else { return Ok((running, Applied::default())) };
        let applied = plan.apply(&mut running.connect_as_host(common)?)?;
        running.board = running.connect_as_host(common)?.board().clone();
        Ok((running, applied))
    }
}

impl Serve {
    pub(super) fn run(mut self, common: &Common) -> Result<()> {
        let (options, plan) = self.args.check()?;
        let interrupt = Interrupt::watch()?;
        let (running, applied) = self.args.start(options, plan, common)?;
        output::warn(applied.notes);
        // A failure to print is ignored, so that the game goes on when nobody reads stdout.
        writeln!(io::stdout(), "{}", banner(&running, common.json)).ok();
        if common.json {
            output::warn(restrictions(&running));
        }

        running.run(&interrupt, |log| {
            for line in log {
                let time = jiff::ZonedDateTime::now();
                output::note(format_args!("{} {line}", time.strftime("%H:%M:%S")));
            }
            output::note("stopped");
        })
    }
}

fn banner(running: &RunningServer, as_json: bool) -> String {
    let RunningServer { endpoints, board, file, is_new, .. } = running;
    let file = file.as_ref().map(|path| path.display().to_string());
    if as_json {
        let mut banner = endpoints.to_json();
        banner["file"] = json!(file);
        banner["created"] = json!(is_new);
        return banner.to_string();
    }
    let (size, cooldown) = (board.size, span(board.settings.pace.cooldown));
    let kept = match file {
        Some(path) if *is_new => format!("It is saved in a new file, {path}."),
        Some(path) => {
            format!("It is saved in {path} ({}).", text::count(running.placements, "placement"))
        }
        None => "It is not saved, and is gone when the server stops.".to_owned(),
    };
    // The restrictions come last, since the QR code pushes the first lines off a small screen.
    let restrictions = restrictions(running).into_iter().map(|it| text::capitalized(&it) + "\n");
    format!(
        "Hosting a canvas of {size}, with a cooldown of {cooldown}.\n{kept}\n\n{}\n\n{}Ctrl-C stops the server.",
        endpoints.to_text(),
        String::from_iter(restrictions)
    )
}

/// What the host left in force that keeps people from playing, each with the command that ends it.
fn restrictions(running: &RunningServer) -> Vec<String> {
    let conditions = &running.board.conditions;
    let address = from_this_machine(running.endpoints.game);
    let is_default = address == ([127, 0, 0, 1], DEFAULT_PORT).into();
    let server = if is_default { String::new() } else { format!(" --server {address}") };
    let is_over = conditions.is_over(running.started_at);
    let all = [
        (is_over, "the event has finished, so nobody can place", "resume"),
        (conditions.paused && !is_over, "the canvas is paused, so nobody can place", "resume"),
        (conditions.doors_closed, "the canvas is closed to newcomers", "doors open"),
    ];
    let in_force = all.into_iter().filter(|&(is_in_force, ..)| is_in_force);
    in_force
        .map(|(_, what, verb)| format!("{what}; to reopen it: termplace admin {verb}{server}"))
        .collect()
}
