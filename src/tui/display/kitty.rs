//! Pictures by the kitty protocol.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use png::{BitDepth, ColorType, DeflateCompression, Encoder, EncodingError, Filter};
use ratatui::layout::Size;

use crate::tui::bitmap::Bitmap;

pub const DELETE_ALL: &str = "\x1b_Ga=d,d=A,q=2\x1b\\";
/// The protocol's limit for one command's data.
const CHUNK_BYTES: usize = 4096;

/// Shows a bitmap in `cells` from the cursor, in place of any other with this id.
///
/// It lies over the text, since a picture under the text spoils all colours in kitty 0.26 on Mesa's software renderer.
pub fn show(id: u32, bitmap: &Bitmap, cells: Size, out: &mut Vec<u8>) {
    let data = BASE64_STANDARD.encode(png(bitmap).expect("a PNG in memory can be written"));
    let Size { width, height } = cells;
    let mut keys = format!("a=T,f=100,i={id},p=1,c={width},r={height},C=1,");
    let mut chunks = data.as_bytes().chunks(CHUNK_BYTES).peekable();
    while let Some(chunk) = chunks.next() {
        let more = u8::from(chunks.peek().is_some());
        _ = write!(out, "\x1b_G{}q=2,m={more};", std::mem::take(&mut keys));
        out.extend(chunk);
        out.extend(b"\x1b\\");
    }
}

pub fn delete(id: u32, out: &mut Vec<u8>) {
    _ = write!(out, "\x1b_Ga=d,d=I,i={id},q=2\x1b\\");
}

fn png(bitmap: &Bitmap) -> Result<Vec<u8>, EncodingError> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, bitmap.area.size.width, bitmap.area.size.height);
    encoder.set_deflate_compression(DeflateCompression::Level(2));
    encoder.set_filter(Filter::NoFilter);
    let data = match bitmap.indexed(256) {
        Some((colors, indices)) => {
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(Vec::from_iter(colors.iter().flat_map(|it| &it[..3]).copied()));
            if colors.iter().any(|it| it[3] == 0) {
                encoder.set_trns(Vec::from_iter(colors.iter().map(|it| it[3])));
            }
            if colors.len() <= 16 {
                encoder.set_depth(BitDepth::Four);
                let pairs = indices.chunks(bitmap.width()).flat_map(|row| row.chunks(2));
                pairs.map(|pair| pair[0] << 4 | pair.get(1).unwrap_or(&0)).collect()
            } else {
                indices
            }
        }
        None => {
            encoder.set_color(ColorType::Rgba);
            bitmap.dots.concat()
        }
    };
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&data)?;
    writer.finish()?;
    Ok(file)
}
