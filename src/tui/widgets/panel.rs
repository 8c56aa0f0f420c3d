//! The side panel: the teams, who is online, the latest pixels, and the leaders.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position as Cell, Rect};
use ratatui::text::{Line, Span};

use super::{chip, fill, spread, teams};
use crate::model::{Activity, Leader, Position, Recent, ago, text};
use crate::tui::screen::ViewContext;
use crate::tui::theme::{self, TerminalPalette};

pub const WIDTH: u16 = 32;

/// One row: its two ends, and the pixel that a click on it jumps to.
struct Row(Line<'static>, Line<'static>, Option<Position>);

pub struct Panel {
    area: Rect,
    rows: Vec<Row>,
}

impl Panel {
    /// A player's has the teams, and for each latest pixel the digit that jumps to it.
    pub fn new(
        area: Rect,
        is_for_player: bool,
        colors: &TerminalPalette,
        view: ViewContext,
    ) -> Self {
        let nothing = Activity::default();
        let (activity, at) = view.session.subscriptions.activity().unwrap_or((&nothing, view.now));
        let names = wrap_names(activity, area.width.saturating_sub(2).into());
        let teams = if is_for_player { teams::rows(colors, view) } else { Vec::new() };
        let wanted = [teams.len(), activity.recent.len(), activity.leaders.len(), names.len()];
        let headings_and_gaps = if teams.is_empty() { 5 } else { 7 };
        let [team_rows, recent_rows, leader_rows, names_rows] =
            share(usize::from(area.height).saturating_sub(headings_and_gaps), wanted);
        let heading = |left: &str, right: String| {
            Row(Line::styled(left.to_owned(), theme::KEY), Line::styled(right, theme::QUIET), None)
        };
        let plain = |text: String| Row(text.into(), Line::default(), None);
        let recent = |(digit, recent)| {
            recent_row(
                is_for_player.then_some(digit),
                recent,
                view.now.since(at),
                area.width.saturating_sub(2),
                colors,
            )
        };
        let mut rows = Vec::new();
        if !teams.is_empty() {
            rows.push(heading("Teams", teams::scoring(view).measure().to_owned()));
            rows.extend(
                teams.into_iter().take(team_rows).map(|(left, right)| Row(left, right, None)),
            );
            rows.push(plain(String::new()));
        }
        rows.push(heading("Online", view.session.feed.online().players.to_string()));
        rows.extend(names.into_iter().take(names_rows).map(plain));
        rows.extend([plain(String::new()), heading("Latest", String::new())]);
        rows.extend((1..).zip(&activity.recent).take(recent_rows).map(recent));
        rows.extend([plain(String::new()), heading("Leaders", "standing  placed".to_owned())]);
        rows.extend(activity.leaders.iter().take(leader_rows).map(leader_row));
        Self { area, rows }
    }

    pub fn position_at(&self, cell: Cell) -> Option<Position> {
        self.rows
            .get(usize::from(cell.y.checked_sub(self.area.y)?))
            .filter(|_| self.area.contains(cell))?
            .2
    }

    pub fn draw(self, buffer: &mut Buffer) {
        fill(self.area, theme::SIDE, buffer);
        for (Row(left, right, _), area) in
            self.rows.into_iter().zip(self.area.inner(Margin::new(1, 0)).rows())
        {
            spread(left, right, area, buffer);
        }
    }
}

/// Shares `rows` among the lists, one row at a time, giving none more than it wants.
fn share(mut rows: usize, wanted: [usize; 4]) -> [usize; 4] {
    let mut given = [0; 4];
    while rows > 0 && given != wanted {
        for list in 0..given.len() {
            let one = usize::from(rows > 0 && given[list] < wanted[list]);
            (given[list], rows) = (given[list] + one, rows - one);
        }
    }
    given
}

fn wrap_names(activity: &Activity, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in &activity.online {
        match lines.last_mut() {
            Some(line) if Span::raw(format!("{line}, {name}")).width() <= width => {
                *line += &format!(", {name}")
            }
            _ => lines.push(name.to_string()),
        }
    }
    lines
}

fn recent_row(
    digit: Option<u8>,
    recent: &Recent,
    older_by: Duration,
    width: u16,
    colors: &TerminalPalette,
) -> Row {
    let digit =
        Span::styled(digit.map(|digit| format!("{digit} ")).unwrap_or_default(), theme::QUIET);
    let chip = chip(colors.fill(recent.pixel.color));
    let (position, age) = (recent.pixel.position, ago(recent.age.saturating_add(older_by)));
    let when = age.trim_start_matches("just ").trim_end_matches(" ago");
    let left = Line::from(vec![digit, chip, format!(" {}", recent.name).into()]);
    // The name matters more than the place.
    let right =
        Some(format!("{position} {when:>3}")).filter(|it| left.width() + it.len() < width.into());
    Row(left, Line::styled(right.unwrap_or(when.to_owned()), theme::QUIET), Some(position))
}

fn leader_row(Leader { name, placed, standing }: &Leader) -> Row {
    let standing = Span::styled(text::grouped((*standing).into()), theme::STRONG);
    let placed = Span::styled(format!(" {:>7}", text::grouped((*placed).into())), theme::QUIET);
    Row(name.to_string().into(), Line::from(vec![standing, placed]), None)
}
