//! `termplace join`

use clap::Args;

use super::Common;
use crate::client::{Address, Client, Keyring, Naming};
use crate::error::Result;
use crate::system;
use crate::tui::{self, Options};

const EXAMPLES: &str = "\
Examples:
  termplace join 192.168.1.20
  termplace join art-room.local:7600 --name ana";

/// Play on a canvas
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Join {
    /// The server, as HOST or HOST:PORT
    address: Option<Address>,
}

impl Join {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        tui::require_terminal()?;
        let address = self.address.map_or_else(|| common.server(), Ok)?;
        play(address, Options::default(), common)
    }
}

pub(super) fn play(address: Address, options: Options, common: &Common) -> Result<()> {
    let naming =
        common.name.clone().map_or_else(|| Naming::FirstFree(common.name()), Naming::Exactly);
    let mut driver = Client::greet(address)?.into_driver();
    driver.play_as(Keyring::new(system::data_folder()?, naming))?;
    driver.session.follow();
    tui::play(driver, options)
}
