//! The whole canvas in a corner of the picture, bright where the view is.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position as Cell, Rect};
use ratatui::widgets::{Block, BorderType, Widget};

use super::fill;
use crate::model::{Canvas, Position};
use crate::tui::canvas_view::draw_units;
use crate::tui::downscale::DownscaleCache;
use crate::tui::input::Direction;
use crate::tui::theme::{self, TerminalPalette};
use crate::tui::viewport::{Viewport, Zoom};

pub struct Minimap {
    map: Viewport,
    main: Viewport,
}

impl Minimap {
    /// The minimap sits at a side where there is more canvas, so that whatever it hides can be panned out
    /// from under it. `None` if all is in view, or there is no room.
    pub fn new(main: &Viewport) -> Option<Self> {
        let picture = main.picture();
        let room = Rect::new(0, 0, (picture.width / 6).min(32), (picture.height / 4).min(12));
        if main.shows_all() || room.width < 6 || room.height < 3 {
            return None;
        }
        let zoom = Zoom { dots: 1, ..Zoom::fitting(main.size(), room) };
        let Rect { width, height, .. } = Viewport::new(main.size(), room, zoom).picture();
        let has_more = |side| main.hidden(side) > 0;
        let is_left = has_more(Direction::Left) && !has_more(Direction::Right);
        let is_top = has_more(Direction::Up) && !has_more(Direction::Down);
        let x = if is_left { picture.x } else { picture.right() - width };
        let y = if is_top { picture.y } else { picture.bottom() - height };
        Some(Self {
            map: Viewport::new(main.size(), Rect::new(x, y, width, height), zoom),
            main: *main,
        })
    }

    /// The minimap's cells with its border, which on two sides lies on the picture's border.
    pub fn area(&self) -> Rect {
        self.map.picture().outer(Margin::new(1, 1))
    }

    pub fn position_at(&self, cell: Cell) -> Option<Position> {
        self.map.pixel_at(cell)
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
