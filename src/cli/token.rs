//! `termplace token`

use clap::Args;
use serde_json::json;

use super::common::Common;
use super::output;
use crate::error::{Error, Result};
use crate::model::Name;

const EXAMPLES: &str = "\
Examples:
  termplace token
  termplace token --name robot --server 192.168.1.20

With TERMPLACE_TOKEN set to a token, the other commands play as its player, whatever --name says.";

/// Print a player's token, with which a bot plays as them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PrintToken {}

impl PrintToken {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = common.connect()?;
        let player = match &common.name {
            Some(name) => client.join(name.as_str())?,
            None => common.join(&mut client)?,
        };
        if common.name.as_ref().is_some_and(|name| name.key() != Name::lossy(&player).key()) {
            output::note(format_args!(
                "termplace: this is {player}'s token; one who plays elsewhere finds theirs there"
            ));
        }
        let token = client.session().player().map(|player| player.identity().token.to_hex());
        let token = token.ok_or_else(Error::canvas_changed)?;
        common.report(json!({ "player": player, "token": token }), &token)
    }
}
