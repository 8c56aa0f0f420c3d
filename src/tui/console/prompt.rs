//! The questions that an action asks before it acts.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::state::Context;
use crate::formats::pack::{Columns, Sample};
use crate::model::{AdminCommand, text};
use crate::tui::column_picker::ColumnPicker;
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::theme;
use crate::tui::widgets::menu::{self, Menu};
use crate::tui::widgets::{field, qr, tail};

pub type Act = Box<dyn FnOnce(&mut Context) + Send>;
/// Takes what was typed, or says what is wrong with it.
type Submit = Box<dyn Fn(&str, &mut Context) -> Result<(), String> + Send>;
type TakeColumns = Box<dyn FnOnce(&Sample, Columns, &mut Context) + Send>;

pub enum Prompt {
    Text(Text),
    /// It is asked in the last rows, so that the canvas can show what it is about.
    Confirm {
        question: String,
        then: Act,
    },
    Pick(Pick),
    Columns {
        picker: Box<ColumnPicker>,
        then: TakeColumns,
    },
    /// Lines to read, under the QR code of a link.
    Code {
        title: String,
        link: Option<String>,
        lines: Vec<String>,
    },
}

pub struct Text {
    title: String,
    label: &'static str,
    /// What an empty field stands for.
    suggestion: String,
    typed: String,
    problem: Option<String>,
    submit: Submit,
}

pub struct Pick {
    title: String,
    choices: Vec<Choice>,
    /// Only choices that have this in them are listed.
    typed: String,
    chosen: usize,
    /// Takes what was typed, if no choice has it.
    otherwise: Option<Submit>,
}

pub struct Choice {
    pub row: (Line<'static>, Line<'static>),
    pub then: Act,
}

impl Choice {
    pub fn new(
        name: impl Into<Line<'static>>,
        note: impl Into<String>,
        then: impl FnOnce(&mut Context) + Send + 'static,
    ) -> Self {
        Self { row: (name.into(), Line::styled(note.into(), theme::KEY)), then: Box::new(then) }
    }
}

impl Prompt {
    pub fn text(
        title: impl Into<String>,
        label: &'static str,
        suggestion: impl Into<String>,
        submit: impl Fn(&str, &mut Context) -> Result<(), String> + Send + 'static,
    ) -> Self {
        Self::Text(Text {
            title: title.into(),
            label,
            suggestion: suggestion.into(),
            typed: String::new(),
            problem: None,
            submit: Box::new(submit),
        })
    }

    /// Asks for the text of one command.
    pub fn command(
        title: impl Into<String>,
        label: &'static str,
        make: impl Fn(&str) -> Result<AdminCommand, String> + Send + 'static,
    ) -> Self {
        Self::text(title, label, "", move |typed, cx| make(typed).map(|command| cx.send(command)))
    }

    pub fn confirm(question: impl Into<String>, commands: Vec<AdminCommand>) -> Self {
        Self::Confirm {
            question: question.into(),
            then: Box::new(|cx| cx.state.requests.commands.extend(commands)),
        }
    }

    pub fn pick(title: impl Into<String>, choices: Vec<Choice>) -> Self {
        Self::Pick(Pick {
            title: title.into(),
            choices,
            typed: String::new(),
            chosen: 0,
            otherwise: None,
        })
    }

    /// Lets a list also take text that is none of its choices.
    pub fn or_typed(
        mut self,
        submit: impl Fn(&str, &mut Context) -> Result<(), String> + Send + 'static,
    ) -> Self {
        if let Self::Pick(pick) = &mut self {
            pick.otherwise = Some(Box::new(submit));
        }
        self
    }

    pub fn hints(&self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Text(_) => &[("Enter", "OK"), ("Esc", "cancel")],
            Self::Confirm { .. } => &[("y", "yes"), ("n", "no")],
            Self::Pick(_) | Self::Columns { .. } => &[("Esc", "cancel")],
            Self::Code { .. } => &[("Esc", "close")],
        }
    }

    pub fn edit(&mut self, key: Key) {
        match self {
            Self::Text(text) => _ = field::edit(&mut text.typed, key),
            Self::Pick(pick) => pick.chosen *= usize::from(!field::edit(&mut pick.typed, key)),
            _ => {}
        }
    }

    /// It opens itself again unless the key has answered it.
    pub fn handle_key(mut self, key: Key, cx: &mut Context) {
        cx.state.toast = None;
        match (self, key.by_place()) {
            (Self::Confirm { then, .. }, Key::Char('y' | 'Y')) => then(cx),
            (_, Key::Escape | Key::Ctrl('c'))
            | (Self::Confirm { .. }, Key::Char('n' | 'N'))
            | (Self::Code { .. }, _) => {}
            (Self::Columns { mut picker, then }, key) => match picker.handle_key(key) {
                Some(columns) => then(picker.sample(), columns, cx),
                None => cx.open(Self::Columns { picker, then }),
            },
            (Self::Text(text), Key::Enter) => text.submit(cx),
            (Self::Pick(pick), Key::Enter) => pick.choose(cx),
            (Self::Pick(mut pick), Key::Arrow(way)) => {
                pick.chosen = menu::step(Some(pick.chosen), way, pick.listed().len()).unwrap_or(0);
                cx.open(Self::Pick(pick));
            }
            (other, _) => {
                self = other;
                self.edit(key);
                cx.open(self);
            }
        }
    }

    pub fn handle_mouse(self, action: Mouse, at: Pointer, cx: &mut Context) {
        match (self, action) {
            (Self::Code { .. }, Mouse::Press) => {}
            (Self::Pick(pick), Mouse::Press) => {
                if let Some(chosen) = pick.menu(cx).row_at(at.cell) {
                    Pick { chosen, ..pick }.choose(cx);
                }
            }
            (pick @ Self::Pick(_), Mouse::Wheel(way)) => pick.handle_key(Key::Arrow(way), cx),
            (other, _) => cx.open(other),
        }
    }

    pub fn draw(&self, cx: &Context, buffer: &mut Buffer) {
        match self {
            Self::Text(Text { title, label, suggestion, typed, problem, .. }) => {
                let suggestion = (!suggestion.is_empty()).then(|| {
                    Line::styled(format!("Enter alone takes: {suggestion}"), theme::QUIET)
                });
                let problem =
                    problem.as_ref().map(|it| Line::styled(text::capitalized(it), theme::DANGER));
                field::draw(
                    title,
                    label,
                    typed,
                    &Vec::from_iter(suggestion.into_iter().chain(problem)),
                    "OK",
                    buffer,
                );
            }
            Self::Pick(pick) => pick.menu(cx).draw(buffer),
            Self::Code { title, link, lines } => {
                qr::draw_popup(title, link.as_deref(), lines.clone(), 0, buffer)
            }
            Self::Columns { picker, .. } => picker.draw(buffer),
            Self::Confirm { .. } => {}
        }
    }
}

impl Text {
    fn submit(self, cx: &mut Context) {
        let typed = Some(self.typed.trim()).filter(|it| !it.is_empty()).unwrap_or(&self.suggestion);
        if let Err(problem) = (self.submit)(typed, cx) {
            cx.open(Prompt::Text(Self { problem: Some(problem), ..self }));
        }
    }
}

impl Pick {
    fn listed(&self) -> Vec<usize> {
        let wanted = self.typed.trim().to_lowercase();
        (0..self.choices.len())
            .filter(|&it| self.choices[it].row.0.to_string().to_lowercase().contains(&wanted))
            .collect()
    }

    fn choose(mut self, cx: &mut Context) {
        let outcome = match (self.listed().get(self.chosen), &self.otherwise) {
            (Some(&index), _) => return (self.choices.swap_remove(index).then)(cx),
            (None, Some(submit)) => submit(self.typed.trim(), cx),
            (None, None) => Err("nothing in the list has that in it".to_owned()),
        };
        if let Err(problem) = outcome {
            cx.complain(&problem);
            cx.open(Prompt::Pick(self));
        }
    }

    fn menu(&self, cx: &Context) -> Menu {
        let layout = cx.state.layout;
        let rows = self.listed().into_iter().map(|it| self.choices[it].row.clone()).collect();
        let title = if self.typed.is_empty() {
            self.title.clone()
        } else {
            format!("{}█", tail(&self.typed, 60))
        };
        let area =
            Rect { y: layout.status.y, height: layout.step.y - layout.status.y, ..layout.status };
        Menu { title, rows, chosen: Some(self.chosen), keys: self.keys(), area }
    }

    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let typing = if self.otherwise.is_some() { "to find, or a path" } else { "to find" };
        vec![("type", typing), ("Enter or click", "choose"), ("Esc", "cancel")]
    }
}
