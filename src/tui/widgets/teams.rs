//! The teams' standing pixels, and how much of each one's template is right.

use ratatui::text::{Line, Span};

use super::medal::medal_for;
use crate::model::{TeamStanding, ranked, text};
use crate::tui::screen::ViewContext;
use crate::tui::theme;

/// Each team's place and name, and its figures, best first.
pub fn rows(view: ViewContext) -> Vec<(Line<'static>, Line<'static>)> {
    let row = |(place, team): (usize, &TeamStanding)| {
        let is_own = view.session.team() == Some(&team.name);
        let name = Span::styled(
            format!(" {}", team.name),
            if is_own { theme::KEY } else { theme::STRONG },
        );
        let percent = team.template_percent.map(|it| format!(" {it:>3}%")).unwrap_or_default();
        let standing = Span::styled(text::grouped(team.score.standing.into()), theme::STRONG);
        (
            Line::from(vec![medal_for(place, team.score.standing), name]),
            Line::from(vec![standing, Span::styled(percent, theme::QUIET)]),
        )
    };
    let teams = view.session.subscriptions.teams();
    ranked(teams, |team| team.score.standing).into_iter().map(row).collect()
}

/// The same side by side, on as few lines as they fit.
pub fn strip(width: u16, view: ViewContext) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    for (name, figures) in rows(view) {
        let entry = Line::from_iter(
            name.into_iter().chain([" ".into()]).chain(figures).chain(["   ".into()]),
        );
        match lines.last_mut().filter(|line| line.width() + entry.width() <= width.into()) {
            Some(line) => line.extend(entry),
            None => lines.push(entry),
        }
    }
    lines
}
