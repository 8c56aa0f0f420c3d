//! What the playing screen keeps from one visit to a canvas to the next.
//!
//! It is stored as JSON. Whatever no longer suits the canvas or the terminal is passed over.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::state::PlayState;
use crate::model::{Area, Board, ColorIndex, IndexedImage, Position, Template, zlib};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub view: Option<View>,
    color: Option<ColorIndex>,
    template: Option<PackedTemplate>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub center: Position,
    pub cursor: Position,
    /// As its badge names it. `None` is the zoom that a newcomer gets.
    pub zoom: Option<String>,
}

/// A player's own template may be larger than the one that the protocol carries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PackedTemplate {
    area: Area,
    /// Its cells, in zlib and then Base64.
    cells: String,
}

impl Memory {
    pub(super) fn of(state: &PlayState) -> Self {
        let viewport = state.viewport();
        let (center, cursor, zoom) = (viewport.center(), state.cursor.position(), viewport.zoom());
        let pack = |template: &Template| PackedTemplate {
            area: template.area(),
            cells: BASE64_STANDARD.encode(zlib::deflate(template.image().cells())),
        };
        Self {
            view: Some(View {
                center,
                cursor: if viewport.shows(cursor) { cursor } else { center },
                zoom: (zoom != viewport.first_zoom()).then(|| viewport.resolution().label(zoom)),
            }),
            color: Some(state.color()),
            template: state.own_template.as_ref().map(pack),
        }
    }

    pub(super) fn color(&self, board: &Board) -> Option<ColorIndex> {
        self.color.filter(|&color| board.palette.contains(color))
    }

    pub(super) fn template(&self, board: &Board) -> Option<Template> {
        let PackedTemplate { area, cells } = self.template.as_ref()?;
        let cells = zlib::inflate(&BASE64_STANDARD.decode(cells).ok()?, area.size.area()).ok()?;
        let image = IndexedImage::new(area.size, cells).filter(|it| it.suits(&board.palette))?;
        Template::new(image, area.corner, board.size).ok()
    }
}
