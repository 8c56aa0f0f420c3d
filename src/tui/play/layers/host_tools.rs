//! The host's tools, of which a moderator has some: a mode in which the mouse selects areas, and keys
//! send admin commands.

use crate::client::SessionEvent;
use crate::model::{AdminCommand, Area, Name, Pixel, Position, text};
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::dialog::Dialog;
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend, Topic};
use crate::tui::play::state::Toast;

const HINTS: &[KeyHint] = &[
    ("Tab", "people"),
    ("f", "fill"),
    ("r", "restore"),
    ("p", "protect"),
    ("u", "lift"),
    ("b", "ban"),
    ("t", "undo"),
    ("Space", "pause"),
];
const MODERATOR_HINTS: &[KeyHint] =
    &[("Tab", "people"), ("drag", "select"), ("p", "protect"), ("b", "ban"), ("t", "undo")];

#[derive(Clone, Copy, PartialEq)]
enum Selection {
    /// Only the pixel at the cursor.
    Cursor,
    /// From this corner to the cursor.
    Stretching(Position),
    Fixed(Area),
}

impl Selection {
    fn area(self, cursor: Position) -> Area {
        match self {
            Self::Cursor => Area::spanning(cursor, cursor),
            Self::Stretching(corner) => Area::spanning(corner, cursor),
            Self::Fixed(area) => area,
        }
    }
}

#[derive(Default)]
pub struct HostToolsLayer {
    /// `None` while the tools are closed.
    selection: Option<Selection>,
}

impl Layer for HostToolsLayer {
    fn update(&mut self, cx: &mut Context) {
        if !cx.view.session.can_moderate() {
            self.selection = None;
        }
        cx.state.has_host_tools_open = self.selection.is_some();
        let selection = self.selection.filter(|&it| it != Selection::Cursor);
        cx.state.selection = selection.map(|it| it.area(cx.state.cursor.position()));
        cx.state.cursor.shows_preview = self.selection.is_none();
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        let cursor = cx.state.cursor.position();
        self.selection = match (key, self.selection) {
            (Key::Char('x' | 'X'), _) if !cx.view.session.can_moderate() => {
                let is_moderator =
                    cx.view.session.player().is_some_and(|it| it.profile().is_moderator);
                cx.hint(match is_moderator {
                    true => "This device only plays; the host can link one that moderates",
                    false => "x is for the host's tools, on the host's machine",
                });
                None
            }
            (Key::Char('x' | 'X'), selection) => {
                cx.state.cursor.deselect();
                selection.is_none().then_some(Selection::Cursor)
            }
            (_, None) => return Handled::Ignored,
            (Key::Enter, Some(Selection::Stretching(corner))) => {
                Some(Selection::Fixed(Area::spanning(corner, cursor)))
            }
            (Key::Enter, _) => Some(Selection::Stretching(cursor)),
            (Key::Escape, Some(Selection::Cursor)) => None,
            (Key::Escape, _) => Some(Selection::Cursor),
            (_, Some(selection)) => return use_tool(key, selection.area(cursor), cx),
        };
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        let Some(selection) = &mut self.selection else { return Handled::Ignored };
        let viewport = cx.state.viewport();
        let (position, is_inside) =
            (viewport.pixel_nearest(at), viewport.picture().contains(at.cell));
        match (action, *selection) {
            (Mouse::Press, _) if is_inside => *selection = Selection::Stretching(position),
            (Mouse::Drag, Selection::Stretching(_)) => {}
            (Mouse::Release, Selection::Stretching(corner)) => {
                *selection = Selection::Fixed(Area::spanning(corner, position));
            }
            _ => return Handled::Ignored,
        }
        cx.state.cursor.move_to(position);
        Handled::Consumed
    }

    fn handle_event(&mut self, event: &SessionEvent, cx: &mut Context) {
        if let SessionEvent::AdminAnswered(outcome) = event {
            cx.toast(match outcome {
                Ok(result) => Toast::Good(text::capitalized(&result.to_string())),
                Err(why) => Toast::Bad(format!("Not done: {why}")),
            });
        }
    }

    /// A command uses the selection up, whether it came from a key here or from a dialog.
    fn send_queued(&mut self, cx: &mut SendContext) {
        if self.selection.is_some() && !cx.state.admin_commands.is_empty() {
            self.selection = Some(Selection::Cursor);
        }
    }

    fn describe(&self, legend: &mut Legend, cx: &Context) {
        let is_host = cx.view.session.host.is_unlocked();
        if cx.view.session.can_moderate() {
            legend.add_help(
                Topic::More,
                if is_host {
                    &[("x", "the host's tools")]
                } else {
                    &[("x", "a moderator's tools")]
                },
            );
        }
        if let Some(progress) = cx.view.session.host.progress().filter(|it| !it.holds_placing) {
            legend.badges.push(format!("{} {}%", progress.doing, progress.percent));
        }
        if let Some(selection) = self.selection {
            let area = selection.area(cx.state.cursor.position());
            let (whose, hints) =
                if is_host { ("host", HINTS) } else { ("moderator", MODERATOR_HINTS) };
            legend.badges.push(format!("{whose} tools {area} (x)"));
            legend.replace_hints(hints);
        }
    }
}

fn use_tool(key: Key, area: Area, cx: &mut Context) -> Handled {
    let is_open = cx.view.board.conditions.check_open(cx.view.now).is_ok();
    match key {
        Key::Char('f' | 'r' | 'u' | ' ') if !cx.view.session.host.is_unlocked() => {
            cx.hint("Only the host can do that")
        }
        Key::Char('f') => confirm_fill(area, cx),
        Key::Char('b') => confirm_ban(cx),
        Key::Char('t') => cx.state.open_dialog(Dialog::Confirm {
            question: "Take back your latest command?".to_owned(),
            action: AdminCommand::Undo(None).into(),
        }),
        Key::Char('r') => cx.state.open_dialog(Dialog::Restore { area, typed: String::new() }),
        Key::Char('p') => cx.state.admin_commands.push(AdminCommand::Protect(area)),
        Key::Char('u') => cx.state.admin_commands.push(AdminCommand::Unprotect(area)),
        Key::Char(' ') if is_open => cx.state.admin_commands.push(AdminCommand::Pause),
        Key::Char(' ') => cx.state.admin_commands.push(AdminCommand::Resume),
        Key::Char('P' | 'N' | 'i' | 'I' | 'v' | 'V') => {
            cx.hint("Close the host's tools first, with x")
        }
        _ => return Handled::Ignored,
    }
    Handled::Consumed
}

fn confirm_fill(area: Area, cx: &mut Context) {
    let color = cx.state.color();
    cx.state.open_dialog(Dialog::Confirm {
        question: format!("Fill {area} with {}?", cx.view.board.palette.swatch(color).name),
        action: AdminCommand::Fill { area, color }.into(),
    });
}

/// Offers to ban the author of the pixel at the cursor, whom the dock names too.
fn confirm_ban(cx: &mut Context) {
    let position = cx.state.cursor.position();
    let color = cx.view.canvas.and_then(|canvas| canvas.get(position));
    let subscriptions = &cx.view.session.subscriptions;
    match color.and_then(|color| subscriptions.author(Pixel { position, color }, cx.view.now)) {
        Some(Some(author)) if author.name != Name::HOST => {
            cx.state.open_dialog(Dialog::ban(Name::lossy(&author.name)))
        }
        Some(_) => cx.toast(Toast::Bad(format!("No player painted {position}"))),
        None => cx.toast(Toast::Bad(format!("Still asking who painted {position}"))),
    }
}
