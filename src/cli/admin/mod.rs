//! `termplace admin`

mod plan;
mod quiz;
mod roster;
mod verbs;

use std::time::Duration;

use clap::{Args, Subcommand};
use serde_json::json;
use verbs::Verb;

use super::common::Common;
use super::progress::Interrupt;
use super::stage_progress::StageProgress;
use super::{devices, link, output};
use crate::client::Client;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{AdminCommand, AdminResult, Invitation, InviteKey, Name, Reason, Refusal};
use crate::{secrets, system};

/// How often a command that waits looks for Ctrl-C.
const INTERRUPT_CHECK: Duration = Duration::from_millis(100);

const EXAMPLES: &str = "\
Examples:
  termplace admin players
  termplace admin ban mallory --rollback
  termplace admin rollback ben --since 5m
  termplace admin rollback ben --area 10,5,20x8
  termplace admin undo
  termplace admin undo 12
  termplace admin restore 0,0,64x40 --to 10m
  termplace admin fill 10,5,20x8 white
  termplace admin doors closed
  termplace admin say \"Five minutes left\"
  termplace admin rename xXx_ben ben
  termplace admin confirm
  termplace admin devices ana
  termplace admin revoke ana 7
  termplace admin merge ana-2 ana
  termplace admin team add red
  termplace admin template flag.png --at 2,2 --team red
  termplace admin quiz --questions 5
  termplace admin quiz plants.xlsx --mode everyone --in-order --manual
  termplace admin quiz --next
  termplace admin quiz --accept ana --question 3
  termplace admin finish-in 5m
  termplace admin new-round
  termplace admin plan > lesson.toml
  termplace admin kick ben --server 192.168.1.20 --name ana    as the moderator ana

AREA is X,Y,WxH. WHEN is a time like 2026-05-04T12:00:00Z, or how long ago, like 10m.";

/// Moderate and run the event, on the host's machine or as a moderator
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Admin {
    #[command(subcommand)]
    action: Action,
}

/// The questions, what needs an answer to one first, and the plain verbs.
#[derive(Subcommand)]
enum Action {
    /// List everyone who has joined, and those who wait to be admitted or confirmed
    Players,
    /// Give those who have come back on a new device their players
    Confirm {
        /// The codes on their screens, or their names [default: every claim that is not in doubt]
        #[arg(value_name = "CODE|NAME")]
        claims: Vec<String>,
    },
    /// List a player's devices
    Devices {
        #[arg(value_name = "NAME")]
        player: Name,
    },
    /// Print a code that makes one new device a player's
    Link {
        #[arg(value_name = "NAME")]
        player: Name,
    },
    /// Print the link that lets strangers in
    Invitation {
        /// Make a new one; the old one stops working, and players go on
        #[arg(long)]
        replace: bool,
    },
    /// Print the present set-up as a plan, for `serve --plan` and `host --plan`
    Plan(plan::PlanArgs),
    /// Run a quiz round for everyone online; each right answer earns a bonus pixel
    Quiz(Box<quiz::RunQuiz>),
    #[command(flatten)]
    Verb(Box<Verb>),
}

impl Admin {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = connect(common)?;
        let command = match self.action {
            Action::Players => return roster::print(&mut client, common),
            Action::Devices { player } => return devices::print(&mut client, Some(player), common),
            Action::Link { player } => return link::print_code(&mut client, Some(player), common),
            Action::Invitation { replace: true } => {
                AdminCommand::Invitation(InviteKey(system::random()?))
            }
            Action::Invitation { .. } => {
                let link = client.invitation()?.link();
                return common.report(json!({ "invitation": link }), &link);
            }
            Action::Confirm { claims } => roster::confirmation(&mut client, &claims)?,
            Action::Plan(plan) => match plan.run(&mut client, common)? {
                Some(command) => command,
                None => return Ok(()),
            },
            Action::Quiz(quiz) => match quiz.run(&mut client, common)? {
                Some(command) => command,
                None => return Ok(()),
            },
            Action::Verb(verb) => verb.into_command(client.board())?,
        };
        let new_key = if let AdminCommand::Invitation(key) = command { Some(key) } else { None };
        let result @ AdminResult { number, report, pixels, at, .. } =
            &run_command(&mut client, command)?;
        let mut json =
            json!({ "number": number, "report": report, "pixels": pixels, "time": at.rfc3339() });
        let mut plain = result.to_string();
        if let Some(key) = new_key {
            let link = Invitation { key, ..client.invitation()?.clone() }.link();
            (json["invitation"], plain) = (json!(link), format!("{plain}\n{link}"));
        }
        common.report(json, plain)?;
        if result.can_undo && !common.json {
            let name = common.name.as_ref().filter(|_| !client.session().host.is_unlocked());
            let name = name.map(|name| format!(" --name {}", shell_words::quote(name.as_str())));
            let flags = common.server_flag()? + &name.unwrap_or_default();
            output::note(format_args!("To take that back: termplace admin undo {number}{flags}"));
        }
        Ok(())
    }
}

/// Shows the progress of a long command, and cancels it on Ctrl-C.
fn run_command(client: &mut Client, command: AdminCommand) -> Result<AdminResult> {
    let (interrupt, mut display) = (Interrupt::watch()?, StageProgress::default());
    let mut is_cancelled = false;
    client.driver().session.admin(command);
    loop {
        if let Some(result) = client.admin_answer(INTERRUPT_CHECK)? {
            if is_cancelled {
                display.note("termplace: it was too late to cancel");
            }
            return Ok(result);
        }
        if let Some(progress) = client.session().host.progress() {
            display.show(&progress.doing, progress.percent);
        }
        if interrupt.is_requested() && !std::mem::replace(&mut is_cancelled, true) {
            client.driver().session.cancel_admin();
            display.note("termplace: cancelling; press Ctrl-C again to leave without waiting");
        }
    }
}

/// As the host where the key allows that, and otherwise as a player who is a moderator.
fn connect(common: &Common) -> Result<Client> {
    let mut client = common.connect()?;
    let error = match unlock(&mut client, common) {
        Err(error) if error.kind() == ErrorKind::Refused => error,
        unlocked => return unlocked.map(|()| client),
    };
    let why = match common.join_known(&mut client) {
        Ok(_) if client.session().player().is_some_and(|it| it.profile().is_moderator) => {
            return Ok(client);
        }
        Ok(name) => format!("{name} is no moderator"),
        Err(error) => error.to_string(),
    };
    Err(error.advise(&format!("it also works for a moderator, but {why}")))
}

pub fn unlock(client: &mut Client, common: &Common) -> Result<()> {
    let refused = |message: String| Error::refused(Refusal::new(Reason::NotHost, message));
    let advice = "admin works on the host's machine, as the user who runs the server";
    let key = secrets::load_host_key().map_err(|error| refused(format!("{error}; {advice}")))?;
    match client.unlock(key)? {
        true => Ok(()),
        false => Err(refused(format!("{} is another machine; {advice}", common.server()?))),
    }
}
