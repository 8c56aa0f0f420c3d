//! The canvas as a PNG image.

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, Rgba, RgbaImage};

use crate::error::{Context, Error, Result};
use crate::model::{Canvas, ColorIndex, IndexedImage, Palette, Rgb, Size, limits};

/// A canvas's size and a magnification that together make an image within the limit.
#[derive(Clone, Copy)]
pub struct Scaled {
    canvas: Size,
    factor: u16,
}

impl Scaled {
    pub fn new(canvas: Size, factor: u16) -> Result<Self> {
        Self::within(canvas, factor, limits::WRITTEN_IMAGE_SIDE, "an image")
    }

    pub fn for_animation(canvas: Size, factor: u16) -> Result<Self> {
        Self::within(canvas, factor, limits::ANIMATION_SIDE, "an animation")
    }

    fn within(canvas: Size, factor: u16, limit: u16, what: &str) -> Result<Self> {
        match limit / canvas.width().max(canvas.height()) {
            most if factor > most => Err(Error::bad_input(format!(
                "{what} is at most {limit} pixels across, so a {canvas} canvas takes --scale {most} or less"
            ))),
            _ => Ok(Self { canvas, factor }),
        }
    }

    pub fn factor(self) -> u16 {
        self.factor
    }

    pub fn size(self) -> (u16, u16) {
        (self.canvas.width() * self.factor, self.canvas.height() * self.factor)
    }

    /// The image's rows for some rows of the canvas.
    pub fn rows<'a>(self, rows: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Vec<u8>> {
        let factor = usize::from(self.factor);
        rows.flat_map(move |row| {
            let wide = row.iter().flat_map(|&color| std::iter::repeat_n(color, factor)).collect();
            std::iter::repeat_n(wide, factor)
        })
    }
}

/// The palette as PNG and GIF both hold it.
pub fn color_table(palette: &Palette) -> Vec<u8> {
    palette.iter().flat_map(|(_, swatch)| swatch.rgb.0).collect()
}

/// An indexed image, written a row at a time.
pub fn write_png(
    canvas: &Canvas,
    palette: &Palette,
    scaled: Scaled,
    out: impl Write,
) -> Result<()> {
    let (width, height) = scaled.size();
    let mut encoder = png::Encoder::new(out, width.into(), height.into());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(color_table(palette));
    let write = || -> std::result::Result<(), png::EncodingError> {
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        scaled.rows(canvas.rows()).try_for_each(|row| stream.write_all(&row))?;
        stream.finish()?;
        writer.finish()
    };
    write().or_failed("cannot write the image")
}

/// Its transparent pixels stay so.
pub fn template_png(image: &IndexedImage, palette: &Palette) -> Vec<u8> {
    let (width, height) = (u32::from(image.size().width()), image.size().height().into());
    let color = |x, y| match image.cells()[(y * width + x) as usize] {
        IndexedImage::CLEAR => Rgba([0; 4]),
        index => {
            let Rgb([red, green, blue]) = palette.swatch(ColorIndex(index)).rgb;
            Rgba([red, green, blue, u8::MAX])
        }
    };
    let mut file = Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, color)
        .write_to(&mut file, ImageFormat::Png)
        .expect("a PNG in memory can be written");
    file.into_inner()
}

/// A file's bytes, for where only text can go.
pub fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// A PNG that is enlarged by a whole number to about `side` pixels across, so that no viewer blurs it.
pub fn enlarged_png(canvas: &Canvas, palette: &Palette, side: u16) -> Result<Vec<u8>> {
    let (size, mut png) = (canvas.size(), Vec::new());
    let scaled = Scaled::new(size, (side / size.width().max(size.height())).max(1))?;
    write_png(canvas, palette, scaled, &mut png).map(|()| png)
}
