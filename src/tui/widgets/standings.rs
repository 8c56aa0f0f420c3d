//! The teams and the leaders at the end of an event.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::medal::medal_for;
use super::{fill, spread, teams};
use crate::model::{Size, ranked, text, winners};
use crate::tui::screen::ViewContext;
use crate::tui::theme::{self, TerminalPalette};
use crate::tui::zoom::Resolution;

const WIDTH: u16 = 30;
/// The standings shrink to this where that keeps the picture sharp, and then take two rows each.
const NARROW_WIDTH: u16 = 16;

/// Splits `body` into an area for the canvas and one for the standings.
pub fn split(body: Rect, canvas: Size, resolution: Resolution) -> [Rect; 2] {
    let split_at = |width: u16| -> [Rect; 2] {
        let width = Constraint::Length(width.min(body.width / 2));
        body.layout(&Layout::horizontal([Constraint::Fill(1), width]))
    };
    let is_sharp = |[area, _]: &[Rect; 2]| resolution.fitting(canvas, *area).pixels == 1;
    [WIDTH, NARROW_WIDTH].map(split_at).into_iter().find(is_sharp).unwrap_or(split_at(WIDTH))
}

pub fn draw(area: Rect, colors: &TerminalPalette, view: ViewContext, buffer: &mut Buffer) {
    let leaders = view.session.subscriptions.activity().map_or(&[][..], |(it, _)| &it.leaders);
    let is_narrow = area.width <= NARROW_WIDTH;
    let unit = Line::styled(if is_narrow { "" } else { "pixels" }, theme::QUIET);
    let mut rows = vec![
        (Line::styled("Final standings", theme::KEY), unit),
        (
            Line::styled(verdict(view).unwrap_or_default(), theme::STRONG.fg(theme::GOOD)),
            Line::default(),
        ),
    ];
    if !view.session.subscriptions.teams().is_empty() {
        let measure = teams::scoring(view).measure();
        rows.push((
            Line::styled(
                if is_narrow {
                    format!("by {}", teams::scoring(view).word())
                } else {
                    format!("Teams, by {measure}")
                },
                theme::QUIET,
            ),
            Line::default(),
        ));
    }
    for (name, figures) in teams::rows(colors, view) {
        match is_narrow {
            true => rows.extend(
                [name, Line::from_iter(["    ".into()].into_iter().chain(figures))]
                    .map(|left| (left, Line::default())),
            ),
            false => rows.push((name, figures)),
        }
    }
    if !view.session.subscriptions.teams().is_empty() {
        rows.push(Default::default());
    }
    for (place, leader) in ranked(leaders, |leader| leader.standing) {
        let name = Span::styled(format!(" {}", leader.name), theme::STRONG);
        let (name, pixels) = (
            Line::from(vec![medal_for(place, leader.standing > 0), name]),
            u64::from(leader.standing),
        );
        if is_narrow {
            let pixels =
                Line::styled(format!("    {}", text::count(pixels, "pixel")), theme::QUIET);
            rows.extend([name, pixels].map(|left| (left, Line::default())));
        } else {
            rows.push((name, Line::styled(text::grouped(pixels), theme::STRONG)));
        }
    }
    fill(area, theme::SIDE, buffer);
    let inside = area.inner(Margin::new(1, 1));
    for ((left, right), row) in rows.into_iter().zip(inside.rows()) {
        match is_narrow {
            true => left.render(Rect { width: row.width + 1, ..row }, buffer),
            false => spread(left, right, row, buffer),
        }
    }
}

/// Who has won, if anybody has.
pub fn verdict(view: ViewContext) -> Option<String> {
    let (activity, _) = view.session.subscriptions.activity()?;
    let leaders = activity.leaders.iter().map(|it| (&it.name, it.standing));
    let winners = winners(&activity.teams, activity.scoring, leaders);
    Some(match winners[..] {
        [] => return None,
        [winner] => format!("{winner} wins"),
        _ => "A tie".to_owned(),
    })
}
