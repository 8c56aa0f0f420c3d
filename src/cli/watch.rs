//! `termplace watch`

use std::time::Duration;

use clap::Args;

use super::common::Common;
use crate::client::{Client, Event};
use crate::error::Result;
use crate::formats;
use crate::model::{ColorIndex, Pixel};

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

fn report(pixel: Pixel, client: &Client, common: &Common) -> Result<()> {
    let (palette, position) = (&client.board().palette, pixel.position);
    common.report(
        formats::pixel::json(pixel, palette),
        format_args!("{} {} {}", position.x, position.y, palette.swatch(pixel.color).name),
    )
}
