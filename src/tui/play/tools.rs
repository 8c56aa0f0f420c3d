//! The host's tools: a mode in which the mouse selects areas, and keys give orders.

use ratatui::buffer::Buffer;
use ratatui::layout::Position as Cell;
use ratatui::style::Style;

use super::dialogs::Dialog;
use super::{PlayScreen, Toast, ViewContext};
use crate::error::Result;
use crate::model::{AdminCommand, AdminResult, Area, Name, Pixel, Position, parse_span, text};
use crate::tui::input::{Key, Mouse};
use crate::tui::theme;
use crate::tui::widgets::marks::{self, Marker};

const SELECTED: Marker = Marker { pair: ["▒", "▒"], single: "▒" };

pub const HINTS: &[(&str, &str)] = &[
    ("drag", "select"),
    ("f", "fill"),
    ("r", "restore"),
    ("p", "protect"),
    ("u", "lift"),
    ("b", "ban"),
    ("Space", "pause"),
];

#[derive(Clone, Copy, Default)]
pub enum Selection {
    /// Only the pixel at the cursor.
    #[default]
    Cursor,
    /// From this corner to the cursor.
    Stretching(Position),
    Fixed(Area),
}

impl PlayScreen {
    pub(super) fn toggle_tools(&mut self, view: ViewContext) {
        self.cursor.deselect();
        self.tools = (self.tools.is_none() && view.session.is_host()).then(Selection::default);
    }

    pub(super) fn selected(&self) -> Option<Area> {
        let cursor = self.cursor.position();
        Some(match self.tools? {
            Selection::Cursor => Area::spanning(cursor, cursor),
            Selection::Stretching(corner) => Area::spanning(corner, cursor),
            Selection::Fixed(area) => area,
        })
    }

    /// Returns whether the key was one of the tools'.
    pub(super) fn handle_tool_key(&mut self, key: Key, view: ViewContext) -> bool {
        let Some((selection, area)) = self.tools.zip(self.selected()) else { return false };
        let conditions = &view.board.conditions;
        match (key, selection) {
            (Key::Enter, Selection::Stretching(_)) => self.tools = Some(Selection::Fixed(area)),
            (Key::Enter, _) => self.tools = Some(Selection::Stretching(self.cursor.position())),
            (Key::Escape, Selection::Cursor) => self.tools = None,
            (Key::Escape, _) => self.tools = Some(Selection::Cursor),
            (Key::Char('f'), _) => {
                let question =
                    format!("Fill {area} with {}?", view.board.palette.swatch(self.color).name);
                self.open(Dialog::Confirm(
                    question,
                    AdminCommand::Fill { area, color: self.color },
                ));
            }
            (Key::Char('r'), _) => self.open(Dialog::Restore(area, String::new())),
            (Key::Char('p'), _) => self.give(AdminCommand::Protect(area)),
            (Key::Char('u'), _) => self.give(AdminCommand::Unprotect(area)),
            (Key::Char('b'), _) => self.offer_ban(view),
            (Key::Char(' '), _) if conditions.check_open(view.now).is_ok() => {
                self.give(AdminCommand::Pause)
            }
            (Key::Char(' '), _) => self.give(AdminCommand::Resume),
            _ => return false,
        }
        true
    }

    /// Returns whether the action was part of selecting.
    pub(super) fn handle_tool_mouse(&mut self, action: Mouse, cell: Cell) -> bool {
        let picture = self.canvas_view.viewport.picture();
        let nearest = Cell::new(
            cell.x.min(picture.right().saturating_sub(1)).max(picture.x),
            cell.y.min(picture.bottom().saturating_sub(1)).max(picture.y),
        );
        let Some((selection, position)) =
            self.tools.zip(self.canvas_view.viewport.pixel_at(nearest))
        else {
            return false;
        };
        self.tools = Some(match (action, selection) {
            (Mouse::Press, _) if nearest == cell => Selection::Stretching(position),
            (Mouse::Drag, Selection::Stretching(_)) => selection,
            (Mouse::Release, Selection::Stretching(corner)) => {
                Selection::Fixed(Area::spanning(corner, position))
            }
            _ => return false,
        });
        self.cursor.move_to(position);
        true
    }

    pub(super) fn give(&mut self, command: AdminCommand) {
        self.admin_commands.push(command);
        self.tools = self.tools.map(|_| Selection::Cursor);
    }

    pub(super) fn restore(&mut self, area: Area, typed: &str, view: ViewContext) {
        match parse_span(typed) {
            Ok(ago) => self.give(AdminCommand::Rewind { area, by: ago }),
            Err(problem) => self.toast(Toast::Bad(format!("Not restored: {problem}")), view),
        }
    }

    /// The question names whoever the status line does, so the host sees who it is about.
    fn offer_ban(&mut self, view: ViewContext) {
        let position = self.cursor.position();
        let pixel = view
            .canvas
            .and_then(|canvas| canvas.get(position))
            .map(|color| Pixel { position, color });
        let why_not = match pixel
            .and_then(|pixel| view.session.subscriptions().author(pixel, view.now))
        {
            Some(Some(author)) if author.name != Name::HOST => {
                let question = format!("Ban {} and take back all of their pixels?", author.name);
                return self.open(Dialog::Confirm(
                    question,
                    AdminCommand::Ban { name: Name::lossy(&author.name), rollback: true },
                ));
            }
            Some(_) => format!("No player painted {position}"),
            None => format!("Still asking who painted {position}"),
        };
        self.toast(Toast::Bad(why_not), view);
    }

    pub(super) fn handle_obeyed(&mut self, outcome: &Result<AdminResult>, view: ViewContext) {
        let toast = match outcome {
            Ok(result) => Toast::Good(text::capitalized(&result.report)),
            Err(why) => Toast::Bad(format!("Not done: {why}")),
        };
        self.toast(toast, view);
    }

    pub(super) fn draw_selection(&self, buffer: &mut Buffer) {
        let Some(area) = self.selected().filter(|_| !matches!(self.tools, Some(Selection::Cursor)))
        else {
            return;
        };
        let viewport = &self.canvas_view.viewport;
        for position in viewport.samples().filter(|&position| area.contains(position)) {
            marks::mark(viewport, position, SELECTED, Style::new().fg(theme::ACCENT), buffer);
        }
    }
}
