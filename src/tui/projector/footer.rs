//! The projector's last rows: how to join, and the latest pixel.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::model::{Privacy, Recent};
use crate::tui::screen::ViewContext;
use crate::tui::theme::{self, TerminalPalette};
use crate::tui::widgets::{chip, fill, spread};

const MOST_ROWS: usize = 3;

/// The ways to join, on as few rows as they fit.
pub fn lines(own_command: Option<&String>, width: u16, view: ViewContext) -> Vec<Line<'static>> {
    let conditions = &view.board.conditions;
    if conditions.is_over(view.now) {
        return vec![Line::default()];
    } else if conditions.doors_closed {
        return vec![Line::styled(
            " The doors are closed: the host lets newcomers in",
            theme::QUIET,
        )];
    }

    let mut ways = view.join_lines();
    // The server's first line is its join command. This client's own is known to work from here.
    let is_private =
        view.session.feed.invitation().is_some_and(|it| it.privacy == Privacy::Private);
    if let Some(own) = own_command.filter(|_| !is_private) {
        ways.splice(..ways.len().min(1), [own.clone()]);
    }
    let mut rows: Vec<Line> = Vec::new();
    for way in ways {
        let (way, is_first) = (Span::styled(way, theme::STRONG), rows.is_empty());
        match rows.last_mut().filter(|row| row.width() + way.width() + 6 <= width.into()) {
            Some(row) => row.extend([Span::styled("  or  ", theme::QUIET), way]),
            None => rows.push(
                vec![
                    Span::styled(if is_first { " To play: " } else { "      or  " }, theme::QUIET),
                    way,
                ]
                .into(),
            ),
        }
    }
    rows.resize(rows.len().clamp(1, MOST_ROWS), Line::default());
    rows
}

pub fn draw(
    lines: Vec<Line>,
    latest: Option<&Recent>,
    colors: &TerminalPalette,
    area: Rect,
    buffer: &mut Buffer,
) {
    let mut right = latest.map(|Recent { name, pixel, .. }| {
        let words = Span::styled(format!(" {name} at {} ", pixel.position), theme::QUIET);
        Line::from(vec![chip(colors.fill(pixel.color)), words])
    });
    fill(area, theme::PANEL, buffer);
    for (left, row) in lines.into_iter().zip(area.rows()) {
        let right = right.take_if(|right| left.width() + right.width() < area.width.into());
        spread(left, right.unwrap_or_default(), row, buffer);
    }
}
