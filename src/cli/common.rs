//! The options that every command takes.

use std::fmt::Display;
use std::path::Path;

use clap::Args;
use serde_json::{Value, json};

use super::output;
use crate::client::{Address, Client, Credentials, Keyring, Naming};
use crate::error::{Error, Result};
use crate::formats::picture::Scaled;
use crate::model::{DEFAULT_PORT, Name, Reason, Refusal, Token};
use crate::system;

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The server to talk to, or its page's URL [default: $TERMPLACE_SERVER, or 127.0.0.1:7522]
    #[arg(long, global = true, value_name = "HOST[:PORT]", overrides_with = "server")]
    server: Option<String>,
    /// The player to be [default: your login name]
    #[arg(long, global = true)]
    pub name: Option<Name>,
    /// Print JSON, one object a line
    #[arg(long, global = true)]
    pub json: bool,
}

impl Common {
    pub fn has_server_flag(&self) -> bool {
        self.server.as_ref().is_some_and(|text| !text.is_empty())
    }

    /// Read only when needed, so that an empty or stale variable troubles no other command.
    pub fn chosen_server(&self) -> Result<Option<Address>> {
        let variable =
            || Some(std::env::var_os("TERMPLACE_SERVER")?.to_string_lossy().into_owned());
        let text = self.server.clone().or_else(variable).filter(|text| !text.is_empty());
        text.map(|text| {
            text.parse().map_err(|why| Error::bad_input(format!("bad server '{text}': {why}")))
        })
        .transpose()
    }

    pub fn server(&self) -> Result<Address> {
        let this_machine = std::net::SocketAddr::from(([127, 0, 0, 1], DEFAULT_PORT));
        Ok(self.chosen_server()?.unwrap_or(this_machine.into()))
    }

    /// For a script, which says on stderr when it waits for the server.
    pub fn connect(&self) -> Result<Client> {
        connect_to(self.server()?)
    }

    pub fn name(&self) -> Name {
        self.name.clone().unwrap_or_else(|| Name::lossy(&login_name()))
    }

    /// Makes a script's client the player of `TERMPLACE_TOKEN`, or else of the name.
    pub fn join(&self, client: &mut Client) -> Result<String> {
        client.join_with(credentials(Naming::Script(self.name()))?)
    }

    /// Like [`Self::join`], but makes no new player.
    pub fn join_known(&self, client: &mut Client) -> Result<String> {
        let name = self.name();
        if given_token()?.is_none() && !client.token_files()?.has(&name) {
            let why =
                format!("{name} has not played from here; give the --name that you play under");
            return Err(Error::refused(Refusal::new(Reason::NotJoined, why)));
        }
        self.join(client)
    }

    /// What a command that is shown to the user needs in order to reach the same server.
    pub fn server_flag(&self) -> Result<String> {
        Ok(self.chosen_server()?.map(|address| format!(" --server {address}")).unwrap_or_default())
    }

    /// Prints a result in the form that was asked for.
    pub fn report(&self, json: Value, plain: impl Display) -> Result<()> {
        if self.json { output::print(json) } else { output::print(plain) }
    }

    pub fn report_image(&self, path: &Path, scaled: Scaled) -> Result<()> {
        let (path, (width, height)) = (path.display().to_string(), scaled.size());
        self.report(
            json!({ "file": path, "width": width, "height": height }),
            format_args!("wrote {path} ({width}x{height})"),
        )
    }
}

pub fn connect_to(address: Address) -> Result<Client> {
    Client::open_with(address, given_token().unwrap_or(None), |line| {
        output::note(format_args!("termplace: {line}"))
    })
}

/// For a screen, which says itself when it waits.
pub fn open(address: Address) -> Result<Client> {
    Client::open_with(address, given_token()?, |_| {})
}

/// `TERMPLACE_TOKEN`, or else the token that this machine keeps for a name.
pub fn credentials(naming: Naming) -> Result<Credentials> {
    Ok(match given_token()? {
        Some(token) => Credentials::Given(Some(token)),
        None => Credentials::Stored(Keyring::new(system::data_folder()?, naming)),
    })
}

pub fn given_token() -> Result<Option<Token>> {
    let text = std::env::var_os("TERMPLACE_TOKEN").filter(|text| !text.is_empty());
    let complaint = "TERMPLACE_TOKEN is no token, which is 64 digits and letters from a to f";
    text.map(|text| Token::from_hex(&text.to_string_lossy()).ok_or(Error::bad_input(complaint)))
        .transpose()
}

fn login_name() -> String {
    let named = |variable| std::env::var(variable).ok().filter(|name| !name.is_empty());
    let home = || Some(std::env::home_dir()?.file_name()?.to_string_lossy().into_owned());
    ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(named).or_else(home).unwrap_or_default()
}
