//! Where each part of the console goes.

use ratatui::layout::{Constraint, Layout as Split, Position as Cell, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Teams,
    People,
    Canvas,
    Log,
}

impl Pane {
    /// In the order of Tab, and of the keys 1 to 4.
    pub const ALL: [Self; 4] = [Self::Teams, Self::People, Self::Canvas, Self::Log];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub header: Rect,
    pub status: Rect,
    panes: [Rect; 4],
    pub step: Rect,
    pub hints: Rect,
}

impl Layout {
    /// The log is short in a low window, until it gets the focus.
    pub fn new(area: Rect, teams: usize, focus: Pane) -> Self {
        let (one, rest) = (Constraint::Length(1), Constraint::Fill(1));
        let log_rows = match focus {
            Pane::Log => area.height / 2,
            _ => (area.height.saturating_sub(15) / 3).clamp(2, 14),
        };
        let [header, status, body, log, step, hints] =
            area.layout(&Split::vertical([one, one, rest, Constraint::Length(log_rows), one, one]));
        let side_columns = (area.width / 4).clamp(28, 48).min(area.width * 2 / 3);
        let [side, canvas] =
            body.layout(&Split::horizontal([Constraint::Length(side_columns), rest]));
        let team_rows = (teams.max(1) as u16 + 1).min(side.height / 2);
        let [teams, people] = side.layout(&Split::vertical([Constraint::Length(team_rows), rest]));
        Self { header, status, panes: [teams, people, canvas, log], step, hints }
    }

    pub fn of(&self, pane: Pane) -> Rect {
        self.panes[pane as usize]
    }

    pub fn pane_at(&self, cell: Cell) -> Option<Pane> {
        Pane::ALL.into_iter().find(|&pane| self.of(pane).contains(cell))
    }
}
