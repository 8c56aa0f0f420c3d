//! `termplace token`

use clap::Args;
use serde_json::json;

use super::common::{Common, given_token};
use super::output;
use crate::error::{ErrorKind, Result};
use crate::model::{Edit, Name, Request, Token};
use crate::system;

const EXAMPLES: &str = "\
Examples:
  termplace token
  termplace token --name robot --server 192.168.1.20

With TERMPLACE_TOKEN set to a token, the other commands play as its player, whatever --name says.";

/// Print a token with which a bot plays as you, until you revoke it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PrintToken {}

impl PrintToken {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = common.connect()?;
        if let (None, Some(token)) = (&common.name, given_token()?) {
            return print(&common.join(&mut client)?, token, common);
        }
        let (name, files) = (common.name(), client.token_files()?);
        let player = client.join(name.as_str())?;
        if common.name.is_some() && name.key() != Name::lossy(&player).key() {
            output::note(format_args!(
                "termplace: this is {player}'s token; one who plays elsewhere finds theirs there"
            ));
        }
        let mut add = |token| client.request(Request::Edit(Edit::AddBot(token))).map(|_| token);
        let token = match files.bot(&name).map(&mut add) {
            Some(Err(error)) if error.kind() != ErrorKind::Refused => return Err(error),
            Some(Ok(token)) => token,
            // There has been none, or it is revoked.
            _ => {
                add(system::random_token()?).and_then(|it| files.set_bot(&name, it).map(|()| it))?
            }
        };
        print(&player, token, common)
    }
}

fn print(player: &str, token: Token, common: &Common) -> Result<()> {
    common.report(json!({ "player": player, "token": token.to_hex() }), token.to_hex())
}
