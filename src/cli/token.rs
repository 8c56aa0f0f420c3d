//! `termplace token`

use clap::Args;
use serde_json::json;

use super::common::Common;
use crate::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  termplace token
  termplace token --name robot --server 192.168.1.20";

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
        let token = client.session().player().map(|player| player.identity().token.to_hex());
        let token =
            token.ok_or_else(|| Error::failed("the server has changed to another canvas"))?;
        common.report(json!({ "player": player, "token": token }), &token)
    }
}
