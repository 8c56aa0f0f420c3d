//! `termplace link`

use clap::Args;
use serde_json::json;

use super::common::{Common, connect_to};
use super::invitation::qr_text;
use super::output;
use crate::client::{Client, Identity};
use crate::error::{Error, Result};
use crate::model::{LinkCode, Name, Query, Reason, Report, limits, span};

const EXAMPLES: &str = "\
Examples:
  termplace link --server 192.168.1.20              a code for another of your devices
  termplace link K7RX-4ACE --server 192.168.1.20    on that other device

A player's devices share one lock, team and score.";

/// Play as one player on several devices
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Link {
    /// Make this machine a device of the player whose code this is [default: print a code]
    code: Vec<String>,
}

impl Link {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        if self.code.is_empty() {
            let mut client = common.connect()?;
            common.join_known(&mut client)?;
            return print_code(&mut client, None, common);
        }
        let code = self.code.concat();
        let mut client =
            connect_to(common.server()?.with_invite_key(LinkCode::parse(&code).map(|_| &*code)))?;
        let files = client.token_files()?;
        client.driver().session.join(Identity::linking(&code, files.for_linking()?));
        let player = client.wait_until_joined().inspect_err(|error| {
            if error.refusal().is_some_and(|why| why.reason != Reason::Claimed) {
                files.stop_linking();
            }
        })?;
        if let Some(old) = files.finish_linking(&Name::lossy(&player), &common.name())? {
            let old = old.display();
            output::note(format_args!(
                "termplace: the earlier identity called {player} is now {old}"
            ));
        }
        let (server, name) = (common.server()?, shell_words::quote(&player));
        common.report(
            json!({ "player": player }),
            format_args!("linked to {player}; to play: {} --name {name}", server.join_command()),
        )
    }
}

/// Without a name, for the client's own player.
pub(super) fn print_code(client: &mut Client, name: Option<Name>, common: &Common) -> Result<()> {
    let Report::LinkCode { player, code } = client.ask(Query::LinkCode(name))? else {
        return Err(Error::wrong_report());
    };
    let invitation = client.session().feed.invitation();
    let url = invitation.and_then(|it| it.page_for_code(&code));
    let ways = invitation.map(|it| it.lines_for_code(&code)).unwrap_or_default().join("\n    ");
    let (picture, life) = (qr_text(url.as_deref()), span(limits::LINK_CODE_LIFE));
    common.report(
        json!({ "player": player, "code": code, "url": url }),
        format_args!(
            "{picture}The code {code} makes one device {player}'s, within {life}. There, use:\n\n    {ways}"
        ),
    )
}
