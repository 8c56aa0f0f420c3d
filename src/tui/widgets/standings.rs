//! The leaders at the end of an event.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span};

use super::{fill, spread};
use crate::model::text;
use crate::tui::screen::ViewContext;
use crate::tui::theme;

const WIDTH: u16 = 30;

/// Splits `body` into an area for the canvas and one for the standings.
pub fn split(body: Rect) -> [Rect; 2] {
    let width = WIDTH.min(body.width / 2);
    body.layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]))
}

pub fn draw(area: Rect, view: ViewContext, buffer: &mut Buffer) {
    let leaders = view.session.subscriptions().activity().map_or(&[][..], |(it, _)| &it.leaders);
    let heading =
        (Line::styled("Final standings", theme::KEY), Line::styled("pixels", theme::QUIET));
    let rows = leaders.iter().map(|leader| {
        let place = 1 + leaders.iter().filter(|other| other.standing > leader.standing).count();
        let name = Span::styled(format!(" {}", leader.name), theme::STRONG);
        (
            Line::from(vec![medal(place), name]),
            Line::styled(text::grouped(leader.standing.into()), theme::STRONG),
        )
    });
    fill(area, theme::SIDE, buffer);
    for ((left, right), row) in [heading, Default::default()]
        .into_iter()
        .chain(rows)
        .zip(area.inner(Margin::new(1, 1)).rows())
    {
        spread(left, right, row, buffer);
    }
}

/// A place in a ranking, in gold, silver or bronze if it is one of the first three.
pub fn medal(place: usize) -> Span<'static> {
    let metal = [theme::WARNING, theme::TEXT, theme::BRONZE].get(place - 1).copied();
    Span::styled(format!("{place:>2} "), metal.map_or(theme::QUIET, theme::badge))
}
