//! `termplace get`

use clap::Args;

use super::common::Common;
use super::values;
use crate::error::{Error, Result};
use crate::formats;
use crate::model::{Query, Report, Swatch, countdown};

const EXAMPLES: &str = "\
Examples:
  termplace get 10 5
  termplace get 10 5 --json --server 192.168.1.20";

/// Show one pixel, and who placed it
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Get {
    /// The column, from 0 at the left
    #[arg(value_parser = values::coordinate)]
    x: u32,
    /// The row, from 0 at the top
    #[arg(value_parser = values::coordinate)]
    y: u32,
}

impl Get {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = common.connect()?;
        let position = client.locate(self.x, self.y)?;
        let Report::Author { pixel, author } = client.ask(Query::Author(position))? else {
            return Err(Error::wrong_report());
        };
        let Swatch { rgb, name } = client.board().palette.swatch(pixel.color);
        let story = author.as_ref().map_or("never painted".to_owned(), |author| {
            format!("placed by {} {} ago", author.name, countdown(author.age))
        });
        let player = author.map(|author| author.name);
        common.report(
            formats::pixel::json_with_player(pixel, &client.board().palette, player.as_deref()),
            format_args!("{position} is {name} ({rgb}), {story}"),
        )
    }
}
