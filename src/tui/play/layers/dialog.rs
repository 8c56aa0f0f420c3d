//! The top layer: the dialog that is open, which takes all input until it closes.

use ratatui::buffer::Buffer;
use ratatui::layout::Position as Cell;
use ratatui::text::{Line, Span};

use crate::model::{AdminCommand, Area, Invitation, Position, Refusal, parse_span, span, text};
use crate::tui::input::{Command, Direction, Key, Mouse};
use crate::tui::play::dialog::Dialog;
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::legend::KeyHint;
use crate::tui::play::state::Toast;
use crate::tui::theme;
use crate::tui::widgets::{key_hints, popup};

/// In a narrower terminal, the help has one column and not two.
const TWO_COLUMN_WIDTH: u16 = 78;
const MAX_FIELD_BYTES: usize = 12;

#[derive(Default)]
pub struct DialogLayer {
    open: Option<Dialog>,
}

impl Layer for DialogLayer {
    fn update(&mut self, cx: &mut Context) {
        if let Some(dialog) = cx.state.take_requested_dialog() {
            self.open = Some(dialog);
        }
        // A player who has won the buzz needs the keys for the answer.
        let is_answering = cx.view.session.quiz().is_some_and(|quiz| quiz.is_answering());
        if is_answering && !matches!(self.open, Some(Dialog::Leave(_))) {
            self.open = None;
        }
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        let Some(dialog) = self.open.take() else { return Handled::Ignored };
        if passes_down(&dialog, key, cx) {
            return Handled::Ignored;
        }
        self.open = respond(dialog, key, cx);
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, _: Cell, _: &mut Context) -> Handled {
        match self.open {
            None => return Handled::Ignored,
            Some(Dialog::Help { .. }) if action == Mouse::Press => self.open = None,
            Some(_) => {}
        }
        Handled::Consumed
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        match &self.open {
            None => {}
            Some(Dialog::Help { first_row }) => {
                let (rows, height) = (help_rows(cx), help_height(cx));
                let title = if rows.len() > height { "Help: ↑↓ for more" } else { "Help" };
                let shown = rows.into_iter().skip(*first_row).take(height).collect();
                popup::draw(title, theme::ACCENT, shown, buffer.area, buffer);
            }
            Some(Dialog::GoTo { typed }) => draw_field("Go to", "X,Y", typed, "go", buffer),
            Some(Dialog::Restore { area, typed }) => {
                let label = "To how long ago? (90s, 5m)";
                draw_field(&format!("Restore {area}"), label, typed, "restore", buffer);
            }
            Some(Dialog::Confirm { question, .. }) => draw_question("Sure? y/n", question, buffer),
            Some(Dialog::Leave(command)) => {
                let (title, effect) = match command {
                    Command::Suspend => ("Suspend? y/n", "suspending freezes"),
                    _ => ("Quit? y/n", "quitting closes"),
                };
                let others = text::count(cx.view.others_connected(), "other");
                let warning = format!("You are the host: {effect} the canvas for {others}.");
                draw_question(title, &warning, buffer);
            }
        }
    }
}

/// Whether a key closes the dialog and then does what it would do without it.
fn passes_down(dialog: &Dialog, key: Key, cx: &Context) -> bool {
    let has_field = matches!(dialog, Dialog::GoTo { .. } | Dialog::Restore { .. });
    let shows_quiz = !cx.state.layout.quiz.is_empty();
    match key {
        Key::Char('q') | Key::Ctrl(_) => !matches!(dialog, Dialog::Leave(_)),
        // This is a buzz, and the quiz has to know of it to take the typing that follows.
        Key::Char(' ') => shows_quiz && !has_field,
        _ => false,
    }
}

/// Acts on a key, and returns the dialog if it stays open.
fn respond(dialog: Dialog, key: Key, cx: &mut Context) -> Option<Dialog> {
    match (dialog, key) {
        (_, Key::Escape) => {}
        (Dialog::Leave(command), Key::Char('y' | 'Y'))
        | (Dialog::Leave(command @ Command::Quit), Key::Ctrl('c')) => {
            cx.state.commands.push(command);
        }
        (Dialog::Confirm { command, .. }, Key::Char('y' | 'Y')) => {
            cx.state.admin_commands.push(command);
        }
        (Dialog::Help { first_row }, Key::Arrow(Direction::Up)) => {
            return Some(Dialog::Help { first_row: first_row.saturating_sub(1) });
        }
        (Dialog::Help { first_row }, Key::Arrow(Direction::Down)) => {
            let hidden_rows = help_rows(cx).len().saturating_sub(help_height(cx));
            return Some(Dialog::Help { first_row: (first_row + 1).min(hidden_rows) });
        }
        (Dialog::GoTo { typed }, Key::Enter) => go_to(&typed, cx),
        (Dialog::GoTo { typed }, _) => {
            let typed = edit(typed, key, |c| matches!(c, '0'..='9' | ',' | ' '));
            return Some(Dialog::GoTo { typed });
        }
        (Dialog::Restore { area, typed }, Key::Enter) => restore(area, &typed, cx),
        (Dialog::Restore { area, typed }, _) => {
            let typed = edit(typed, key, |c| c.is_ascii_alphanumeric() || c == '.');
            return Some(Dialog::Restore { area, typed });
        }
        _ => {}
    }
    None
}

fn edit(mut typed: String, key: Key, is_allowed: impl Fn(char) -> bool) -> String {
    match key {
        Key::Char(c) if is_allowed(c) && typed.len() < MAX_FIELD_BYTES => typed.push(c),
        Key::Backspace => _ = typed.pop(),
        _ => {}
    }
    typed
}

fn go_to(typed: &str, cx: &mut Context) {
    let size = cx.view.board.size;
    match typed.parse::<Position>() {
        Ok(position) if size.contains(position) => {
            cx.state.jump(position, cx.view.now);
            cx.state.viewport_mut().center_on(position);
        }
        Ok(Position { x, y }) => cx.toast(Toast::Bad(Refusal::off_canvas(x, y, size).message)),
        Err(problem) => cx.toast(Toast::Bad(format!("Not moved: {problem}"))),
    }
}

fn restore(area: Area, typed: &str, cx: &mut Context) {
    match parse_span(typed) {
        Ok(by) => cx.state.admin_commands.push(AdminCommand::Rewind { area, by }),
        Err(problem) => cx.toast(Toast::Bad(format!("Not restored: {problem}"))),
    }
}

fn draw_field(title: &str, label: &str, typed: &str, verb: &str, buffer: &mut Buffer) {
    let field = Line::from(vec![
        Span::styled(format!("{label}  "), theme::QUIET),
        Span::styled(format!("{typed}█"), theme::STRONG),
    ]);
    let keys = key_hints(&[("Enter", verb), ("Esc", "cancel")], buffer.area.width);
    popup::draw(title, theme::ACCENT, vec![field, Line::default(), keys], buffer.area, buffer);
}

fn draw_question(title: &str, question: &str, buffer: &mut Buffer) {
    popup::draw(title, theme::WARNING, vec![question.into()], buffer.area, buffer);
}

fn help_height(cx: &Context) -> usize {
    cx.state.area.height.saturating_sub(2).into()
}

fn help_rows(cx: &Context) -> Vec<Line<'static>> {
    let entry = |&(keys, action): &KeyHint, [keys_width, action_width]: [usize; 2]| {
        [
            Span::styled(format!("{keys:<keys_width$} "), theme::KEY),
            format!("{action:<action_width$}").into(),
        ]
    };
    let keys = cx.state.legend.help();
    if cx.state.area.width < TWO_COLUMN_WIDTH {
        return keys.iter().map(|key| Line::from_iter(entry(key, [0, 0]))).collect();
    }
    let (left, right) = keys.split_at(keys.len().div_ceil(2));
    let mut rows = Vec::from_iter(left.iter().map(|key| Line::from_iter(entry(key, [15, 22]))));
    for (row, key) in rows.iter_mut().zip(right) {
        row.extend(entry(key, [11, 0]));
    }
    let (size, cooldown) = (cx.view.board.size, span(cx.view.board.settings.pace.cooldown));
    let facts = [String::new(), format!("The canvas is {size}, and the cooldown {cooldown}.")];
    let ways_to_join = cx.invitation().into_iter().flat_map(Invitation::lines);
    let notes = facts.into_iter().chain(ways_to_join.map(|it| format!("Others join with: {it}")));
    rows.extend(notes.map(|note| Line::styled(note, theme::QUIET)));
    rows
}
