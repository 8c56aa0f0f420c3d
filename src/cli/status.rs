//! `termplace status`

use clap::Args;

use super::common::Common;
use crate::error::Result;
use crate::formats::status;
use crate::model::{Board, Settings, countdown, span};

const EXAMPLES: &str = "\
Examples:
  termplace status
  termplace status --json --server 192.168.1.20";

/// Describe a server's canvas
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Status {}

impl Status {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let client = common.connect()?;
        let Board { size, palette, settings: Settings { title, pace }, conditions, .. } =
            client.board();
        let left = conditions.time_left(client.now());
        let protected = Vec::from_iter(conditions.protected.iter().map(ToString::to_string));
        let doors = if conditions.doors_closed { "closed" } else { "open" };
        let (online, placements) =
            (client.session().feed.online(), client.session().feed.position());
        let names = Vec::from_iter(palette.iter().map(|(_, swatch)| &*swatch.name));
        let rows = [
            ("title", title.clone()),
            ("size", size.to_string()),
            ("palette", names.join(", ")),
            ("cooldown", span(pace.cooldown)),
            ("bank", pace.bank.to_string()),
            ("online", format!("{} playing, {} watching", online.players, online.watchers)),
            ("placements", placements.to_string()),
            (
                "placing",
                conditions
                    .check_open(client.now())
                    .map_or_else(|why| why.message, |()| "open".to_owned()),
            ),
            ("finishes in", left.filter(|left| !left.is_zero()).map(countdown).unwrap_or_default()),
            ("doors", doors.to_owned()),
            ("protected", protected.join(" ")),
            ("banner", conditions.banner.clone()),
        ];
        let rows = rows.iter().filter(|(_, value)| !value.is_empty());
        common.report(
            status::json(client.board(), online, placements, client.now()),
            rows.map(|(label, value)| format!("{label:<12}{value}")).collect::<Vec<_>>().join("\n"),
        )
    }
}
