//! A whole canvas, compressed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Canvas, Size, zlib};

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

    /// Inflates no more than the stated size. Each cell has to be less than `colors`.
    pub fn unpack(&self, colors: usize) -> Result<Canvas, String> {
        let area = self.size.area();
        let mut cells = match self.depth {
            8 => inflate(&self.zlib, area)?,
            4 => {
                let pairs = inflate(&self.zlib, area.div_ceil(2))?;
                pairs.iter().flat_map(|pair| [pair >> 4, pair & 15]).collect()
            }
            other => return Err(format!("a snapshot of depth {other}")),
        };
        cells.truncate(area);
        if cells.iter().max().is_some_and(|&highest| usize::from(highest) >= colors) {
            return Err("the snapshot has a colour outside the palette".to_owned());
        }
        Ok(Canvas::from_cells(self.size, cells).expect("the length was checked"))
    }
}

fn inflate(zlib: &[u8], length: usize) -> Result<Vec<u8>, String> {
    let bytes = zlib::inflate(zlib, length).map_err(|error| error.to_string())?;
    if bytes.len() != length {
        return Err("the snapshot's length does not match its size".to_owned());
    }
    Ok(bytes)
}
