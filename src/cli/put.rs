//! `termplace put`

use clap::Args;
use serde_json::json;

use super::common::Common;
use super::values;
use crate::client::Placement;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{ColorIndex, Swatch};

const EXAMPLES: &str = "\
Examples:
  termplace put 10 5 red
  termplace put 10 6 \"#0083C7\" --wait --name robot --server 192.168.1.20";

/// Place one pixel, and return once it is confirmed
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Put {
    /// The column, from 0 at the left
    #[arg(value_parser = values::coordinate)]
    x: u32,
    /// The row, from 0 at the top
    #[arg(value_parser = values::coordinate)]
    y: u32,
    /// A colour's name, its index, or #RRGGBB
    color: String,
    /// Sit out the lock, instead of exiting with 3
    #[arg(long)]
    wait: bool,
}

impl Put {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let Self { x, y, .. } = self;
        let mut client = common.connect()?;
        // A mistake in the arguments creates no player.
        let (color, position) = (client.color(&self.color)?, client.locate(x, y)?);
        let player = common.join(&mut client)?;
        let placement = match self.wait {
            true => client.place_in_turn(x, y, color),
            false => client.place(x, y, color).map_err(suggest_waiting),
        }?;
        let Swatch { rgb, name } = client.board().palette.swatch(ColorIndex(color.index()));
        let changed = placement == Placement::Placed;
        common.report(
            json!({ "x": x, "y": y, "color": rgb.to_string(), "player": player, "changed": changed }),
            match changed {
                true => format!("placed {name} at {position}"),
                false => format!("{position} is {name} already; no turn was spent"),
            },
        )
    }
}

fn suggest_waiting(error: Error) -> Error {
    if error.kind() == ErrorKind::Locked { error.advise("--wait sits it out") } else { error }
}
