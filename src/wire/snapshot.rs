//! The whole canvas as one compressed message.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::frame::Malformed;
use crate::model::{Canvas, Palette, Size, zlib};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub position: u64,
    pub size: Size,
    /// Bits for each pixel in `zlib` once inflated: 4 or 8.
    pub depth: u8,
    #[serde(with = "serde_bytes")]
    pub zlib: Vec<u8>,
}

impl Snapshot {
    pub fn pack(canvas: &Canvas, position: u64) -> Self {
        let cells = canvas.cells();
        let (depth, packed) = if cells.iter().max() < Some(&16) {
            let pair = |pair: &[u8]| pair[0] << 4 | pair.get(1).unwrap_or(&0);
            (4, Cow::Owned(cells.chunks(2).map(pair).collect()))
        } else {
            (8, Cow::Borrowed(cells))
        };
        Self { position, size: canvas.size(), depth, zlib: zlib::deflate(&packed) }
    }

    /// Inflates no more than the stated size.
    pub fn unpack(&self, palette: &Palette) -> Result<Canvas, Malformed> {
        let area = self.size.area();
        let mut cells = match self.depth {
            8 => inflate(&self.zlib, area)?,
            4 => {
                let pairs = inflate(&self.zlib, area.div_ceil(2))?;
                pairs.iter().flat_map(|pair| [pair >> 4, pair & 15]).collect()
            }
            other => return Err(Malformed::content(format_args!("a snapshot of depth {other}"))),
        };
        cells.truncate(area);
        if cells.iter().max().is_some_and(|&highest| usize::from(highest) >= palette.len()) {
            return Err(Malformed::content("the snapshot has a colour outside the palette"));
        }
        Ok(Canvas::from_cells(self.size, cells).expect("the length was checked"))
    }
}

fn inflate(zlib: &[u8], length: usize) -> Result<Vec<u8>, Malformed> {
    let bytes = zlib::inflate(zlib, length).map_err(Malformed::content)?;
    if bytes.len() != length {
        return Err(Malformed::content("the snapshot's length does not match its size"));
    }
    Ok(bytes)
}
