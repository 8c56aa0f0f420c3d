//! The line around the picture: solid where the canvas ends, dashed with arrows where there is more.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use crate::tui::input::Direction;
use crate::tui::theme;
use crate::tui::viewport::Viewport;

const END: Style = Style::new().fg(theme::MUTED);
const MORE: Style = Style::new().fg(theme::FAINT);
const ARROW: Style = Style::new().fg(theme::ACCENT);

pub fn draw(viewport: &Viewport, buffer: &mut Buffer) {
    let picture = viewport.picture();
    if picture.is_empty() || !viewport.has_border() {
        return;
    }
    let (left, top, right, bottom) =
        (picture.x - 1, picture.y - 1, picture.right(), picture.bottom());
    for (side, y, arrow) in [(Direction::Up, top, "▲"), (Direction::Down, bottom, "▼")] {
        let (edge, hidden) = (Rect { y, height: 1, ..picture }, viewport.hidden(side));
        stroke(edge, if hidden == 0 { ("─", END) } else { ("╌", MORE) }, buffer);
        if hidden > 0 {
            let label = format!(" {arrow} {hidden} more ");
            Line::from(ratatui::text::Span::styled(label, ARROW)).centered().render(edge, buffer);
        }
    }
    for (side, x, arrow) in [(Direction::Left, left, "◀"), (Direction::Right, right, "▶")] {
        let (edge, hidden) = (Rect { x, width: 1, ..picture }, viewport.hidden(side));
        stroke(edge, if hidden == 0 { ("│", END) } else { ("╎", MORE) }, buffer);
        if hidden > 0 {
            stroke(Rect::new(x, edge.y + edge.height / 2, 1, 1), (arrow, ARROW), buffer);
        }
    }
    for (x, y, corner) in
        [(left, top, "╭"), (right, top, "╮"), (left, bottom, "╰"), (right, bottom, "╯")]
    {
        stroke(Rect::new(x, y, 1, 1), (corner, END), buffer);
    }
}

fn stroke(cells: Rect, (symbol, style): (&str, Style), buffer: &mut Buffer) {
    for cell in cells.intersection(buffer.area).positions() {
        buffer[cell].set_symbol(symbol).set_style(style);
    }
}
