//! A timeline as a series of pictures, and as a GIF.

use std::io::Write;
use std::time::Duration;

use crate::error::Result;
use crate::formats::picture::Scaled;
use crate::formats::timelapse::{Animation, schedule};
use crate::model::{Area, Canvas, Pixel, Position, Size};
use crate::store::Timeline;

pub const USUAL_LENGTH: Duration = Duration::from_secs(10);
/// A small canvas is enlarged to about this many pixels across.
const USUAL_SIDE: u16 = 640;
/// The frames of a timelapse that is sent to somebody have about this many of the canvas's pixels in all.
const SENT_PIXELS: usize = 32_000_000;
/// The history is read this many steps at a time.
const BATCH_STEPS: u64 = 1 << 14;

pub struct Timelapse {
    /// It must fit the canvas.
    pub area: Area,
    pub length: Duration,
    pub scaled: Scaled,
    pub most_frames: u64,
}

pub fn usual_scale(size: Size) -> u16 {
    (USUAL_SIDE / size.width().max(size.height())).max(1)
}

impl Timelapse {
    /// One that is small enough to send, since a large canvas gets fewer frames.
    pub fn to_send(size: Size) -> Result<Self> {
        let (scaled, most_frames) =
            (Scaled::for_animation(size, usual_scale(size))?, SENT_PIXELS / size.area());
        Ok(Self {
            area: size.into(),
            length: USUAL_LENGTH,
            scaled,
            most_frames: most_frames.max(4) as u64,
        })
    }

    /// Only the placements in its area take time. `on_frame` gets each picture, and how much is done from 0 to 1.
    pub fn write(
        &self,
        timeline: &Timeline,
        out: impl Write,
        mut on_frame: impl FnMut(&Canvas, f64) -> Result<()>,
    ) -> Result<()> {
        let palette = &timeline.board().palette;
        let total = match self.area == timeline.board().size.into() {
            true => timeline.len(),
            false => self.batches(timeline).map(|it| Ok(it?.len() as u64)).sum::<Result<_>>()?,
        };
        let mut animation = Animation::new(palette, self.scaled, out)?;
        let mut frames = schedule(total, self.length, self.most_frames).peekable();
        let mut show_due =
            |canvas: &Canvas, painted: u64| match frames.next_if(|it| it.0 == painted) {
                Some((_, shown_cs)) => {
                    on_frame(canvas, if total == 0 { 1.0 } else { painted as f64 / total as f64 })?;
                    animation.frame(canvas, shown_cs)
                }
                None => Ok(()),
            };
        let (mut canvas, mut painted) = (Canvas::filled(self.area.size, palette.blank()), 0);
        for batch in self.batches(timeline) {
            for pixel in batch? {
                show_due(&canvas, painted)?;
                canvas.set(pixel);
                painted += 1;
            }
        }
        show_due(&canvas, painted)?;
        animation.finish()
    }

    /// The placements in its area, counted from that area's corner.
    fn batches(&self, timeline: &Timeline) -> impl Iterator<Item = Result<Vec<Pixel>>> {
        let (area, corner) = (self.area, self.area.corner);
        (0..timeline.len()).step_by(BATCH_STEPS as usize).map(move |from| {
            let mut pixels = Vec::new();
            timeline.travel(from, from + BATCH_STEPS, |Pixel { position, color }| {
                if area.contains(position) {
                    pixels.push(Pixel {
                        position: Position::new(position.x - corner.x, position.y - corner.y),
                        color,
                    });
                }
            })?;
            Ok(pixels)
        })
    }
}
