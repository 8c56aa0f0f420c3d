//! A history as an animated GIF.

use std::io::Write;
use std::time::Duration;

use super::picture::{Scaled, color_table};
use crate::error::{Context, Result};
use crate::model::{Canvas, Palette};

/// In hundredths of a second, as GIF counts.
const FRAME_CS: u64 = 5;
/// The finished picture stays for this part of the length, before the animation starts again.
const FINAL_PART: u64 = 6;

/// For each frame, the history's position and how long it shows. The first is the blank canvas.
/// Frames are an equal number of placements apart, so that a quiet night takes no time.
pub fn schedule(
    placements: u64,
    length: Duration,
    most_frames: u64,
) -> impl Iterator<Item = (u64, u16)> {
    let total_cs = (length.as_millis() as u64 / 10).max(2 * FRAME_CS);
    let moving_cs =
        if placements == 0 { 0 } else { total_cs - (total_cs / FINAL_PART).max(FRAME_CS) };
    let steps = (moving_cs / FRAME_CS).min(placements).min(most_frames);
    let frame = move |step: u64| {
        let shown_cs = moving_cs * (step + 1) / steps - moving_cs * step / steps;
        (placements * step / steps, shown_cs as u16)
    };
    (0..steps).map(frame).chain([(placements, (total_cs - moving_cs) as u16)])
}

/// Writes each frame as what has changed since the last.
pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    scaled: Scaled,
    unchanged: u8,
    shown: Option<Canvas>,
}

const WRITE_FAILED: &str = "cannot write the animation";

impl<W: Write> Animation<W> {
    pub fn new(palette: &Palette, scaled: Scaled, out: W) -> Result<Self> {
        let ((width, height), mut table) = (scaled.size(), color_table(palette));
        table.extend([0; 3]);
        let mut encoder = gif::Encoder::new(out, width, height, &table).or_failed(WRITE_FAILED)?;
        encoder.set_repeat(gif::Repeat::Infinite).or_failed(WRITE_FAILED)?;
        Ok(Self { encoder, scaled, unchanged: palette.len() as u8, shown: None })
    }

    pub fn frame(&mut self, canvas: &Canvas, shown_cs: u16) -> Result<()> {
        let mut cells = canvas.cells().to_vec();
        for (cell, old) in cells.iter_mut().zip(self.shown.iter().flat_map(Canvas::cells)) {
            if cell == old {
                *cell = self.unchanged;
            }
        }
        let rows: Vec<&[u8]> = cells.chunks_exact(canvas.size().width().into()).collect();
        let has_changed = |row: &&[u8]| row.iter().any(|&cell| cell != self.unchanged);
        let first = rows.iter().position(has_changed).unwrap_or(0);
        let band = &rows[first..=rows.iter().rposition(has_changed).unwrap_or(0)];
        let (width, height) = (self.scaled.size().0, band.len() as u16 * self.scaled.factor());
        let mut pixels = Vec::with_capacity(usize::from(width) * usize::from(height));
        for row in self.scaled.rows(band.iter().copied()) {
            pixels.extend(row);
        }
        let frame = gif::Frame {
            delay: shown_cs,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(self.unchanged),
            top: first as u16 * self.scaled.factor(),
            width,
            height,
            buffer: pixels.into(),
            ..gif::Frame::default()
        };
        self.shown = Some(canvas.clone());
        self.encoder.write_frame(&frame).or_failed(WRITE_FAILED)
    }

    pub fn finish(self) -> Result<()> {
        self.encoder.into_inner().map(drop).or_failed(WRITE_FAILED)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedule_runs_from_blank_to_finished_in_the_length_asked_for() {
        for (placements, seconds) in [(0, 10), (1, 1), (7, 600), (10_000_000, 10)] {
            let frames =
                Vec::from_iter(schedule(placements, Duration::from_secs(seconds), u64::MAX));
            assert_eq!((frames[0].0, frames[frames.len() - 1].0), (0, placements));
            assert!(frames.is_sorted_by(|a, b| a.0 < b.0) && frames.iter().all(|it| it.1 >= 5));
            assert_eq!(frames.iter().map(|it| u64::from(it.1)).sum::<u64>(), seconds * 100);
        }
    }
}
