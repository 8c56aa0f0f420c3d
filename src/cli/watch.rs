//! `termplace watch`

use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::common::Common;
use crate::client::{Client, Event};
use crate::error::Result;
use crate::model::{ColorIndex, Pixel, Swatch};

const EXAMPLES: &str = "\
Examples:
  termplace watch
  termplace watch --json > pixels.jsonl";

/// Print each pixel as it is placed
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Watch {}

impl Watch {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = common.connect()?;
        client.follow()?;
        let mut told = client.loaded_canvas()?.clone();
        loop {
            match client.next_event(Duration::MAX)? {
                Some(Event::Pixel { x, y, color }) => {
                    let pixel = Pixel::new(x as u16, y as u16, color.index());
                    told.set(pixel);
                    report(pixel, &client, common)?;
                }
                // What was missed comes out as the difference, so a reader's copy stays right.
                Some(Event::Reloaded) => {
                    let before = std::mem::replace(&mut told, client.loaded_canvas()?.clone());
                    let blank = client.board().palette.blank();
                    for (position, &color) in told.size().positions().zip(told.cells()) {
                        if before.get(position).unwrap_or(blank).0 != color {
                            report(Pixel { position, color: ColorIndex(color) }, &client, common)?;
                        }
                    }
                }
                None => {}
            }
        }
    }
}

fn report(Pixel { position, color }: Pixel, client: &Client, common: &Common) -> Result<()> {
    let Swatch { rgb, name } = client.board().palette.swatch(color);
    common.report(
        json!({ "x": position.x, "y": position.y, "color": rgb.to_string() }),
        format_args!("{} {} {name}", position.x, position.y),
    )
}
