//! An image, read as colours of a palette.

use std::io::{BufRead, Seek};

use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage, imageops};

use crate::model::{IndexedImage, Palette, Rgb, Size, limits};

/// Whether a file that starts like this is an image, of a kind that can be read or not.
pub fn is_image(start: &[u8]) -> bool {
    image::guess_format(start).is_ok()
}

/// Transparent pixels are left out, and the rest take the nearest colour. An image larger than
/// `fit` is scaled down to it, keeping its shape.
pub fn read(
    file: impl BufRead + Seek,
    palette: &Palette,
    fit: Option<Size>,
) -> Result<IndexedImage, String> {
    let mut image = decode(file)?;
    if let Some(fit) = fit {
        image = shrink(image, fit);
    }
    let size = Size::new(image.width(), image.height())
        .map_err(|limit| format!("{limit}; --fit WxH scales it down"))?;
    // Caches each RGB value's palette index plus one, with 0 for unknown. Zeroed pages cost nothing.
    let mut known = vec![0_u8; 1 << 24];
    let nearest = |&image::Rgba([red, green, blue, alpha])| {
        let known = &mut known[u32::from_be_bytes([0, red, green, blue]) as usize];
        if *known == 0 {
            *known = palette.nearest(Rgb([red, green, blue])).0 + 1;
        }
        if alpha < 128 { IndexedImage::CLEAR } else { *known - 1 }
    };
    Ok(IndexedImage::new(size, image.pixels().map(nearest).collect())
        .expect("there is a cell for each pixel"))
}

fn decode(file: impl BufRead + Seek) -> Result<RgbaImage, String> {
    let mut reader =
        ImageReader::new(file).with_guessed_format().map_err(|error| error.to_string())?;
    if reader.format().is_none_or(|format| !format.reading_enabled()) {
        return Err("it is not a PNG, GIF, JPEG or BMP image".to_owned());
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

/// Averages with each pixel weighted by its opacity, so that a hidden colour does not bleed in.
fn shrink(mut image: RgbaImage, fit: Size) -> RgbaImage {
    let ratio = |room: u16, side: u32| f64::from(room) / f64::from(side);
    let ratio = ratio(fit.width(), image.width()).min(ratio(fit.height(), image.height()));
    if ratio >= 1.0 {
        return image;
    }
    let reweigh = |image: &mut RgbaImage, weigh: fn(u32, u32) -> u32| {
        for image::Rgba([channels @ .., alpha]) in image.pixels_mut() {
            *channels =
                channels.map(|channel| weigh(channel.into(), (*alpha).into()).min(255) as u8);
        }
    };
    let side = |side: u32| ((f64::from(side) * ratio).round() as u32).max(1);
    reweigh(&mut image, |channel, alpha| channel * alpha / 255);
    let mut small = imageops::thumbnail(&image, side(image.width()), side(image.height()));
    reweigh(&mut small, |channel, alpha| channel * 255 / alpha.max(1));
    small
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::{ImageFormat, Rgba};

    use super::*;
    use crate::formats::palette;

    fn colors(
        image: impl Into<DynamicImage>,
        format: ImageFormat,
        fit: Option<&str>,
    ) -> Result<Vec<u8>, String> {
        let mut file = Cursor::new(Vec::new());
        image.into().write_to(&mut file, format).unwrap();
        file.rewind().unwrap();
        let stencil = read(file, &palette::default(), fit.map(|fit| fit.parse().unwrap()))?;
        Ok(stencil.cells().to_vec())
    }

    #[test]
    fn each_kind_of_image_gives_the_nearest_colours() {
        let pixels = [[250, 10, 10, 255], [0, 0, 0, 255], [9, 9, 9, 0]];
        let image = DynamicImage::from(RgbaImage::from_fn(3, 1, |x, _| Rgba(pixels[x as usize])));
        for format in [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp] {
            assert_eq!(
                colors(image.clone(), format, None),
                Ok(vec![5, 3, IndexedImage::CLEAR]),
                "{format:?}"
            );
        }
        assert_eq!(
            colors(image.to_rgba16(), ImageFormat::Png, None),
            Ok(vec![5, 3, IndexedImage::CLEAR])
        );
        let grey = image::GrayImage::from_fn(2, 1, |x, _| image::Luma([[255, 130][x as usize]]));
        assert_eq!(colors(grey, ImageFormat::Png, None), Ok(vec![0, 2]));
        let photo = image::RgbImage::from_pixel(2, 1, image::Rgb([0, 0, 230]));
        assert_eq!(colors(photo, ImageFormat::Jpeg, None), Ok(vec![13, 13]));
    }

    #[test]
    fn shrinking_keeps_the_shape_and_hidden_colours_stay_hidden() {
        let pixel = |x, y| {
            Rgba(if x % 2 + y % 2 == 0 || x > 1 { [0, 255, 255, 0] } else { [229, 0, 0, 255] })
        };
        let image = RgbaImage::from_fn(4, 2, pixel);
        assert_eq!(
            colors(image.clone(), ImageFormat::Png, Some("2x2")),
            Ok(vec![5, IndexedImage::CLEAR])
        );
        assert_eq!(colors(image, ImageFormat::Png, Some("9x9")).unwrap().len(), 8);
    }

    #[test]
    fn images_past_a_limit_are_refused_with_it() {
        let strip =
            |width| colors(image::GrayImage::new(width, 1), ImageFormat::Png, None).unwrap_err();
        assert!(strip(8193).contains("8192x8192"));
        assert!(strip(5000).contains("--fit"));
    }
}
