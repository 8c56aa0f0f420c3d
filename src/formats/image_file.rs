//! The pixels of an image file, within the limits.

use std::io::{BufRead, Seek};

use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};

use crate::model::limits;

/// Whether a file that starts like this is an image, of a kind that can be read or not.
pub fn is_image(start: &[u8]) -> bool {
    image::guess_format(start).is_ok()
}

pub fn decode(file: impl BufRead + Seek) -> Result<RgbaImage, String> {
    let mut reader =
        ImageReader::new(file).with_guessed_format().map_err(|error| error.to_string())?;
    if reader.format().is_none_or(|format| !format.reading_enabled()) {
        return Err("it is not a PNG, GIF, JPEG, WebP or BMP image".to_owned());
    }
    let mut room = image::Limits::default();
    room.max_alloc = Some(u64::from(limits::READ_IMAGE_SIDE).pow(2) * 8);
    reader.limits(room);
    let damaged = |error: image::ImageError| format!("the image is damaged ({error})");
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let ((width, height), most) = (decoder.dimensions(), limits::READ_IMAGE_SIDE);
    if width.max(height) > most || width.min(height) == 0 {
        return Err(format!("an image is 1x1 to {most}x{most} pixels, not {width}x{height}"));
    }
    // A phone stores a photo on its side, with a note to turn it.
    let orientation = decoder.orientation();
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if let Ok(orientation) = orientation {
        image.apply_orientation(orientation);
    }
    Ok(image.into_rgba8())
}
