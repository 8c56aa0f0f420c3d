//! The console: the host's screen for a whole event, and a moderator's tools.
//!
//! Four panes show things, and one has the focus. All that can be done is an action in `actions/`, from which the
//! line of keys and the menu are made. This file only routes.

mod actions;
mod bars;
mod files;
mod layout;
mod panes;
mod prompt;
mod requests;
mod state;
mod steps;

use layout::Pane;
use ratatui::buffer::Buffer;
pub use state::Place;
use state::{Context, State};

use super::errand::{Errand, Found};
use super::input::{Command, Input, Key, Mouse, Pointer};
use super::scene::Picture;
use super::screen::{Screen, Surface, ViewContext};
use super::theme::{self, ColorDepth};
use super::timeline::Ending;
use super::widgets::{fill, status_overlay, too_small};
use crate::client::{Session, SessionEvent, Wanted};
use crate::model::{Moment, Position, earliest};

pub struct Console {
    state: State,
}

impl Console {
    pub fn new(place: Place, depth: ColorDepth, surface: Surface, view: ViewContext) -> Self {
        Self { state: State::new(place, depth, surface, view.board) }
    }

    /// Whether a player has gone back from it to the canvas.
    pub fn is_closed(&self) -> bool {
        self.state.is_closed
    }

    pub fn point_at(&mut self, position: Position) {
        self.state.canvas.cursor = position;
    }

    pub fn show_note(&mut self, note: &str, view: ViewContext) {
        self.context(view).toast(note, theme::WARNING);
    }

    fn context<'a>(&'a mut self, view: ViewContext<'a>) -> Context<'a> {
        self.state.update(view);
        let mut cx = Context { state: &mut self.state, view };
        if let Some(ending) = cx.state.timeline.update(view) {
            // The terminal shows the timeline's picture, and not the last one of the console.
            cx.state.canvas.view.handle_new_canvas();
            if let Ending::Restore(area, to) = ending {
                actions::confirm_restore(area, to, &to.date_and_time(), &mut cx);
            }
        }
        cx
    }
}

fn handle_key(typed: Key, cx: &mut Context) {
    // The host lets people in with the QR code up, so the keys for that close it and also act.
    let acts = matches!(typed.by_place(), Key::Char('n' | 'N' | 'D'));
    let is_passed = |prompt: &prompt::Prompt| acts && matches!(prompt, prompt::Prompt::Code { .. });
    if let Some(prompt) = cx.state.prompt.take().filter(|it| !is_passed(it)) {
        return prompt.handle_key(typed, cx);
    }
    cx.state.toast = None;
    if cx.state.people.handle_search_key(typed) {
        return;
    }
    let key = typed.by_place();
    match key {
        _ if panes::handle_key(key, cx) => {}
        Key::Tab => cx.state.focus = cx.state.focus.next(),
        Key::Ctrl('l') => cx.state.terminal_commands.push(Command::Repaint),
        Key::Ctrl('z') if cx.state.place == Place::Attached => {
            cx.state.terminal_commands.push(Command::Suspend)
        }
        Key::Ctrl('c') => actions::quit(cx),
        Key::Escape | Key::Char('x') if cx.state.place.is_in_game() => cx.state.is_closed = true,
        Key::Enter | Key::Char('?' | 'm' | ':') => actions::open_menu(cx),
        Key::Char(letter) if actions::run(letter, cx) => {}
        _ => match key.list_index().and_then(|index| Pane::ALL.get(index)) {
            Some(&pane) => cx.state.focus = pane,
            None => cx.hint("That key does nothing here · ? lists all that you can do"),
        },
    }
}

fn handle_mouse(action: Mouse, at: Pointer, cx: &mut Context) {
    if let Some(key) = bars::key_at(at.cell, cx).filter(|_| action == Mouse::Press) {
        handle_key(key, cx);
    } else if let Some(prompt) = cx.state.prompt.take() {
        prompt.handle_mouse(action, at, cx);
    } else {
        panes::handle_mouse(action, at, cx);
    }
}

impl Screen for Console {
    fn handle_resize(&mut self, surface: Surface, _: ViewContext) {
        self.state.timeline.get().into_iter().for_each(|it| it.resize(surface));
        self.state.surface = surface;
    }

    fn handle_input(&mut self, input: Input, view: ViewContext) {
        let cx = &mut self.context(view);
        match input {
            _ if cx.state.timeline.handle_input(input, view) => {}
            Input::Key(key) => handle_key(key, cx),
            Input::Mouse(action, at) => handle_mouse(action, at, cx),
            Input::Pasted(character) => match &mut cx.state.prompt {
                Some(prompt) => prompt.edit(Key::Char(character)),
                None => _ = cx.state.people.handle_search_key(Key::Char(character)),
            },
        }
    }

    fn handle_event(&mut self, event: &SessionEvent, view: ViewContext) {
        self.state.canvas.view.handle_event(event);
        self.state.timeline.get().into_iter().for_each(|it| it.handle_event(event, view));
        requests::handle_event(event, &mut Context { state: &mut self.state, view });
    }

    fn poll_errand(&mut self) -> Option<Errand> {
        self.state.requests.poll_errand()
    }

    fn handle_found(&mut self, found: Result<Found, String>, view: ViewContext) {
        requests::handle_found(found, &mut self.context(view));
    }

    fn send_queued(&mut self, session: &mut Session, now: Moment) -> Vec<Command> {
        let State { requests, canvas, people, timeline, terminal_commands, .. } = &mut self.state;
        terminal_commands
            .extend(timeline.get().into_iter().flat_map(|it| it.send_queued(session, now)));
        requests.send(people.len(), session, now);
        session.subscriptions.set_wanted(Wanted {
            activity: true,
            author_of: Some(canvas.cursor),
            ..Wanted::default()
        });
        std::mem::take(&mut self.state.terminal_commands)
    }

    fn draw<'a>(&'a mut self, view: ViewContext<'a>, buffer: &mut Buffer) -> Option<Picture<'a>> {
        if self.context(view).state.timeline.get().is_some() {
            return self.state.timeline.get()?.show(Some(view), buffer);
        }
        let cx = &mut Context { state: &mut self.state, view };
        fill(buffer.area, theme::BACKDROP, buffer);
        if too_small::draw(buffer) {
            return None;
        }
        panes::draw(cx, buffer);
        bars::draw(cx, buffer);
        status_overlay::draw(cx.state.layout.of(Pane::Canvas), view, buffer);
        if let Some(prompt) = &cx.state.prompt {
            prompt.draw(cx, buffer);
        }
        self.state.canvas.view.picture(view.canvas?)
    }

    fn window_title(&self, _: ViewContext) -> Option<String> {
        Some("termplace host".to_owned())
    }

    fn deadline(&mut self, view: ViewContext) -> Option<Moment> {
        let toast = self.state.toast.as_ref().map(|it| it.until).filter(|&until| until > view.now);
        let timeline = self.state.timeline.get().and_then(|it| it.deadline(view));
        earliest([
            toast,
            timeline,
            bars::deadline(view),
            self.state.requests.deadline(view.session),
        ])
    }
}
