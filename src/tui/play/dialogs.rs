//! The boxes that open over the canvas.

use ratatui::buffer::Buffer;
use ratatui::text::{Line, Span};

use super::{Command, PlayScreen, Toast, ViewContext};
use crate::model::{AdminCommand, Area, Position, Refusal, span, text};
use crate::tui::input::{Direction, Key};
use crate::tui::theme;
use crate::tui::widgets::{dialog, key_hints};

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Help {
        first_row: usize,
    },
    /// With what has been typed.
    GoTo(String),
    Restore(Area, String),
    /// A question, and what a yes orders.
    Confirm(String, AdminCommand),
    /// Asks a host whether to go ahead with this.
    Leave(Command),
}

/// Two columns where there is room, and otherwise one after the other.
const HELP: [[(&str, &str); 12]; 2] = [
    [
        ("Enter Enter", "place a pixel"),
        ("click click", "select, then place"),
        ("Esc", "let go"),
        ("u", "undo, within 5s"),
        ("← → ↑ ↓", "choose a colour"),
        ("e, right-click", "pick up a colour"),
        ("WASD, hjkl", "move; capitals by 8"),
        ("Shift+arrows", "move"),
        ("drag, wheel", "pan"),
        ("g", "go to a pixel"),
        ("Ctrl-L, Ctrl-Z", "repaint, suspend"),
        ("q, Ctrl-C", "quit"),
    ],
    [
        ("+ -", "zoom in and out"),
        ("Ctrl+wheel", "zoom at the mouse"),
        ("f", "fit the whole canvas"),
        ("0", "normal size"),
        ("m", "minimap"),
        ("Tab", "players and leaders"),
        ("1 to 9", "go to a latest pixel"),
        ("r", "recent activity, as heat"),
        ("n", "next template pixel"),
        ("t", "hide the template"),
        ("b", "bell when ready"),
        ("?", "this help"),
    ],
];
const TWO_COLUMNS: u16 = 78;

/// How many players and watchers there are besides this one.
pub fn others(view: ViewContext) -> u64 {
    let online = view.session.online();
    (u64::from(online.players) + u64::from(online.watchers)).saturating_sub(1)
}

fn edit(mut typed: String, key: Key, is_allowed: impl Fn(char) -> bool) -> String {
    match key {
        Key::Char(c) if is_allowed(c) && typed.len() < 12 => typed.push(c),
        Key::Backspace => _ = typed.pop(),
        _ => {}
    }
    typed
}

fn draw_field(title: &str, label: &str, typed: &str, verb: &str, buffer: &mut Buffer) {
    let field = Line::from(vec![
        Span::styled(format!("{label}  "), theme::QUIET),
        Span::styled(format!("{typed}█"), theme::STRONG),
    ]);
    let keys = key_hints(&[("Enter", verb), ("Esc", "cancel")], buffer.area.width);
    dialog::draw(title, theme::ACCENT, vec![field, Line::default(), keys], buffer.area, buffer);
}

impl PlayScreen {
    pub(super) fn open(&mut self, dialog: Dialog) {
        self.cursor.disarm();
        self.dialog = Some(dialog);
    }

    /// The dialog is closed, unless this opens it again.
    pub(super) fn answer_dialog(&mut self, dialog: Dialog, key: Key, view: ViewContext) {
        match (dialog, key) {
            (Dialog::Leave(command), Key::Char('y' | 'Y'))
            | (Dialog::Leave(command @ Command::Quit), Key::Ctrl('c')) => {
                self.commands.push(command)
            }
            (Dialog::Leave(_), _) => {}
            (_, Key::Char('q') | Key::Ctrl(_)) => self.handle_key(key, view),
            (Dialog::Help { first_row }, Key::Arrow(way @ (Direction::Up | Direction::Down))) => {
                let hidden = self.help_rows(view).len().saturating_sub(self.help_height());
                self.open(Dialog::Help {
                    first_row: first_row.saturating_add_signed(way.times(1).1 as isize).min(hidden),
                });
            }
            (Dialog::GoTo(typed), Key::Enter) => self.go_to(&typed, view),
            (Dialog::GoTo(typed), key) if key != Key::Escape => {
                self.open(Dialog::GoTo(edit(typed, key, |c| matches!(c, '0'..='9' | ',' | ' '))));
            }
            (Dialog::Restore(area, typed), Key::Enter) => self.restore(area, &typed, view),
            (Dialog::Restore(area, typed), key) if key != Key::Escape => {
                self.open(Dialog::Restore(
                    area,
                    edit(typed, key, |c| c.is_ascii_alphanumeric() || c == '.'),
                ));
            }
            (Dialog::Confirm(_, command), Key::Char('y' | 'Y')) => self.give(command),
            _ => {}
        }
    }

    fn go_to(&mut self, typed: &str, view: ViewContext) {
        let size = view.board.size;
        match typed.parse::<Position>() {
            Ok(position) if size.contains(position) => {
                self.jump(position, view);
                self.canvas_view.viewport.center_on(position);
            }
            Ok(Position { x, y }) => {
                self.toast(Toast::Bad(Refusal::off_canvas(x, y, size).message), view)
            }
            Err(problem) => self.toast(Toast::Bad(format!("Not moved: {problem}")), view),
        }
    }

    pub(super) fn draw_dialog(&self, view: ViewContext, buffer: &mut Buffer) {
        let area = buffer.area;
        match &self.dialog {
            Some(Dialog::Help { first_row }) => {
                let rows = self.help_rows(view);
                let title =
                    if rows.len() > self.help_height() { "Help: ↑↓ for more" } else { "Help" };
                let shown = rows.into_iter().skip(*first_row).take(self.help_height());
                dialog::draw(title, theme::ACCENT, shown.collect(), area, buffer);
            }
            Some(Dialog::GoTo(typed)) => draw_field("Go to", "X,Y", typed, "go", buffer),
            Some(Dialog::Restore(area, typed)) => {
                draw_field(
                    &format!("Restore {area}"),
                    "To how long ago? (90s, 5m)",
                    typed,
                    "restore",
                    buffer,
                );
            }
            Some(Dialog::Confirm(question, _)) => {
                dialog::draw(
                    "Sure? y/n",
                    theme::WARNING,
                    vec![question.as_str().into()],
                    area,
                    buffer,
                );
            }
            Some(Dialog::Leave(command)) => {
                let (title, effect) = match command {
                    Command::Suspend => ("Suspend? y/n", "suspending freezes"),
                    _ => ("Quit? y/n", "quitting closes"),
                };
                let others = text::count(others(view), "other");
                let warning = format!("You are the host: {effect} the canvas for {others}.");
                dialog::draw(title, theme::WARNING, vec![warning.into()], area, buffer);
            }
            None => {}
        }
    }

    fn help_height(&self) -> usize {
        self.area.height.saturating_sub(2).into()
    }

    fn help_rows(&self, view: ViewContext) -> Vec<Line<'static>> {
        let entry = |(keys, action): (&str, &str), [keys_width, action_width]: [usize; 2]| {
            [
                Span::styled(format!("{keys:<keys_width$} "), theme::KEY),
                format!("{action:<action_width$}").into(),
            ]
        };
        let [left, mut right] = HELP;
        if view.session.is_host() {
            right[right.len() - 1] = ("x", "the host's tools");
        }
        if self.area.width < TWO_COLUMNS {
            return left
                .into_iter()
                .chain(right)
                .map(|it| Line::from_iter(entry(it, [0, 0])))
                .collect();
        }
        let row = |(left, right)| {
            Line::from_iter([entry(left, [15, 22]), entry(right, [11, 0])].concat())
        };
        let (size, cooldown) = (view.board.size, span(view.board.settings.pace.cooldown));
        let facts = [String::new(), format!("The canvas is {size}, and the cooldown {cooldown}.")];
        let hosting = self.hosting.iter().map(|command| format!("Others join with: {command}"));
        let notes = facts.into_iter().chain(hosting).map(|note| Line::styled(note, theme::QUIET));
        left.into_iter().zip(right).map(row).chain(notes).collect()
    }
}
