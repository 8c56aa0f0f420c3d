//! The top layer: the dialog that is open, which takes all input until it closes.

use ratatui::buffer::Buffer;
use ratatui::text::Line;

use crate::model::{Arrival, Edit, Position, Refusal, text};
use crate::tui::input::{Command, Direction, Key, Mouse, Pointer};
use crate::tui::play::dialog::{Confirmed, Dialog};
use crate::tui::play::help;
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::legend::{Legend, Topic};
use crate::tui::play::state::{DevicesView, Toast};
use crate::tui::theme;
use crate::tui::widgets::{field, popup};

const LONGEST_POSITION: usize = 12;

#[derive(Default)]
pub struct DialogLayer {
    open: Option<Dialog>,
}

impl DialogLayer {
    pub fn takes_text(&self) -> bool {
        self.open.as_ref().is_some_and(Dialog::takes_any_text)
    }
}

impl Layer for DialogLayer {
    fn update(&mut self, cx: &mut Context) {
        if let Some(dialog) = cx.state.take_requested_dialog() {
            self.open = Some(dialog);
        }
        // A player who has won the buzz needs the keys for the answer.
        let is_answering = cx.view.session.quiz.state().is_some_and(|quiz| quiz.is_answering());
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

    fn handle_mouse(&mut self, action: Mouse, _: Pointer, cx: &mut Context) -> Handled {
        match (&self.open, action) {
            (None, _) => return Handled::Ignored,
            (Some(Dialog::Basics | Dialog::Help { .. }), Mouse::Press) => self.open = None,
            (
                Some(Dialog::Basics | Dialog::Help { .. }),
                Mouse::Wheel(way @ (Direction::Up | Direction::Down)),
            ) => {
                return self.handle_key(Key::Arrow(way), cx);
            }
            _ => {}
        }
        Handled::Consumed
    }

    fn handle_pasted(&mut self, character: char) -> Handled {
        if let Some(dialog) = &mut self.open {
            edit(dialog, Key::Char(character));
        }
        Handled::Consumed
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        legend.add_help(Topic::Players, &[("? then B", "a token for a bot")]);
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        match &self.open {
            None => {}
            Some(Dialog::Basics) => help::basics(cx).draw(0, buffer),
            Some(Dialog::Help { first_row }) => help::of(cx).draw(*first_row, buffer),
            Some(Dialog::OwnName { typed }) => {
                field::draw("Your name", "Name", typed, &[], "take it", buffer)
            }
            Some(Dialog::LinkCode { typed }) => {
                let advice = Line::styled(
                    "A terminal shows one with y and l, and the page in its menu.",
                    theme::QUIET,
                );
                field::draw("Link this device", "Code", typed, &[advice], "link", buffer)
            }
            Some(Dialog::GoTo { typed }) => field::draw("Go to", "X,Y", typed, &[], "go", buffer),
            Some(Dialog::OpenTemplate { typed, problem }) => {
                let advice = "Type the path of an image, or drag it into this window.";
                let mut notes = vec![Line::styled(advice, theme::QUIET)];
                if cx.state.own_template.is_some() {
                    notes.push(Line::styled("With none, Enter removes yours.", theme::QUIET));
                }
                let danger = theme::PLAIN.fg(theme::DANGER);
                notes.extend(problem.iter().map(|it| Line::styled(text::capitalized(it), danger)));
                field::draw("Template", "File", typed, &notes, "load", buffer);
            }
            Some(Dialog::Confirm { question, .. }) => draw_question("Sure? y/n", question, buffer),
            Some(Dialog::Leave(_))
                if cx.state.hosting.is_none() || cx.view.others_connected() == 0 =>
            {
                let pixels = text::count(cx.state.queued_pixels as u64, "queued pixel");
                draw_question("Quit? y/n", &format!("Quitting loses your {pixels}."), buffer);
            }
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
    let takes_any_text = dialog.takes_any_text();
    let has_field = takes_any_text || matches!(dialog, Dialog::GoTo { .. });
    let shows_quiz = !cx.state.layout.quiz.is_empty();
    match key {
        Key::Char('q') | Key::Ctrl('u') if takes_any_text => false,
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
        (Dialog::Confirm { action, .. }, Key::Char('y' | 'Y')) => match action {
            Confirmed::EmptyQueue => cx.state.must_empty_queue = true,
            Confirmed::Edit(edit) => cx.state.edit = Some(edit),
        },
        (Dialog::Basics, Key::Char('?') | Key::Arrow(_) | Key::Tab) => {
            return Some(Dialog::Help { first_row: 0 });
        }
        (Dialog::Help { first_row }, Key::Arrow(Direction::Up)) => {
            return Some(Dialog::Help { first_row: first_row.saturating_sub(1) });
        }
        (Dialog::Help { first_row }, Key::Arrow(Direction::Down)) => {
            return Some(Dialog::Help {
                first_row: (first_row + 1).min(help::of(cx).hidden_rows()),
            });
        }
        (Dialog::Basics | Dialog::Help { .. }, Key::Char('B')) => {
            cx.state.devices = Some(DevicesView::BotToken)
        }
        (Dialog::OwnName { typed }, Key::Enter) => match typed.parse() {
            Ok(name) => cx.state.edit = Some(Edit::Rename(name)),
            Err(problem) => cx.toast(Toast::Bad(format!("Not renamed: {problem}"))),
        },
        (Dialog::LinkCode { typed }, Key::Enter) => cx.state.arrival = Some(Arrival::link(&typed)),
        (Dialog::GoTo { typed }, Key::Enter) => go_to(&typed, cx),
        (Dialog::OpenTemplate { typed, .. }, Key::Enter) if typed.trim().is_empty() => {
            cx.state.own_template = None;
        }
        (Dialog::OpenTemplate { typed, .. }, Key::Enter) => cx.state.image_to_read = Some(typed),
        (mut dialog, _) => return edit(&mut dialog, key).then_some(dialog),
    }
    None
}

/// Types into the dialog's field, and returns whether it has one.
fn edit(dialog: &mut Dialog, key: Key) -> bool {
    match (dialog, key) {
        (Dialog::GoTo { typed }, Key::Char(c))
            if typed.len() >= LONGEST_POSITION || !"0123456789, ".contains(c) => {}
        (
            Dialog::GoTo { typed }
            | Dialog::OpenTemplate { typed, .. }
            | Dialog::OwnName { typed }
            | Dialog::LinkCode { typed },
            _,
        ) => _ = field::edit(typed, key),
        _ => return false,
    }
    true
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

fn draw_question(title: &str, question: &str, buffer: &mut Buffer) {
    popup::draw(title, theme::WARNING, vec![question.into()], buffer.area, buffer);
}
