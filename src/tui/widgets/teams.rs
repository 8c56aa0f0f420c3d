//! The teams in their order, with the figure that it goes by.

use ratatui::text::{Line, Span};

use super::chip;
use super::medal::medal_for;
use crate::model::{Scoring, TeamStanding, text};
use crate::tui::screen::ViewContext;
use crate::tui::theme::{self, TerminalPalette};

pub fn scoring(view: ViewContext) -> Scoring {
    view.session.subscriptions.activity().map_or(Scoring::Pixels, |(it, _)| it.scoring)
}

/// Each team's place and name, and its figures, best first. The figure that counts is bold, and last.
pub fn rows(colors: &TerminalPalette, view: ViewContext) -> Vec<(Line<'static>, Line<'static>)> {
    let scoring = scoring(view);
    let row = |team: &TeamStanding| {
        let is_own = view.session.team() == Some(&team.name);
        let mut name = Line::from(medal_for(team.place as usize, team.has_scored(scoring)));
        name.extend(view.board.team_color(&team.name).map(|color| chip(colors.fill(color))));
        name.push_span(Span::styled(
            format!(" {}", team.name),
            if is_own { theme::KEY } else { theme::STRONG },
        ));
        let percent = team.template_percent.map(|it| format!("{it}%")).unwrap_or_default();
        let pixels = text::grouped(team.score.standing.into());
        let (other, counted) =
            if scoring == Scoring::Pixels { (percent, pixels) } else { (pixels, percent) };
        (
            name,
            Line::from(vec![
                Span::styled(other, theme::QUIET),
                Span::styled(format!(" {counted:>4}"), theme::STRONG),
            ]),
        )
    };
    TeamStanding::in_order(view.session.subscriptions.teams()).into_iter().map(row).collect()
}

/// The same side by side, on as few lines as they fit.
pub fn strip(width: u16, colors: &TerminalPalette, view: ViewContext) -> Vec<Line<'static>> {
    let heading = Line::styled(
        format!("{} wins:  ", text::capitalized(scoring(view).measure())),
        theme::QUIET,
    );
    let mut lines = Vec::from_iter((!view.board.teams.is_empty()).then_some(heading));
    for (name, figures) in rows(colors, view) {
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
