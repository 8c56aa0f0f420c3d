//! A history as CSV, in the columns of the 2022 dataset.

use std::io::{self, Write};

use crate::formats::csv_cell::text_cell;
use crate::model::{Position, Rgb, WallTime};

pub struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "timestamp,user_id,pixel_color,coordinate")?;
        Ok(Self(out))
    }

    pub fn row(
        &mut self,
        at: WallTime,
        author: &str,
        color: Rgb,
        position: Position,
    ) -> io::Result<()> {
        writeln!(self.0, "{} UTC,{},{color},\"{position}\"", spaced(at), text_cell(author))
    }
}

fn spaced(at: WallTime) -> impl std::fmt::Display {
    at.utc().strftime("%Y-%m-%d %H:%M:%S%.3f")
}
