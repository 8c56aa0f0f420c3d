//! The whole canvas as one compressed message.

use std::borrow::Cow;

use super::frame::Malformed;
use super::parts::Snapshot;
use crate::model::{Canvas, Palette, Size, zlib};

pub fn pack(canvas: &Canvas, position: u64) -> Snapshot {
    let cells = canvas.cells();
    let (depth, packed) = if cells.iter().max() < Some(&16) {
        let pair = |pair: &[u8]| pair[0] << 4 | pair.get(1).unwrap_or(&0);
        (4, Cow::Owned(cells.chunks(2).map(pair).collect()))
    } else {
        (8, Cow::Borrowed(cells))
    };
    let zlib = zlib::deflate(&packed);
    Snapshot { position, width: canvas.size().width(), height: canvas.size().height(), depth, zlib }
}

pub fn unpack(snapshot: &Snapshot, palette: &Palette) -> Result<Canvas, Malformed> {
    let (size, cells) = unpack_cells(snapshot)?;
    if cells.iter().max().is_some_and(|&highest| usize::from(highest) >= palette.len()) {
        return Err(Malformed::content("the snapshot has a colour outside the palette"));
    }
    Ok(Canvas::from_cells(size, cells).expect("the length was checked"))
}

/// Inflates no more than the stated size, which is itself checked first.
pub(super) fn unpack_cells(snapshot: &Snapshot) -> Result<(Size, Vec<u8>), Malformed> {
    let size = Size::new(snapshot.width.into(), snapshot.height.into());
    let size = size.map_err(Malformed::Content)?;
    let cells = match snapshot.depth {
        8 => inflate(&snapshot.zlib, size.area())?,
        4 => {
            let pairs = inflate(&snapshot.zlib, size.area().div_ceil(2))?;
            let mut cells: Vec<u8> = pairs.iter().flat_map(|pair| [pair >> 4, pair & 15]).collect();
            cells.truncate(size.area());
            cells
        }
        other => return Err(Malformed::content(format_args!("a snapshot of depth {other}"))),
    };
    Ok((size, cells))
}

fn inflate(zlib: &[u8], length: usize) -> Result<Vec<u8>, Malformed> {
    let bytes = zlib::inflate(zlib, length).map_err(Malformed::content)?;
    if bytes.len() != length {
        return Err(Malformed::content("the snapshot's length does not match its size"));
    }
    Ok(bytes)
}
