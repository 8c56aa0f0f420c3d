//! The command line: a file for each command.

mod address_watcher;
mod admin;
mod backup;
mod bare;
mod canvas_args;
mod common;
mod completions;
mod devices;
mod diagnostics;
mod display;
mod draw;
mod export;
mod files;
mod get;
mod history;
mod host;
mod hosting;
mod import;
mod interfaces;
mod invitation;
mod join;
mod link;
mod listening;
mod log_file;
mod output;
mod planning;
mod progress;
mod put;
mod quiz;
mod replay;
mod report;
mod salvage;
mod serve;
mod server_log;
mod stage_progress;
mod standings;
mod status;
mod timelapse;
mod token;
mod values;
mod watch;

use std::process::ExitCode;

use clap::error::ErrorKind as Usage;
use clap::{CommandFactory, Parser, Subcommand};
use common::Common;

use crate::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  termplace                       play on this machine, hosting if nobody is
  termplace --cooldown 3s         the same, at a quicker pace
  termplace host --plan class     run a lesson or a party from one screen
  termplace serve --size 100x60   host, with no interface
  termplace join 192.168.1.20     play on somebody else's canvas
  termplace put 10 5 red          place a pixel from a script
  termplace quiz play             play a buzzer quiz against two bots

Exit codes: 0 done, 1 failed, 2 bad arguments or input file, 3 refused by the server.";

/// A shared pixel canvas for the terminal.
///
/// With no command, joins the server on this machine, or hosts one and joins it.
#[derive(Parser)]
#[command(name = "termplace", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    display: display::DisplayArgs,
    #[command(flatten)]
    bare: bare::Bare,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Host(host::Host),
    Serve(serve::Serve),
    Join(join::Join),
    Put(put::Put),
    Get(get::Get),
    Status(status::Status),
    Standings(standings::PrintStandings),
    Watch(watch::Watch),
    Draw(draw::Draw),
    Token(token::PrintToken),
    Link(link::Link),
    Devices(devices::Devices),
    Export(export::Export),
    Timelapse(timelapse::Timelapse),
    Replay(replay::Replay),
    Report(report::SaveReport),
    History(history::PrintHistory),
    Import(import::Import),
    Backup(backup::Backup),
    Salvage(salvage::Salvage),
    Admin(admin::Admin),
    Quiz(quiz::Quiz),
    Completions(completions::Completions),
}

/// The description of the whole command line, from which completions and a man page are made.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    // Past a limit on file size, a write should fail like any other, not end the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();
    let outcome = match Cli::try_parse() {
        Ok(cli) => diagnostics::start().and_then(|()| cli.run()),
        Err(usage) => explain_usage(&usage),
    };
    diagnostics::flush();
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    output::note(format_args!("termplace: {error}"));
    ExitCode::from(error.exit_code())
}

impl Cli {
    fn run(self) -> Result<()> {
        let Self { command, display, bare, common } = self;
        let Some(command) = command else { return bare.run(&display, &common) };
        if bare.is_given() {
            let message = "the options for hosting go after the command that takes them";
            return Err(Error::bad_input(message));
        }
        if let Some(flag) = display.given() {
            return Err(Error::bad_input(format!("{flag} goes after the command that takes it")));
        }
        match command {
            Command::Host(host) => host.run(&common),
            Command::Serve(serve) => serve.run(&common),
            Command::Join(join) => join.run(&common),
            Command::Put(put) => put.run(&common),
            Command::Get(get) => get.run(&common),
            Command::Status(status) => status.run(&common),
            Command::Standings(standings) => standings.run(&common),
            Command::Watch(watch) => watch.run(&common),
            Command::Draw(draw) => draw.run(&common),
            Command::Token(token) => token.run(&common),
            Command::Link(link) => link.run(&common),
            Command::Devices(devices) => devices.run(&common),
            Command::Export(export) => export.run(&common),
            Command::Timelapse(timelapse) => timelapse.run(&common),
            Command::Replay(replay) => replay.run(&common),
            Command::Report(report) => report.run(&common),
            Command::History(history) => history.run(&common),
            Command::Import(import) => import.run(&common),
            Command::Backup(backup) => backup.run(&common),
            Command::Salvage(salvage) => salvage.run(&common),
            Command::Admin(admin) => admin.run(&common),
            Command::Quiz(quiz) => quiz.run(&common),
            Command::Completions(completions) => completions.run(Self::command()),
        }
    }
}

/// Prints help that was asked for, and makes any complaint of clap's into one line.
fn explain_usage(usage: &clap::Error) -> Result<()> {
    if matches!(usage.kind(), Usage::DisplayHelp | Usage::DisplayVersion) {
        usage.print().ok();
        return Ok(());
    }
    let text = usage.to_string();
    let parts = text.trim_start_matches("error: ").split("\n\n").map(str::trim);
    let useful =
        |part: &&str| !["Usage:", "For more", "tip: to pass"].iter().any(|it| part.starts_with(it));
    let complaint = parts.filter(useful).collect::<Vec<_>>().join("; ");
    Err(Error::bad_input(format!("{complaint} (see --help)")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_help_has_examples_and_they_all_parse() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<&str> =
                help.lines().filter(|it| it.starts_with("  termplace")).collect();
            assert!(!examples.is_empty(), "{} has no examples", command.get_name());
            for example in examples {
                let typed = example.trim().split("  ").next().unwrap().split(" > ").next().unwrap();
                let words =
                    typed.split('"').enumerate().flat_map(|(index, part)| match index % 2 {
                        0 => part.split_whitespace().collect(),
                        _ => vec![part],
                    });
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
            // The many verbs of `admin` share its examples.
            commands.extend(
                command.get_subcommands().filter(|_| command.get_name() != "admin").cloned(),
            );
        }
    }
}
