//! Joins, troubles and commands, each command with its number and its `admin` spelling.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect};
use ratatui::text::{Line, Span};

use super::list::{List, Row};
use crate::model::{EntryKind, LogEntry, LoggedCommand, Moment, WallTime, text};
use crate::tui::input::Direction;
use crate::tui::theme;
use crate::tui::widgets::menu;

const TROUBLES_COUNTED_FOR: Duration = Duration::from_secs(2 * 60);

#[derive(Default)]
pub struct LogPane {
    entries: Vec<LogEntry>,
    /// `None` follows the latest.
    chosen: Option<usize>,
    /// The server's time when the entries came.
    received: Option<(WallTime, Moment)>,
}

fn command_of(entry: &LogEntry) -> Option<&LoggedCommand> {
    if let EntryKind::Command(command) = &entry.kind { Some(command) } else { None }
}

impl LogPane {
    pub fn set(&mut self, entries: &[LogEntry], received: (WallTime, Moment)) {
        self.received = Some(received);
        let old = self.chosen.map(|it| &self.entries[it]);
        self.chosen = old.and_then(|old| {
            entries.iter().rposition(|it| (it.at, &it.text) == (old.at, &old.text))
        });
        self.entries = entries.to_vec();
    }

    pub fn server_time(&self, now: Moment) -> Option<WallTime> {
        self.received.map(|(wall, moment)| wall + now.since(moment))
    }

    pub fn latest_command(&self) -> u32 {
        self.entries.iter().filter_map(command_of).map(|it| it.number).max().unwrap_or(0)
    }

    /// The number and the report of the chosen command, or else of the latest, that can be taken back.
    pub fn undoable(&self, is_chosen: bool) -> Option<(u32, &str)> {
        let candidates = match self.chosen.filter(|_| is_chosen) {
            Some(row) => &self.entries[row..=row],
            None => &self.entries,
        };
        let undoable = |entry| {
            command_of(entry).filter(|it| it.can_undo).map(|it| (it.number, entry.text.as_str()))
        };
        candidates.iter().rev().find_map(undoable)
    }

    /// The whole text of the chosen entry, which its row may have cut.
    pub fn chosen_text(&self) -> Option<&str> {
        Some(&self.entries.get(self.list(Rect::ZERO, true).chosen?)?.text)
    }

    pub fn step(&mut self, way: Direction) {
        self.chosen = menu::step(self.list(Rect::ZERO, true).chosen, way, self.entries.len());
    }

    pub fn click(&mut self, cell: Cell, area: Rect, has_focus: bool) {
        self.chosen = self.list(area, has_focus).row_at(cell);
    }

    pub fn draw(&mut self, (area, has_focus): (Rect, bool), buffer: &mut Buffer) {
        // While it has the focus, the chosen row stays put as new ones come.
        self.chosen = self.list(area, true).chosen.filter(|_| has_focus);
        let is_fresh =
            |at| self.received.is_some_and(|(now, _)| now.since(at) < TROUBLES_COUNTED_FOR);
        let troubles = self
            .entries
            .iter()
            .filter(|it| it.kind == EntryKind::Trouble && is_fresh(it.at))
            .count();
        let note = Span::styled(
            if troubles > 0 { text::count(troubles as u64, "trouble") } else { String::new() },
            theme::DANGER,
        );
        self.list(area, has_focus).draw(
            ("4 Log", note),
            has_focus,
            |it| row(&self.entries[it], area.width),
            buffer,
        );
    }

    fn list(&self, area: Rect, has_focus: bool) -> List {
        let chosen = self.chosen.or(self.entries.len().checked_sub(1)).filter(|_| has_focus);
        List { area, len: self.entries.len(), chosen, is_from_end: true }
    }
}

fn row(entry: &LogEntry, width: u16) -> Row {
    let mut left = Line::from(Span::styled(entry.at.time_of_day() + " ", theme::FAINT));
    let (text, mut right) = (entry.text.clone(), Line::default());
    match &entry.kind {
        EntryKind::News => left.push_span(Span::styled(text, theme::QUIET)),
        EntryKind::Trouble => left.push_span(Span::styled(text, theme::DANGER)),
        EntryKind::Command(LoggedCommand { number, spelling, moderator, is_undone, .. }) => {
            let giver = moderator.as_ref().map(|it| format!("{it}: ")).unwrap_or_default();
            let (undone, style) =
                if *is_undone { ("(taken back) ", theme::QUIET) } else { ("", theme::PLAIN) };
            left.extend([
                Span::styled(format!("#{number} "), theme::KEY),
                Span::styled(format!("{undone}{giver}{text}"), style),
            ]);
            if !spelling.is_empty() {
                right = Line::styled(
                    text::clean(&format!("admin {spelling}"), usize::from(width) * 2 / 3),
                    theme::ACCENT,
                );
            }
        }
    }
    (left, right)
}
