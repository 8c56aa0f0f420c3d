//! The teams and how far each has come.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect};
use ratatui::text::{Line, Span};

use super::list::List;
use crate::model::{Name, TeamStanding};
use crate::tui::input::Direction;
use crate::tui::screen::ViewContext;
use crate::tui::theme::{self, TerminalPalette};
use crate::tui::widgets::{menu, teams};

#[derive(Default)]
pub struct TeamsPane {
    /// It stays the same team as their order changes.
    chosen: Option<Name>,
}

fn listed(view: ViewContext<'_>) -> Vec<&TeamStanding> {
    TeamStanding::in_order(view.session.subscriptions.teams())
}

impl TeamsPane {
    pub fn chosen(&self, view: ViewContext) -> Option<Name> {
        Some(listed(view)[self.list(Rect::ZERO, view).chosen?].name.clone())
    }

    pub fn step(&mut self, way: Direction, view: ViewContext) {
        let list = self.list(Rect::ZERO, view);
        self.choose(menu::step(list.chosen, way, list.len), view);
    }

    pub fn click(&mut self, cell: Cell, area: Rect, view: ViewContext) {
        self.choose(self.list(area, view).row_at(cell), view);
    }

    pub fn draw(
        &mut self,
        (area, has_focus): (Rect, bool),
        colors: &TerminalPalette,
        view: ViewContext,
        buffer: &mut Buffer,
    ) {
        let (list, mut rows) = (self.list(area, view), teams::rows(colors, view));
        self.choose(list.chosen.filter(|_| has_focus), view);
        let note = if rows.is_empty() {
            String::new()
        } else {
            format!("by {}", teams::scoring(view).word())
        };
        rows.extend(rows.is_empty().then(|| (Line::styled("none", theme::QUIET), Line::default())));
        List { len: rows.len(), ..list }.draw(
            ("1 Teams", Span::styled(note, theme::QUIET)),
            has_focus,
            |it| rows[it].clone(),
            buffer,
        );
    }

    fn choose(&mut self, row: Option<usize>, view: ViewContext) {
        self.chosen = row.map(|row| listed(view)[row].name.clone()).or(self.chosen.take());
    }

    fn list(&self, area: Rect, view: ViewContext) -> List {
        let teams = listed(view);
        let chosen = teams.iter().position(|team| Some(&team.name) == self.chosen.as_ref());
        List {
            area,
            len: teams.len(),
            chosen: chosen.or((!teams.is_empty()).then_some(0)),
            is_from_end: false,
        }
    }
}
