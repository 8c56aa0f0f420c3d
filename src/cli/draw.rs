//! `termplace draw`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::common::Common;
use super::files::ImageArgs;
use crate::client::{Client, Event, Placement, TemplateProgress, Wanted};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Name, Pixel, Position, text};

const EXAMPLES: &str = "\
Examples:
  termplace draw logo.png --at 10,5
  termplace draw photo.jpg --at 0,0 --fit 32x32 --name robot";

/// Paint an image at the cooldown's pace, until the canvas matches it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Draw {
    /// A PNG, GIF, JPEG, WebP or BMP image; transparent pixels are left alone
    image: PathBuf,
    #[command(flatten)]
    image_args: ImageArgs,
}

impl Draw {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = common.connect()?;
        let (template, canvas_id) =
            (self.image_args.template(&self.image, client.board())?, client.board().id);
        client.follow()?;
        let name = Name::lossy(&common.join(&mut client)?);
        let mut progress = TemplateProgress::new(template, client.loaded_canvas()?, &name);
        let (total, mut placed) = (progress.progress().1, 0);
        let bar = super::progress::bar("drawing", total);
        while !progress.is_done() {
            bar.set_position(progress.progress().0);
            bar.set_message(format!(
                "{} of {},",
                progress.progress().0,
                text::count(total, "pixel")
            ));
            placed += u64::from(take_turn(&mut client, &mut progress)?);
            if client.board().id != canvas_id {
                return Err(Error::canvas_changed());
            }
            catch_up(&mut client, &mut progress)?;
        }
        drop(bar);
        common.report(
            json!({ "pixels": total, "placed": placed }),
            format_args!(
                "the canvas matches the image, after placing {}",
                text::count(placed, "pixel")
            ),
        )
    }
}

/// Claims a pixel, waits for the turn, and paints it if it is still wrong. Returns whether it did.
fn take_turn(client: &mut Client, progress: &mut TemplateProgress) -> Result<bool> {
    let is_protected = |position| client.board().conditions.is_protected(position);
    let is_claimed = |position: Position| {
        is_protected(position)
            || client.session().subscriptions.intents().iter().any(|it| it.position == position)
    };
    // A claim that is never acted on must not keep the image from being finished. Protected pixels
    // come last, and end the drawing with the server's refusal.
    let Some(Pixel { position, color }) = progress
        .next(is_claimed)
        .or_else(|| progress.next(is_protected))
        .or_else(|| progress.next(|_| false))
    else {
        return Ok(false);
    };
    client.set_wanted(Wanted {
        areas: vec![progress.template().area()],
        intent: Some(position),
        ..Wanted::default()
    });
    client.wait_for_turn()?;
    match client.place(position.x.into(), position.y.into(), client.color_of(color)) {
        Err(error) if error.kind() == ErrorKind::Locked => Ok(false),
        outcome => Ok(outcome? == Placement::Placed),
    }
}

fn catch_up(client: &mut Client, progress: &mut TemplateProgress) -> Result<()> {
    client.wait_until_current()?;
    while let Some(event) = client.next_event(Duration::ZERO)? {
        match event {
            Event::Pixel { x, y, color } => {
                progress.handle_pixel(Pixel::new(x as u16, y as u16, color.index()))
            }
            Event::Reloaded => progress.compare(client.loaded_canvas()?),
        }
    }
    Ok(())
}
