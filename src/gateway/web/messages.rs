//! What a page is sent besides the protocol's messages. It may change in any release.

use axum::body::Bytes;
use serde::{Deserialize, Serialize};

use crate::model::Pixel;
use crate::wire::Area;

/// The first byte of a binary message.
#[derive(Clone, Copy, Debug)]
pub enum BinaryKind {
    /// `x, y, color` for each pixel, as 16-bit numbers with the low byte first.
    Pixels,
    /// A piece of the canvas's zlib.
    Canvas,
    /// A piece of the template's.
    Template,
}

/// Says that the pieces of a picture follow.
#[derive(Serialize, Deserialize)]
pub enum PictureMessage {
    /// The pixels that come from here on are newer than this canvas.
    NewCanvas(PictureHeader),
    NewTemplate(Option<PictureHeader>),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PictureHeader {
    pub area: Area,
    /// As in the protocol's `Snapshot`.
    pub depth: u8,
    pub zlib_bytes: u32,
}

pub fn pixels(pixels: &[Pixel]) -> Bytes {
    let numbers = pixels
        .iter()
        .flat_map(|Pixel { position, color }| [position.x, position.y, color.0.into()]);
    [BinaryKind::Pixels as u8].into_iter().chain(numbers.flat_map(u16::to_le_bytes)).collect()
}
