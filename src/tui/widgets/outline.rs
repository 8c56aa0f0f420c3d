//! A line along the inside of some areas' edges, which leaves the pixels themselves in view.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::model::{Area, Position};
use crate::tui::theme;
use crate::tui::viewport::Viewport;

/// Where areas touch, no line comes between them.
pub fn draw(areas: &[Area], viewport: &Viewport, buffer: &mut Buffer) {
    let (first, last) = viewport.corners();
    let cells_of = |area: &Area| {
        let shown = area.overlap(Area::spanning(first, last))?;
        let Position { x, y } = shown.corner;
        let far = Position::new(x + shown.size.width() - 1, y + shown.size.height() - 1);
        Some(viewport.cells_of(shown.corner)?.union(viewport.cells_of(far)?))
    };
    let rects: Vec<Rect> = areas.iter().filter_map(cells_of).collect();
    let is_outside = |x: u16, y: u16| !rects.iter().any(|rect| rect.contains((x, y).into()));
    for rect in &rects {
        let is_edge =
            |x, y| x == rect.x || y == rect.y || x + 1 == rect.right() || y + 1 == rect.bottom();
        for place in rect.intersection(buffer.area).positions().filter(|it| is_edge(it.x, it.y)) {
            let (x, y) = (place.x, place.y);
            let (above, below) = (is_outside(x, y.wrapping_sub(1)), is_outside(x, y + 1));
            let symbol =
                match (is_outside(x.wrapping_sub(1), y), is_outside(x + 1, y), above, below) {
                    (true, _, true, true) => "‹",
                    (_, true, true, true) => "›",
                    (true, _, true, _) => "┌",
                    (_, true, true, _) => "┐",
                    (true, _, _, true) => "└",
                    (_, true, _, true) => "┘",
                    (true, ..) | (_, true, ..) => "┆",
                    (.., true, _) | (.., true) => "┄",
                    _ => continue,
                };
            let cell = &mut buffer[place];
            let fg = theme::text_color_on(cell.bg);
            cell.set_symbol(symbol).set_fg(fg);
        }
    }
}
