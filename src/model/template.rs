//! A picture in a palette's colours, with transparent pixels.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Area, Canvas, ColorIndex, Name, Palette, Pixel, Position, Size, limits, zlib};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexedImage(Arc<Canvas>);

impl IndexedImage {
    /// The cell of a transparent pixel. No palette reaches this index.
    pub const CLEAR: u8 = u8::MAX;

    pub fn new(size: Size, cells: Vec<u8>) -> Option<Self> {
        Canvas::from_cells(size, cells).map(Arc::new).map(Self)
    }

    fn of_width(width: u16, cells: Vec<u8>) -> Option<Self> {
        Self::new(Size::new(width.into(), (cells.len() / usize::from(width)) as u32).ok()?, cells)
    }

    pub fn size(&self) -> Size {
        self.0.size()
    }

    /// Whether it has only a palette's colours and transparent pixels.
    pub fn suits(&self, palette: &Palette) -> bool {
        self.cells().iter().all(|&cell| cell == Self::CLEAR || palette.contains(ColorIndex(cell)))
    }

    pub fn cells(&self) -> &[u8] {
        self.0.cells()
    }
}

/// Each team's template, and under `None` the one that everybody shares.
pub type Templates = BTreeMap<Option<Name>, Template>;

/// An image at its place on a canvas, which it is known to fit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "PackedTemplate", try_from = "PackedTemplate")]
pub struct Template {
    image: IndexedImage,
    corner: Position,
}

impl Template {
    pub fn new(image: IndexedImage, corner: Position, canvas: Size) -> Result<Self, String> {
        let (size, template) = (image.size(), Self { image, corner });
        match template.area().fits(canvas) {
            true => Ok(template),
            false => Err(format!("a {size} image at {corner} overhangs the {canvas} canvas")),
        }
    }

    /// Without its transparent margins, if it is too large for a team's template with them.
    pub fn trimmed_if_large(self) -> Self {
        let bounds = |along: fn(Pixel) -> u16| {
            Some((self.pixels().map(along).min()?, self.pixels().map(along).max()?))
        };
        let trim = || {
            let ((x, right), (y, bottom)) =
                (bounds(|it| it.position.x)?, bounds(|it| it.position.y)?);
            let at = |x, y| self.area().index_of(Position { x, y });
            let rows =
                (y..=bottom).filter_map(|y| Some(&self.image.cells()[at(x, y)?..=at(right, y)?]));
            let image = IndexedImage::of_width(right - x + 1, rows.flatten().copied().collect())?;
            Some(Self { image, corner: Position { x, y } })
        };
        let is_large = self.area().size.area() > limits::TEAM_TEMPLATE_PIXELS;
        is_large.then(trim).flatten().unwrap_or(self)
    }

    pub fn image(&self) -> &IndexedImage {
        &self.image
    }

    pub fn area(&self) -> Area {
        Area { corner: self.corner, size: self.image.size() }
    }

    /// The pixel that one of the area's cells asks for, unless it is transparent.
    pub fn cell(&self, index: usize) -> Option<Pixel> {
        let color = *self.image.cells().get(index).filter(|&&cell| cell != IndexedImage::CLEAR)?;
        Some(Pixel { position: self.area().position(index), color: ColorIndex(color) })
    }

    /// The colour that belongs at a position, if the canvas has another there.
    pub fn correction(&self, position: Position, canvas: &Canvas) -> Option<ColorIndex> {
        let wanted = self.cell(self.area().index_of(position)?)?.color;
        (canvas.get(position)? != wanted).then_some(wanted)
    }

    /// Cut across into pieces of at most `most_pixels`, from the top.
    pub fn strips(&self, most_pixels: usize) -> impl Iterator<Item = Self> {
        let width = self.image.size().width();
        let rows = (most_pixels / usize::from(width)).max(1);
        let tops = (self.corner.y..).step_by(rows);
        self.image.cells().chunks(rows * usize::from(width)).zip(tops).filter_map(
            move |(cells, y)| {
                let image = IndexedImage::of_width(width, cells.to_vec())?;
                Some(Self { image, corner: Position { y, ..self.corner } })
            },
        )
    }

    /// With the strip below it, if `lower` is that.
    pub fn joined(&self, lower: &Self) -> Option<Self> {
        let (size, Position { x, y }) = (self.image.size(), self.corner);
        let image = IndexedImage::of_width(
            size.width(),
            [self.image.cells(), lower.image.cells()].concat(),
        )?;
        let is_below = lower.corner == Position::new(x, y + size.height())
            && lower.image.size().width() == size.width();
        is_below.then_some(Self { image, corner: self.corner })
    }

    pub fn pixels(&self) -> impl Iterator<Item = Pixel> {
        (0..self.image.cells().len()).filter_map(|index| self.cell(index))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Template")]
struct PackedTemplate {
    area: Area,
    #[serde(with = "serde_bytes")]
    zlib: Vec<u8>,
}

impl From<Template> for PackedTemplate {
    fn from(template: Template) -> Self {
        Self { area: template.area(), zlib: zlib::deflate(template.image.cells()) }
    }
}

impl TryFrom<PackedTemplate> for Template {
    type Error = String;

    fn try_from(PackedTemplate { area, zlib }: PackedTemplate) -> Result<Self, String> {
        let cells = zlib::inflate(&zlib, area.size.area().min(limits::SHARED_TEMPLATE_PIXELS)).ok();
        let image = cells.and_then(|cells| IndexedImage::new(area.size, cells));
        Self::new(image.ok_or("a template is unreadable")?, area.corner, Size::LARGEST)
    }
}
