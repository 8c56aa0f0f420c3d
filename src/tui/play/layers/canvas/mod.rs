//! The bottom layer: the canvas, moving about on it, and placing pixels.

mod cursor_marker;
mod placer;
mod template;

use placer::Placer;
use ratatui::buffer::Buffer;
use ratatui::layout::Position as Cell;
use template::TemplateOverlay;

use crate::client::SessionEvent;
use crate::model::{Area, Board, Moment, Position, Template, earliest};
use crate::tui::activity_overlay::{self, ActivityOverlay};
use crate::tui::input::{Key, Mouse};
use crate::tui::play::cursor::CursorState;
use crate::tui::play::dialog::Dialog;
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend, Topic};
use crate::tui::play::state::PlayState;
use crate::tui::screen::ViewContext;
use crate::tui::theme;
use crate::tui::viewport::Zoom;
use crate::tui::widgets::{border, fill, outline};

const PLACING_KEYS: &[KeyHint] = &[
    ("Enter Enter", "place a pixel"),
    ("click click", "select, then place"),
    ("Esc", "let go"),
    ("u", "undo, within 5s"),
];
const MOVING_KEYS: &[KeyHint] = &[
    ("WASD, hjkl", "move; capitals by 8"),
    ("Shift+arrows", "move"),
    ("drag, wheel", "pan"),
    ("g", "go to a pixel"),
];
const VIEWING_KEYS: &[KeyHint] = &[
    ("+ -", "zoom in and out"),
    ("Ctrl+wheel", "zoom at the mouse"),
    ("f", "fit the whole canvas"),
    ("0", "normal size"),
];
const AID_KEYS: &[KeyHint] = &[
    ("r", "recent activity, as heat"),
    ("n", "next template pixel"),
    ("t", "hide the template"),
    ("b", "bell when ready"),
];

#[derive(Default)]
pub struct CanvasLayer {
    placer: Placer,
    template: TemplateOverlay,
    activity: ActivityOverlay,
    pub shows_heat: bool,
    pub rings_bell: bool,
}

impl CanvasLayer {
    pub fn new(template: Option<Template>, rings_bell: bool) -> Self {
        Self { template: TemplateOverlay::new(template), rings_bell, ..Self::default() }
    }

    fn handle_letter(&mut self, letter: char, cx: &mut Context) -> Handled {
        let cursor = cx.state.cursor.position();
        let viewport = cx.state.viewport_mut();
        match letter {
            '+' | '=' => viewport.zoom_in(cursor),
            '-' | '_' => viewport.zoom_out(cursor),
            '0' => viewport.set_zoom(Zoom::NORMAL, cursor),
            'f' => {
                let whole = viewport.fitting().playable();
                let zoom = if viewport.zoom() == whole { Zoom::NORMAL } else { whole };
                viewport.set_zoom(zoom, cursor);
            }
            '?' => cx.state.open_dialog(Dialog::Help { first_row: 0 }),
            'g' => cx.state.open_dialog(Dialog::GoTo { typed: String::new() }),
            'u' => self.placer.undo(cx),
            'n' => self.template.jump_to_next(self.placer.sending(), cx),
            't' => self.template.toggle(),
            'r' => self.shows_heat ^= true,
            'b' => self.rings_bell ^= true,
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    /// Where a cell covers several pixels, Enter zooms in and arms none of them.
    fn press_enter(&mut self, cx: &mut Context) {
        let cursor = cx.state.cursor.position();
        if cx.state.viewport().zoom().is_exact() {
            cx.state.viewport_mut().reveal(cursor);
            self.placer.press_enter(cx);
        } else {
            cx.state.jump(cursor, cx.view.now);
        }
    }

    /// Where a cell covers several pixels, a click zooms in and selects none of them.
    fn click(&mut self, position: Position, cx: &mut Context) {
        cx.state.clear_toast();
        if cx.state.viewport().zoom().is_exact() {
            self.placer.click(position, cx);
        } else {
            cx.state.cursor.move_to(position);
            cx.state.viewport_mut().zoom_in(position);
        }
    }
}

impl Layer for CanvasLayer {
    fn update(&mut self, cx: &mut Context) {
        let Board { size, palette, .. } = cx.view.board;
        if cx.state.colors.update(palette) {
            // The chosen colour and the player's template are indices into the old palette.
            cx.state.choose_color(palette.first_choice());
            self.template = TemplateOverlay::default();
        }
        if !size.contains(cx.state.cursor.position()) {
            cx.state.cursor.move_to(size.center());
        }
        self.template.update(cx.view);
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        match (key, key.step()) {
            (_, Some(step)) => step_cursor(step, cx.state),
            (Key::Enter, _) => self.press_enter(cx),
            (Key::Escape, _) => {
                cx.state.cursor.deselect();
                cx.state.clear_toast();
            }
            (Key::Char(letter), _) => return self.handle_letter(letter.to_ascii_lowercase(), cx),
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, cell: Cell, cx: &mut Context) -> Handled {
        if let Some(clicked) = cx.state.canvas_view.handle_mouse(action, cell) {
            self.click(clicked, cx);
        }
        if matches!(action, Mouse::Move | Mouse::Wheel(_) | Mouse::CtrlWheel(_))
            && let Some(position) = cx.state.viewport().pixel_at(cell)
        {
            cx.state.cursor.hover(position, cx.view.now);
        }
        Handled::Consumed
    }

    fn handle_event(&mut self, event: &SessionEvent, cx: &mut Context) {
        cx.state.canvas_view.downscaled.handle_event(event);
        self.template.handle_event(event, cx.view);
        match event {
            SessionEvent::Pixel(pixel) => {
                let is_own = self.placer.sending() == Some(*pixel);
                self.activity.handle_pixel(pixel.position, is_own, cx.view.now);
            }
            SessionEvent::Heat(heat) => self.activity.handle_heat(heat, cx.view.now),
            SessionEvent::Answered(request, outcome) => {
                self.placer.handle_answer(*request, outcome, cx);
            }
            _ => {}
        }
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        self.placer.send_queued(self.rings_bell, cx);
        let (first, last) = cx.state.viewport().corners();
        cx.wanted.areas.push(Area::spanning(first, last));
        cx.wanted.areas.extend(self.template.area());
        cx.wanted.heat = self.shows_heat;
    }

    fn describe(&self, legend: &mut Legend, cx: &Context) {
        legend.add_help(Topic::Placing, PLACING_KEYS);
        legend.add_help(Topic::Moving, MOVING_KEYS);
        legend.add_help(Topic::Viewing, VIEWING_KEYS);
        legend.add_help(Topic::Aids, AID_KEYS);
        // For the host, that last row of the help names the host's tools.
        if !cx.view.session.is_host() {
            legend.add_help(Topic::More, &[("?", "this help")]);
        }
        legend.hints.extend(hints(cx));
        legend.hints.push(("?", "help"));
        if self.placer.undo_ends(cx.view.now).is_some() {
            legend.passing_hints.push(("u", "undo"));
        }
        if self.rings_bell {
            legend.badges.push("bell (b)".to_owned());
        }
        if self.shows_heat {
            legend.badges.push("heat (r)".to_owned());
        }
        let zoom = cx.state.viewport().zoom();
        if zoom != Zoom::NORMAL {
            legend.badges.push(format!("zoom {zoom} (0)"));
        }
        self.template.describe(legend);
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        fill(buffer.area, theme::BACKDROP, buffer);
        let ViewContext { session, board, canvas: Some(canvas), now, .. } = cx.view else { return };
        let PlayState { canvas_view, colors, .. } = cx.state;
        if self.shows_heat {
            let heat = self.activity.heat(&canvas_view.viewport, colors.depth(), now);
            canvas_view.draw(canvas, colors, buffer, heat);
        } else {
            canvas_view.draw(canvas, colors, buffer, |_, _, color| color);
            self.template.draw(&canvas_view.viewport, colors, buffer);
        }
        let viewport = cx.state.viewport();
        outline::draw(&board.conditions.protected, viewport, buffer);
        border::draw(viewport, buffer);
        self.activity.draw_flashes(viewport, now, buffer);
        activity_overlay::draw_intents(session.subscriptions().intents(), viewport, buffer);
        cursor_marker::draw(cx, buffer);
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        let now = cx.view.now;
        earliest([
            cx.state.cursor.deadline(now),
            self.placer.undo_ends(now),
            self.activity.deadline(self.shows_heat, now),
        ])
    }
}

/// A cursor that has been panned out of sight starts from the nearest pixel in sight.
fn step_cursor((right, down): (i32, i32), state: &mut PlayState) {
    let (viewport, cursor) = (&mut state.canvas_view.viewport, state.cursor.position());
    let (first, last) = viewport.corners();
    let pixels = i32::from(viewport.zoom().pixels);
    let x = i32::from(cursor.x.max(first.x).min(last.x)) + right * pixels;
    let y = i32::from(cursor.y.max(first.y).min(last.y)) + down * pixels;
    state.cursor.move_to(viewport.size().clamp(x, y));
    viewport.reveal(state.cursor.position());
}

/// The keys that lead to a pixel from where the player is now.
fn hints(cx: &Context) -> &'static [KeyHint] {
    const AIM: KeyHint = ("mouse or WASD", "aim");
    const COLOUR: KeyHint = ("←→↑↓", "colour");
    const QUIT: KeyHint = ("q", "quit");
    let (ViewContext { session, now, .. }, cursor) = (cx.view, &cx.state.cursor);
    if !cx.state.viewport().zoom().is_exact() {
        &[("click or +", "zoom in"), ("0", "normal size"), QUIT]
    } else if !session.is_joined() || session.lock(now).is_some() {
        &[AIM, COLOUR, QUIT]
    } else if cursor.state(now) == CursorState::Selected && cursor.was_clicked(now) {
        &[("click again or Enter Enter", "place"), COLOUR, ("Esc", "let go")]
    } else {
        &[("Enter Enter", "place"), AIM, COLOUR, QUIT]
    }
}
