//! All that can be done in the console. To add something, add an [`Action`] to one of the tables.

mod areas;
pub mod event;
mod people;
pub mod quiz;
pub mod results;
mod settings;
pub mod teams;

pub use areas::confirm_restore;

use super::layout::Pane;
use super::prompt::{Choice, Prompt};
use super::state::{Context, Place};
use crate::model::text;
use crate::tui::input::Command;

pub struct Action {
    /// Empty for one that is only in the menu.
    key: &'static str,
    /// For the line of keys. An action without one is not on that line.
    hint: &'static str,
    about: &'static str,
    /// Only what will work is offered.
    is_offered: fn(&Context) -> bool,
    run: fn(&mut Context),
}

const fn action(
    key: &'static str,
    hint: &'static str,
    about: &'static str,
    is_offered: fn(&Context) -> bool,
    run: fn(&mut Context),
) -> Action {
    Action { key, hint, about, is_offered, run }
}

fn for_all(_: &Context) -> bool {
    true
}

fn for_host(cx: &Context) -> bool {
    cx.is_host()
}

fn of_pane(pane: Pane) -> &'static [Action] {
    match pane {
        Pane::Teams => teams::ACTIONS,
        Pane::People => people::ACTIONS,
        Pane::Canvas => areas::ACTIONS,
        Pane::Log => &[],
    }
}

/// Those that work in the pane in focus, its own first.
fn at_hand(cx: &Context) -> impl Iterator<Item = &'static Action> + use<> {
    of_pane(cx.state.focus)
        .iter()
        .chain(event::ACTIONS)
        .chain(quiz::ACTIONS)
        .chain(settings::ACTIONS)
}

pub fn hints(cx: &Context) -> Vec<(&'static str, &'static str)> {
    at_hand(cx)
        .filter(|it| !it.hint.is_empty() && (it.is_offered)(cx))
        .map(|it| (it.key, it.hint))
        .collect()
}

/// Returns whether the letter is an action's.
pub fn run(letter: char, cx: &mut Context) -> bool {
    let with_key = Vec::from_iter(at_hand(cx).filter(|it| it.key.chars().eq([letter])));
    match (with_key.iter().find(|it| (it.is_offered)(cx)), with_key.first()) {
        (Some(action), _) => (action.run)(cx),
        (None, Some(_)) if cx.is_host() => {
            cx.hint("That does not apply here · ? lists all that you can do")
        }
        (None, Some(_)) => cx
            .hint("That does not apply here, or is the host's alone · ? lists all that you can do"),
        (None, None) => return false,
    }
    true
}

/// The other panes' actions come last, each with the digit that leads to its pane.
pub fn open_menu(cx: &mut Context) {
    let others = (1..).zip(Pane::ALL).filter(|it| it.1 != cx.state.focus);
    let others = others.flat_map(|(digit, pane)| {
        of_pane(pane).iter().map(move |it| (it, format!("{digit} "), Some(pane)))
    });
    let offered = at_hand(cx)
        .map(|it| (it, String::new(), None))
        .chain(others)
        .filter(|it| (it.0.is_offered)(cx));
    let choice = |(action, digit, pane): (&'static Action, String, Option<Pane>)| {
        let keys = if action.key.is_empty() { String::new() } else { digit + action.key };
        Choice::new(action.about, keys, move |cx| {
            cx.state.focus = pane.unwrap_or(cx.state.focus);
            (action.run)(cx);
        })
    };
    let choices = offered.map(choice).collect();
    cx.open(Prompt::pick("What to do", choices));
}

pub fn quit(cx: &mut Context) {
    let quit = |cx: &mut Context| cx.state.terminal_commands.push(Command::Quit);
    match cx.state.place {
        Place::OwnServer => {
            let others = text::count(cx.view.others_connected(), "other");
            let question = format!("Stop the server? That closes the canvas for {others}.");
            cx.open(Prompt::Confirm { question, then: Box::new(quit) });
        }
        Place::Attached => quit(cx),
        Place::InGame => cx.state.is_closed = true,
    }
}
