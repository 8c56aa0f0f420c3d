//! `termplace join`

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use clap::Args;
use serde_json::json;

use super::common::{Common, credentials, open};
use super::display::DisplayArgs;
use super::files::ImageArgs;
use super::{diagnostics, output};
use crate::client::{Address, Client, Found, Naming, search_everywhere};
use crate::error::{Context, Error, Result};
use crate::model::{Arrival, text};
use crate::secrets;
use crate::tui::{self, DisplayOptions, Options};

const EXAMPLES: &str = "\
Examples:
  termplace join                                   look for a server on this network
  termplace join 192.168.1.20
  termplace join art-room.local:7600 --name ana
  termplace join 192.168.1.20 --template logo.png --at 10,5
  termplace join 192.168.1.20 --watch              for a projector
  termplace join --json                            only list the servers";

const NONE_FOUND: &str = "no server answered on this network; ask the host for the address on their \
    screen, and run `termplace join ADDRESS`. A firewall (UDP 7522), a VPN, or guest Wi-Fi that keeps \
    devices apart can hide a server";

/// Play on a canvas
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Join {
    /// The server, as HOST, HOST:PORT or its page's URL [default: look on this network]
    address: Option<Address>,
    /// Show the whole canvas as large as it goes, without playing
    #[arg(long, conflicts_with_all = ["image", "bell"])]
    watch: bool,
    /// An image to copy, shown over the canvas
    #[arg(long = "template", value_name = "FILE")]
    image: Option<PathBuf>,
    #[command(flatten)]
    image_args: ImageArgs,
    /// Ring the terminal's bell when the lock ends
    #[arg(long)]
    bell: bool,
    #[command(flatten)]
    display: DisplayArgs,
}

impl Join {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let given =
            self.address.map_or_else(|| common.chosen_server(), |address| Ok(Some(address)))?;
        if given.is_none() && common.json {
            return search()?.iter().try_for_each(print_json);
        }
        let display = self.display.options()?;
        tui::require_terminal()?;
        let client = open(given.map_or_else(|| choose(search()?), Ok)?)?;
        if self.watch {
            return diagnostics::with_full_screen(|| tui::project(client.into_driver(), display));
        }
        let template =
            self.image.map(|path| self.image_args.template(&path, client.board())).transpose()?;
        play(
            client,
            Options { template, bell: self.bell, ..Options::default() },
            display,
            None,
            common,
        )
    }
}

pub(super) fn play(
    client: Client,
    options: Options,
    display: DisplayOptions,
    warnings: Option<Receiver<String>>,
    common: &Common,
) -> Result<()> {
    let naming =
        common.name.clone().map_or_else(|| Naming::FirstFree(common.name()), Naming::Exactly);
    let mut driver = client.into_driver();
    if let Ok(key) = secrets::load_host_key() {
        driver.offer_key(key);
    }
    driver.session.compete(true);
    driver.play_as(credentials(naming)?, Arrival::Ask)?;
    diagnostics::with_full_screen(|| tui::play(driver, &common.name(), options, display, warnings))
}

fn search() -> Result<Vec<Found>> {
    let found = search_everywhere().or_failed("cannot search the network")?;
    if found.is_empty() { Err(Error::failed(NONE_FOUND)) } else { Ok(found) }
}

fn print_json(Found { address, title, size, players }: &Found) -> Result<()> {
    let (address, width, height) = (address.to_string(), size.width(), size.height());
    output::print(
        json!({ "address": address, "title": title, "width": width, "height": height, "online": players }),
    )
}

fn choose(mut found: Vec<Found>) -> Result<Address> {
    for (number, Found { address, title, size, players }) in (1..).zip(&found) {
        let title = if title.is_empty() { "termplace" } else { title };
        let players = text::count((*players).into(), "player");
        output::print(format_args!("{number:>3}  {title}  ({size}, {players}) at {address:#}"))?;
    }
    let mut choice = (found.len() == 1).then_some(1);
    while choice.is_none() {
        output::print(format_args!("Which one? Type 1 to {}, and Enter.", found.len()))?;
        let line =
            io::stdin().lines().next().and_then(io::Result::ok).filter(|line| line.trim() != "q");
        let line = line.ok_or_else(|| Error::failed("no server was chosen"))?;
        choice = line.trim().parse().ok().filter(|number| (1..=found.len()).contains(number));
    }
    Ok(found.swap_remove(choice.unwrap_or(1) - 1).address)
}
