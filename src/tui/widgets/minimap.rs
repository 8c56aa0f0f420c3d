//! The whole canvas in small, beside the picture or in its corner, bright where the view is.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position as Cell, Rect, Size};
use ratatui::widgets::{Block, BorderType, Widget};

use super::fill;
use crate::model::{Canvas, Position};
use crate::tui::downscale::DownscaleCache;
use crate::tui::input::Direction;
use crate::tui::scene::glyphs::draw_units;
use crate::tui::theme::{self, TerminalPalette};
use crate::tui::viewport::Viewport;
use crate::tui::zoom::{Resolution, Zoom};

const SMALLEST: Size = Size::new(6, 3);
const LARGEST: Size = Size::new(32, 12);

pub struct Minimap {
    map: Viewport,
    main: Viewport,
}

impl Minimap {
    /// `None` if all is in view, or there is no room.
    pub fn new(main: &Viewport) -> Option<Self> {
        let place = in_margin(main).or_else(|| in_corner(main)).filter(|_| !main.shows_all())?;
        Some(Self { map: fitted(main, place), main: *main })
    }

    /// The minimap's cells with its border, which in a corner lies partly on the picture's border.
    pub fn area(&self) -> Rect {
        self.map.picture().outer(Margin::new(1, 1))
    }

    pub fn position_at(&self, cell: Cell) -> Option<Position> {
        self.map.pixel_at(cell.into())
    }

    pub fn draw(
        &self,
        canvas: &Canvas,
        colors: &TerminalPalette,
        downscaled: &mut DownscaleCache,
        buffer: &mut Buffer,
    ) {
        fill(self.area(), theme::BACKDROP, buffer);
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(theme::QUIET)
            .render(self.area(), buffer);
        let (side, (first, last)) = (self.map.zoom().pixels, self.main.corners());
        draw_units(&self.map, buffer, |x, y| {
            let color = downscaled.block(canvas, colors, side, x, y);
            let in_view = (first.x / side..=last.x / side).contains(&x)
                && (first.y / side..=last.y / side).contains(&y);
            if in_view { color } else { colors.depth().darkened(color, 0.5) }
        });
    }
}

fn fitted(main: &Viewport, room: Rect) -> Viewport {
    let zoom = Zoom::shrunk(Resolution::TEXT.fitting(main.size(), room).pixels);
    Viewport::new(main.size(), room, Resolution::TEXT, zoom)
}

/// The size of the map in at most this much room, unless that is too little.
fn size_in(main: &Viewport, width: u16, height: u16) -> Option<Size> {
    let room = Rect::new(0, 0, width.min(LARGEST.width), height.min(LARGEST.height));
    let is_enough = room.width >= SMALLEST.width && room.height >= SMALLEST.height;
    is_enough.then(|| fitted(main, room).picture().as_size())
}

/// The place at the bottom right of the view's room, if the picture and its border leave it empty.
fn in_margin(main: &Viewport) -> Option<Rect> {
    let (room, taken) =
        (main.room().inner(Margin::new(1, 1)), main.picture().outer(Margin::new(2, 2)));
    let beside = size_in(main, room.right().saturating_sub(taken.right()), room.height);
    let below = || size_in(main, room.width, room.bottom().saturating_sub(taken.bottom()));
    let Size { width, height } = beside.or_else(below)?;
    Some(Rect::new(room.right() - width, room.bottom() - height, width, height))
}

/// A corner towards which there is more canvas, so that whatever the map hides can be panned out
/// from under it.
fn in_corner(main: &Viewport) -> Option<Rect> {
    let picture = main.picture();
    let Size { width, height } = size_in(main, picture.width / 6, picture.height / 4)?;
    let has_more = |side| main.hidden(side) > 0;
    let is_left = has_more(Direction::Left) && !has_more(Direction::Right);
    let is_top = has_more(Direction::Up) && !has_more(Direction::Down);
    let x = if is_left { picture.x } else { picture.right() - width };
    let y = if is_top { picture.y } else { picture.bottom() - height };
    Some(Rect::new(x, y, width, height))
}
