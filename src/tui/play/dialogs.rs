//! The boxes that open over the canvas.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{Command, Interface, Scene};
use crate::client::Standing;
use crate::model::text;
use crate::tui::input::Key;
use crate::tui::theme;
use crate::tui::widgets::{dialog, key_hints};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dialog {
    Help,
    /// Asks a host whether to go ahead with this.
    Leave(Command),
}

const HELP: [(&str, &str); 10] = [
    ("Enter Enter", "place the pixel at the cursor"),
    ("click", "select a pixel; click it again to place"),
    ("Esc", "let go of it"),
    ("← → ↑ ↓", "choose a colour, or click a swatch"),
    ("WASD, hjkl", "move the cursor; capitals move 8"),
    ("Shift+arrows", "move the cursor"),
    ("drag, wheel", "pan; Shift+wheel goes sideways"),
    ("Ctrl-L", "repaint the screen"),
    ("Ctrl-Z", "suspend"),
    ("q, Ctrl-C", "quit"),
];

/// How many players and watchers there are besides this one.
pub fn others(scene: Scene) -> u64 {
    let online = scene.session.online();
    (u64::from(online.players) + u64::from(online.watchers)).saturating_sub(1)
}

impl Interface {
    pub(super) fn open(&mut self, dialog: Dialog) {
        self.aim.disarm();
        self.dialog = Some(dialog);
    }

    /// The dialog is closed, unless this opens it again.
    pub(super) fn answer_dialog(&mut self, dialog: Dialog, key: Key, scene: Scene) {
        match (dialog, key) {
            (Dialog::Leave(command), Key::Char('y' | 'Y'))
            | (Dialog::Leave(command @ Command::Quit), Key::Ctrl('c')) => {
                self.commands.push(command)
            }
            (Dialog::Help, Key::Char('q') | Key::Ctrl(_)) => self.handle_key(key, scene),
            _ => {}
        }
    }

    pub(super) fn draw_dialog(&self, scene: Scene, buffer: &mut Buffer) {
        let area = buffer.area;
        match &self.dialog {
            Some(Dialog::Help) => {
                dialog::draw("Help", theme::ACCENT, self.help(scene), area, buffer)
            }
            Some(Dialog::Leave(command)) => {
                let (verb, effect) = match command {
                    Command::Suspend => ("suspend", "Suspending freezes the canvas"),
                    _ => ("quit", "Quitting closes the canvas"),
                };
                let lines = vec![
                    Line::from(format!("{effect} for {}.", text::count(others(scene), "other"))),
                    Line::default(),
                    key_hints(&[("y", verb), ("n", "keep hosting")], area.width),
                ];
                dialog::draw("You are the host", theme::WARNING, lines, area, buffer);
            }
            None => {}
        }
    }

    fn help(&self, scene: Scene) -> Vec<Line<'static>> {
        let row = |(keys, action): (&str, &'static str)| {
            Line::from(vec![Span::styled(format!("{keys:<14}"), theme::KEY), action.into()])
        };
        let mut lines = Vec::from(HELP.map(row));
        let (size, cooldown) =
            (scene.board.size, crate::model::span(scene.board.settings.pace.cooldown));
        lines.push(Line::default());
        lines.push(Line::styled(
            format!("A {size} canvas, and one pixel each every {cooldown}."),
            theme::QUIET,
        ));
        if let Some(hosting) = &self.options.hosting {
            lines.push(Line::styled(format!("Others join with: {hosting}"), theme::QUIET));
        }
        lines
    }
}

/// Says, where nobody can miss it, why the canvas is not live or cannot be drawn on.
pub fn draw_trouble(stage: Rect, scene: Scene, buffer: &mut Buffer) {
    let standing = scene.session.seat().map(|seat| seat.standing());
    if let Some(loss) = scene.session.loss() {
        let lines =
            vec![Line::from(sentence(loss.message())), Line::styled("Reconnecting…", theme::QUIET)];
        dialog::draw("Connection lost", theme::DANGER, lines, stage, buffer);
    } else if let Some(Standing::Refused { why, .. }) = standing {
        let top = Rect { height: stage.height.min(5), ..stage };
        dialog::draw(
            "Watching only",
            theme::WARNING,
            vec![sentence(&why.message).into()],
            top,
            buffer,
        );
    } else if scene.canvas.is_none() {
        dialog::draw("termplace", theme::ACCENT, vec!["Loading the canvas…".into()], stage, buffer);
    }
}

fn sentence(message: &str) -> String {
    let mut rest = message.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).chain(['.']).collect()
}
