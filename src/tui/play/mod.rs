//! The playing screen: a stack of layers over some shared state.
//!
//! Input goes down the stack until a layer consumes it, and drawing goes up. This file only routes.

mod cursor;
mod dialog;
mod help;
mod layer;
mod layers;
mod layout;
mod legend;
mod memory;
mod options;
mod state;
#[cfg(test)]
mod tests;
mod window_title;

use dialog::Dialog;
use layer::{Context, Handled, SendContext};
use layers::Layers;
use layout::Reserved;
pub use memory::Memory;
pub use options::Options;
use ratatui::buffer::Buffer;
use state::PlayState;

use super::console::{Console, Place};
use super::errand::{Errand, Found};
use super::input::{Command, Input, Key};
use super::scene::Picture;
use super::screen::{Screen, Surface, ViewContext};
use super::theme::ColorDepth;
use super::timeline::{Overlay, Purpose};
use crate::client::{Session, SessionEvent, Wanted};
use crate::model::{Moment, earliest};

pub struct PlayScreen {
    state: PlayState,
    layers: Layers,
    /// While it is open, it has the screen and the input, and the layers only keep up.
    console: Option<Console>,
    /// Likewise.
    timeline: Overlay,
}

impl PlayScreen {
    pub fn new(options: Options, depth: ColorDepth, surface: Surface, view: ViewContext) -> Self {
        let layers = Layers::new(&options);
        let mut screen = Self {
            state: PlayState::new(options, view.board, depth, surface),
            layers,
            console: None,
            timeline: Overlay::default(),
        };
        screen.update(view);
        screen
    }

    pub fn surface(&self) -> Surface {
        self.state.surface
    }

    pub fn memory(&self) -> Memory {
        Memory::of(&self.state)
    }

    /// Brings the layers up to date with the session, and then lays the screen out for them.
    fn update(&mut self, view: ViewContext) {
        if std::mem::take(&mut self.layers.console_key.is_pressed) {
            let console =
                Console::new(Place::InGame, self.state.colors.depth(), self.state.surface, view);
            self.console.insert(console).point_at(self.state.cursor.position());
        }
        if std::mem::take(&mut self.state.wants_timeline) {
            let purpose = Purpose::Game { is_player: view.session.is_joined() };
            self.state.cursor.disarm();
            self.timeline.open(purpose, self.state.colors.depth(), self.state.surface, view);
        }
        let has_closed_console =
            self.console.take_if(|it| it.is_closed() || !view.session.can_moderate()).is_some();
        if self.timeline.update(view).is_some() || has_closed_console {
            // The terminal shows the other screen's picture, and not the last one of the game.
            self.state.canvas_view.handle_new_canvas();
        }
        let mut cx = Context { state: &mut self.state, view };
        let mut reserved = Reserved::default();
        for layer in self.layers.bottom_up() {
            layer.update(&mut cx);
            layer.reserve(&mut reserved, &cx);
        }
        self.state.lay_out(reserved, view.board.size);
    }

    /// The screen that is open over the game.
    fn covering(&mut self) -> Option<&mut dyn Screen> {
        match &mut self.console {
            Some(console) => Some(console),
            None => Some(self.timeline.get()?),
        }
    }

    fn collect_legend(&mut self, view: ViewContext) {
        let mut legend = std::mem::take(&mut self.state.legend);
        legend.clear();
        let cx = Context { state: &mut self.state, view };
        for layer in self.layers.bottom_up() {
            layer.describe(&mut legend, &cx);
        }
        self.state.legend = legend;
    }
}

impl Screen for PlayScreen {
    fn handle_resize(&mut self, surface: Surface, view: ViewContext) {
        self.covering().into_iter().for_each(|it| it.handle_resize(surface, view));
        self.state.surface = surface;
        self.state.reveal_cursor_after_layout();
        self.update(view);
    }

    fn handle_input(&mut self, input: Input, view: ViewContext) {
        self.update(view);
        self.state.start = None;
        if let Some(console) = &mut self.console {
            return console.handle_input(input, view);
        } else if self.timeline.handle_input(input, view) {
            return;
        }
        let takes_text = self.state.quiz_has_letters || self.layers.dialog.takes_text();
        let input = match input {
            Input::Key(key) if !takes_text => Input::Key(key.by_place()),
            other => other,
        };
        if let Input::Key(key) = input {
            self.state.clear_hint();
            if key != Key::Enter {
                self.state.cursor.press_other_key();
            }
        }
        let mut cx = Context { state: &mut self.state, view };
        for layer in self.layers.bottom_up().into_iter().rev() {
            let handled = match input {
                Input::Key(key) => layer.handle_key(key, &mut cx),
                Input::Mouse(action, at) => layer.handle_mouse(action, at, &mut cx),
                Input::Pasted(character) => layer.handle_pasted(character),
            };
            if handled == Handled::Consumed {
                break;
            }
        }
    }

    fn handle_event(&mut self, event: &SessionEvent, view: ViewContext) {
        self.covering().into_iter().for_each(|it| it.handle_event(event, view));
        let mut cx = Context { state: &mut self.state, view };
        for layer in self.layers.bottom_up() {
            layer.handle_event(event, &mut cx);
        }
    }

    fn handle_warning(&mut self, warning: &str) {
        self.layers.warning.show(warning);
    }

    fn poll_errand(&mut self) -> Option<Errand> {
        match &mut self.console {
            Some(console) => console.poll_errand(),
            None => self.state.image_to_read.clone().map(Errand::ReadImage),
        }
    }

    fn handle_found(&mut self, found: Result<Found, String>, view: ViewContext) {
        let mut cx = Context { state: &mut self.state, view };
        match (&mut self.console, cx.state.image_to_read.take(), found) {
            (Some(console), _, found) => console.handle_found(found, view),
            (_, _, Ok(Found::Image(image))) => {
                self.layers.template_tools.handle_image(image, &mut cx)
            }
            (_, typed, other) => cx.state.open_dialog(Dialog::OpenTemplate {
                typed: typed.unwrap_or_default(),
                problem: other.err(),
            }),
        }
    }

    fn send_queued(&mut self, session: &mut Session, now: Moment) -> Vec<Command> {
        let mut cx =
            SendContext { state: &mut self.state, session, wanted: Wanted::default(), now };
        for layer in self.layers.bottom_up() {
            layer.send_queued(&mut cx);
        }
        cx.session.subscriptions.set_wanted(cx.wanted);
        let commands = self.covering().map(|it| it.send_queued(session, now));
        self.state.commands.extend(commands.into_iter().flatten());
        std::mem::take(&mut self.state.commands)
    }

    fn draw<'a>(&'a mut self, view: ViewContext<'a>, buffer: &mut Buffer) -> Option<Picture<'a>> {
        self.update(view);
        if self.covering().is_some() {
            return self.covering()?.draw(view, buffer);
        }
        self.collect_legend(view);
        let mut cx = Context { state: &mut self.state, view };
        let layers = self.layers.bottom_up();
        let lowest_visible = layers.iter().rposition(|layer| layer.is_opaque(&cx)).unwrap_or(0);
        for layer in layers.into_iter().skip(lowest_visible) {
            layer.draw(&mut cx, buffer);
        }
        self.state.canvas_view.picture(view.canvas?)
    }

    fn window_title(&self, view: ViewContext) -> Option<String> {
        Some(window_title::of(view))
    }

    fn deadline(&mut self, view: ViewContext) -> Option<Moment> {
        let cx = Context { state: &mut self.state, view };
        let layers = self.layers.bottom_up().iter().filter_map(|layer| layer.deadline(&cx)).min();
        earliest([layers, self.covering().and_then(|it| it.deadline(view))])
    }
}
