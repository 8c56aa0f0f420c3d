//! The side panel of players, latest pixels and leaders, which Tab opens and closes.

use ratatui::buffer::Buffer;

use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::layout::Reserved;
use crate::tui::play::legend::{KeyHint, Legend, Topic};
use crate::tui::widgets::panel::{self, Panel};

const KEYS: &[KeyHint] = &[("Tab", "players and leaders"), ("1 to 9", "go to a latest pixel")];

/// From this width the panel starts open. The default canvas then fits beside it.
const WIDE_TERMINAL: u16 = 162;

#[derive(Default)]
pub struct PanelLayer {
    is_open: bool,
    /// Until the player has pressed Tab, the panel goes by the terminal's width.
    is_chosen: bool,
}

impl PanelLayer {
    fn widget(&self, cx: &Context) -> Option<Panel> {
        self.is_open.then(|| Panel::new(cx.state.layout.panel, true, &cx.state.colors, cx.view))
    }
}

impl Layer for PanelLayer {
    fn update(&mut self, cx: &mut Context) {
        if !self.is_chosen {
            self.is_open = cx.state.surface.area.width >= WIDE_TERMINAL;
        }
    }

    fn reserve(&self, reserved: &mut Reserved, _: &Context) {
        if self.is_open {
            reserved.panel_columns = panel::WIDTH;
        }
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        match (key, key.list_index()) {
            (Key::Tab, _) => {
                (self.is_open, self.is_chosen) = (!self.is_open, true);
                cx.state.reveal_cursor_after_layout();
            }
            (_, Some(index)) if self.is_open => jump_to_recent(index, cx),
            (_, Some(_)) => cx.hint("1 to 9 go to the latest pixels, which Tab lists"),
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        if action == Mouse::Press
            && let Some(position) = self.widget(cx).and_then(|panel| panel.position_at(at.cell))
            && cx.view.board.size.contains(position)
        {
            cx.state.jump(position, cx.view.now);
            return Handled::Consumed;
        }
        Handled::Ignored
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        cx.wanted.activity |= self.is_open;
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        legend.add_help(Topic::Players, KEYS);
        if self.is_open && self.is_chosen {
            legend.passing_hints.push(("Tab", "close"));
        }
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        if let Some(panel) = self.widget(cx) {
            panel.draw(buffer);
        }
    }
}

fn jump_to_recent(index: usize, cx: &mut Context) {
    if let Some((activity, _)) = cx.view.session.subscriptions.activity()
        && let Some(recent) = activity.recent.get(index)
        && cx.view.board.fits(recent.pixel)
    {
        cx.state.jump(recent.pixel.position, cx.view.now);
    } else {
        cx.hint("No latest pixel has that number");
    }
}
