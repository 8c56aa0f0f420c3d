//! `termplace admin`

mod roster;
mod verbs;

use std::time::Duration;

use clap::Args;
use serde_json::json;
use verbs::Verb;

use super::common::{Common, given_token};
use super::output;
use super::progress::Interrupt;
use super::stage_progress::StageProgress;
use crate::client::Client;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{AdminCommand, AdminResult, Reason, Refusal};
use crate::secrets;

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
  termplace admin merge ana-2 ana
  termplace admin team add red
  termplace admin template flag.png --at 2,2 --team red
  termplace admin quiz --questions 5
  termplace admin quiz --accept ana
  termplace admin finish-in 5m
  termplace admin new-round
  termplace admin kick ben --server 192.168.1.20 --name ana    as the moderator ana

AREA is X,Y,WxH. WHEN is a time like 2026-05-04T12:00:00Z, or how long ago, like 10m.";

/// Moderate and run the event, on the host's machine or as a moderator
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Admin {
    #[command(subcommand)]
    verb: Verb,
}

impl Admin {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = connect(common)?;
        let Some(command) = self.verb.into_command(client.board())? else {
            return roster::print(&mut client, common);
        };
        let result @ AdminResult { number, report, pixels, at, .. } =
            &run_command(&mut client, command)?;
        common.report(
            json!({ "number": number, "report": report, "pixels": pixels, "time": at.rfc3339() }),
            result,
        )?;
        if result.can_undo && !common.json {
            let server = common.chosen_server()?.map(|address| format!(" --server {address}"));
            let name = common.name.as_ref().filter(|_| !client.session().host.is_unlocked());
            let name = name.map(|name| format!(" --name {}", shell_words::quote(name.as_str())));
            let flags = server.unwrap_or_default() + &name.unwrap_or_default();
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
    let (mut client, name) = (common.connect()?, common.name());
    match unlock(&mut client, common) {
        Err(error) if error.kind() == ErrorKind::Refused => {
            let is_known = given_token()?.is_some() || client.has_identity(&name);
            if is_known && common.join(&mut client).is_ok() && client.session().can_moderate() {
                return Ok(client);
            }
            let name = client.session().player().map_or(&name, |player| player.name());
            let why = if is_known { "is no moderator" } else { "has not played from here" };
            Err(error.advise(&format!(
                "a moderator gives the --name that they play under, and {name} {why}"
            )))
        }
        unlocked => unlocked.map(|()| client),
    }
}

fn unlock(client: &mut Client, common: &Common) -> Result<()> {
    let refused = |message: String| Error::refused(Refusal::new(Reason::NotHost, message));
    let advice = "admin works on the host's machine, as the user who runs the server";
    let key = secrets::load_host_key().map_err(|error| refused(format!("{error}; {advice}")))?;
    match client.unlock(key)? {
        true => Ok(()),
        false => Err(refused(format!("{} is another machine; {advice}", common.server()?))),
    }
}
