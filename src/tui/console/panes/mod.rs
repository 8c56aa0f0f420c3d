//! The four panes, and the routing of input to them.

mod canvas;
mod list;
mod log;
mod people;
mod placing;
mod teams;

pub use canvas::CanvasPane;
pub use log::LogPane;
pub use people::PeoplePane;
pub use placing::Placing;
use ratatui::buffer::Buffer;
pub use teams::TeamsPane;

use super::layout::Pane;
use super::state::Context;
use crate::tui::input::{Direction, Key, Mouse, Pointer};

/// Whether a pane has all the keys for now.
pub fn is_modal(cx: &Context) -> bool {
    cx.state.canvas.placing.is_some() || cx.state.people.is_searching
}

/// The keys of the pane in focus that are no actions.
pub fn hints(cx: &Context) -> &'static [(&'static str, &'static str)] {
    match cx.state.focus {
        _ if cx.state.canvas.placing.is_some() => placing::HINTS,
        _ if cx.state.people.is_searching => &[
            ("type", "a name or a team"),
            ("↑↓", "choose"),
            ("Enter", "done"),
            ("Esc", "show all"),
        ],
        Pane::Canvas => &[("drag", "select")],
        Pane::People => &[("/", "find"), ("Space", "mark")],
        Pane::Teams | Pane::Log => &[],
    }
}

/// Returns whether the key was the pane's own.
pub fn handle_key(key: Key, cx: &mut Context) -> bool {
    if cx.state.canvas.placing.is_some() && key != Key::Ctrl('c') {
        placing::handle_key(key, cx);
        return true;
    }
    match (cx.state.focus, key) {
        (_, Key::Char('/')) => {
            (cx.state.focus, cx.state.people.is_searching) = (Pane::People, true)
        }
        (_, Key::Escape) if cx.state.canvas.end_spotlight() => {}
        (Pane::Canvas, _) => return cx.state.canvas.handle_key(key),
        (pane, Key::Arrow(way)) => step(pane, way, cx),
        (Pane::People, _) => return cx.state.people.handle_key(key),
        _ => return false,
    }
    true
}

pub fn handle_mouse(action: Mouse, at: Pointer, cx: &mut Context) {
    let (layout, pane) = (cx.state.layout, cx.state.layout.pane_at(at.cell));
    if cx.state.canvas.placing.is_some() {
        return placing::handle_mouse(action, at, cx);
    }
    match (pane, action) {
        (Some(Pane::Canvas), _) | (_, Mouse::Drag | Mouse::Release) => {
            cx.state.canvas.handle_mouse(action, at)
        }
        (Some(pane), Mouse::Wheel(way)) => step(pane, way, cx),
        (Some(Pane::Teams), Mouse::Press) => {
            cx.state.teams.click(at.cell, layout.of(Pane::Teams), cx.view)
        }
        (Some(Pane::People), Mouse::Press | Mouse::RightPress) => {
            cx.state.people.click(at.cell, layout.of(Pane::People), action == Mouse::RightPress)
        }
        (Some(Pane::Log), Mouse::Press) => {
            cx.state.log.click(at.cell, layout.of(Pane::Log), cx.state.focus == Pane::Log)
        }
        _ => {}
    }
    if let (Some(pane), Mouse::Press | Mouse::RightPress) = (pane, action) {
        (cx.state.focus, cx.state.toast, cx.state.people.is_searching) = (pane, None, false);
    }
}

fn step(pane: Pane, way: Direction, cx: &mut Context) {
    match pane {
        Pane::Teams => cx.state.teams.step(way, cx.view),
        Pane::People => cx.state.people.step(way),
        Pane::Log => cx.state.log.step(way),
        Pane::Canvas => {}
    }
}

pub fn draw(cx: &mut Context, buffer: &mut Buffer) {
    let (state, view) = (&mut *cx.state, cx.view);
    let place = |pane| (state.layout.of(pane), state.focus == pane);
    state.teams.draw(place(Pane::Teams), &state.colors, view, buffer);
    state.people.draw(place(Pane::People), buffer);
    state.log.draw(place(Pane::Log), buffer);
    state.canvas.draw(state.focus == Pane::Canvas, &state.set_up, &state.colors, view, buffer);
}
