//! An image, read as colours of a palette.

use std::collections::HashMap;
use std::io::{BufRead, Seek};

use image::{Rgba, RgbaImage, imageops};

use super::image_file;
use crate::model::{IndexedImage, Palette, Position, Rgb, Size};

/// A picture is flat art if so few colours cover nine tenths of it.
const FLAT_COLORS: usize = 32;
const SAMPLE_PIXELS: usize = 1 << 16;
/// Fewer dots than this may lie on a dot template's grid by chance.
const FEWEST_DOTS: usize = 4;

/// Transparent pixels are left out, and the rest take the nearest colour. An image larger than
/// `fit` is scaled down to it, keeping its shape. One with nothing in it is refused.
pub fn read(
    file: impl BufRead + Seek,
    palette: &Palette,
    fit: Option<Size>,
) -> Result<IndexedImage, String> {
    let image = image_file::decode(file)?;
    let image = dots(&image).unwrap_or(image);
    let (width, height) = fit.map_or(image.dimensions(), |fit| fitted(image.dimensions(), fit));
    let size =
        Size::new(width, height).map_err(|limit| format!("{limit}; --fit WxH scales it down"))?;
    // Caches each RGB value's palette index plus one, with 0 for unknown. Zeroed pages cost nothing.
    let mut known = vec![0_u8; 1 << 24];
    let nearest = |pixel @ &Rgba([red, green, blue, _]): &Rgba<u8>| {
        let known = &mut known[u32::from_be_bytes([0, red, green, blue]) as usize];
        if *known == 0 {
            *known = palette.nearest(Rgb([red, green, blue])).0 + 1;
        }
        if is_solid(pixel) { *known - 1 } else { IndexedImage::CLEAR }
    };
    let cells = if (width, height) == image.dimensions() {
        image.pixels().map(nearest).collect()
    } else if is_flat(&image) {
        shrink_by_majority(
            &Vec::from_iter(image.pixels().map(nearest)),
            image.width() as usize,
            size,
        )
    } else {
        shrink_by_average(image, width, height).pixels().map(nearest).collect()
    };
    let image = IndexedImage::new(size, cells).expect("there is a cell for each pixel");
    if image.cells().iter().all(|&cell| cell == IndexedImage::CLEAR) {
        return Err(format!(
            "at {} the image is transparent all over, so there is nothing to paint",
            image.size()
        ));
    }
    Ok(image)
}

/// The image as large as it fits in `room`, in its own shape and with no new colours.
pub fn resized(image: &IndexedImage, room: Size) -> IndexedImage {
    let (width, height) = (u32::from(image.size().width()), u32::from(image.size().height()));
    let side = |own: u32, other_room: u16, other: u32| {
        ((own * u32::from(other_room) + other / 2) / other).max(1)
    };
    let size = Size::new(
        side(width, room.height(), height).min(room.width().into()),
        side(height, room.width(), width).min(room.height().into()),
    );
    let size = size.expect("it is no larger than a size that exists");
    IndexedImage::new(size, shrink_by_majority(image.cells(), width as usize, size))
        .expect("there is a cell for each pixel")
}

fn is_solid(Rgba([.., alpha]): &Rgba<u8>) -> bool {
    *alpha >= 128
}

/// The picture in one of r/place's templates, which have a dot at one place of each 3x3 pixels.
fn dots(image: &RgbaImage) -> Option<RgbaImage> {
    let solid = || image.enumerate_pixels().filter(|(_, _, pixel)| is_solid(pixel));
    let (left, top) = solid().next().map(|(x, y, _)| (x % 3, y % 3))?;
    let (width, height) = ((image.width() - left).div_ceil(3), (image.height() - top).div_ceil(3));
    let is_dotted =
        solid().all(|(x, y, _)| (x % 3, y % 3) == (left, top)) && solid().count() >= FEWEST_DOTS;
    is_dotted.then(|| RgbaImage::from_fn(width, height, |x, y| image[(3 * x + left, 3 * y + top)]))
}

fn fitted((width, height): (u32, u32), fit: Size) -> (u32, u32) {
    let ratio = |room: u16, side: u32| f64::from(room) / f64::from(side);
    let ratio = ratio(fit.width(), width).min(ratio(fit.height(), height)).min(1.0);
    [width, height].map(|side| ((f64::from(side) * ratio).round() as u32).max(1)).into()
}

fn is_flat(image: &RgbaImage) -> bool {
    // An odd step keeps the sample from lining up in a few columns.
    let step = (image.pixels().len() / SAMPLE_PIXELS) | 1;
    let mut counts = HashMap::new();
    for pixel in image.pixels().step_by(step).filter(|pixel| is_solid(pixel)) {
        *counts.entry(pixel).or_insert(0_usize) += 1;
    }
    let mut counts = Vec::from_iter(counts.into_values());
    counts.sort_unstable();
    10 * counts.iter().rev().take(FLAT_COLORS).sum::<usize>() >= 9 * counts.iter().sum::<usize>()
}

/// Gives each pixel the commonest colour of those that it covers, so that edges gain no new ones.
fn shrink_by_majority(cells: &[u8], width: usize, size: Size) -> Vec<u8> {
    let covered = |index: u16, small: u16, large: usize| {
        let [start, end] =
            [index, index + 1].map(|it| usize::from(it) * large / usize::from(small));
        start..end.max(start + 1)
    };
    let mut counts = [0_u32; 256];
    let commonest = |position: Position| {
        let columns = covered(position.x, size.width(), width);
        let rows = covered(position.y, size.height(), cells.len() / width);
        let block = || rows.clone().flat_map(|y| &cells[y * width..][columns.clone()]).copied();
        for cell in block() {
            counts[usize::from(cell)] += 1;
        }
        let clear = counts[usize::from(IndexedImage::CLEAR)] as usize;
        let solid = block()
            .filter(|&it| it != IndexedImage::CLEAR)
            .max_by_key(|&it| counts[usize::from(it)]);
        for cell in block() {
            counts[usize::from(cell)] = 0;
        }
        solid.filter(|_| 2 * clear <= rows.len() * columns.len()).unwrap_or(IndexedImage::CLEAR)
    };
    size.positions().map(commonest).collect()
}

/// Weights each pixel by its opacity, so that a hidden colour does not bleed in.
fn shrink_by_average(mut image: RgbaImage, width: u32, height: u32) -> RgbaImage {
    let reweigh = |image: &mut RgbaImage, weigh: fn(u32, u32) -> u32| {
        for Rgba([channels @ .., alpha]) in image.pixels_mut() {
            *channels =
                channels.map(|channel| weigh(channel.into(), (*alpha).into()).min(255) as u8);
        }
    };
    reweigh(&mut image, |channel, alpha| channel * alpha / 255);
    let mut small = imageops::thumbnail(&image, width, height);
    reweigh(&mut small, |channel, alpha| channel * 255 / alpha.max(1));
    small
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::{DynamicImage, ImageFormat};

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
    fn a_photograph_is_averaged_where_flat_art_is_not() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut stripes = |noise: u8| {
            let shade = |x, _| {
                image::Rgb(
                    [(); 3].map(|()| if x % 2 == 0 { 30 } else { 225 } + random.u8(..=noise)),
                )
            };
            colors(image::RgbImage::from_fn(40, 40, shade), ImageFormat::Png, Some("1x1")).unwrap()
        };
        assert_eq!(stripes(20), [2], "grey");
        assert_ne!(stripes(0), [2]);
    }

    #[test]
    fn images_past_a_limit_are_refused_with_it() {
        let strip =
            |width| colors(image::GrayImage::new(width, 1), ImageFormat::Png, None).unwrap_err();
        assert!(strip(8193).contains("8192x8192"));
        assert!(strip(5000).contains("--fit"));
    }
}
