//! The bottom layer: the canvas, moving about on it, and placing pixels.

mod cursor_marker;
mod placer;
mod queue;
mod template;

use placer::Placer;
use queue::Queue;
use ratatui::buffer::Buffer;
use template::TemplateOverlay;

use crate::client::SessionEvent;
use crate::model::{Area, Board, Moment, Position, Report, earliest};
use crate::tui::activity_overlay::{self, ActivityOverlay};
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::cursor::CursorState;
use crate::tui::play::dialog::Dialog;
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend, Topic};
use crate::tui::play::state::PlayState;
use crate::tui::scene::{Scene, Sign, Tint};
use crate::tui::screen::ViewContext;
use crate::tui::theme;
use crate::tui::widgets::fill;

const PLACING_KEYS: &[KeyHint] = &[
    ("Enter Enter", "place a pixel"),
    ("click click", "select, then place"),
    ("p", "place when unlocked"),
    ("Esc", "let go, or unqueue"),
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
const AID_KEYS: &[KeyHint] = &[("r", "recent activity, as heat"), ("b", "bell when ready")];
const TEMPLATE_KEYS: &[KeyHint] =
    &[("n", "next template pixel"), ("N", "next one, and queue it"), ("t", "hide the template")];

#[derive(Default)]
pub struct CanvasLayer {
    placer: Placer,
    queue: Queue,
    template: TemplateOverlay,
    activity: ActivityOverlay,
    pub shows_heat: bool,
    pub rings_bell: bool,
}

impl CanvasLayer {
    pub fn new(rings_bell: bool) -> Self {
        Self { rings_bell, ..Self::default() }
    }

    fn handle_letter(&mut self, letter: char, cx: &mut Context) -> Handled {
        match letter.to_ascii_lowercase() {
            sign @ ('+' | '=' | '-' | '_' | '0' | 'f') => zoom(sign, cx),
            '?' => cx.state.open_dialog(Dialog::Basics),
            'g' => cx.state.open_dialog(Dialog::GoTo { typed: String::new() }),
            'u' => self.placer.undo(cx),
            'p' if show_cursor(cx) => self.queue.add(&mut self.placer, cx),
            'p' => {}
            'n' => {
                let own = [self.placer.sending(), self.queue.pixel()];
                if self.template.jump_to_next(&own, cx) && letter == 'N' {
                    self.queue.add(&mut self.placer, cx);
                }
            }
            't' => self.template.toggle(cx),
            'r' => self.shows_heat ^= true,
            'b' => self.rings_bell ^= true,
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    /// Where a cell covers several pixels, a click zooms in and selects none of them.
    fn click(&mut self, position: Position, cx: &mut Context) {
        cx.state.clear_toast();
        if cx.state.viewport().is_exact() {
            self.placer.click(position, cx);
        } else {
            cx.state.cursor.move_to(position);
            cx.state.viewport_mut().zoom_towards(position);
        }
    }
}

impl Layer for CanvasLayer {
    fn update(&mut self, cx: &mut Context) {
        let Board { size, palette, .. } = cx.view.board;
        if cx.state.colors.update(palette) {
            // All of these hold indices into the old palette.
            cx.state.choose_color(palette.first_choice());
            cx.state.own_template = None;
            self.queue.cancel(&self.placer, cx);
        }
        if !size.contains(cx.state.cursor.position()) {
            cx.state.cursor.move_to(size.center());
        }
        self.template.update(cx);
        cx.state.shown_template = self.template.shown().cloned();
        self.queue.update(&mut self.placer, cx);
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        match (key, key.step()) {
            (_, Some(step)) => step_cursor(step, cx),
            (Key::Enter, _) if show_cursor(cx) => self.placer.press_enter(cx),
            (Key::Enter, _) => {}
            (Key::Escape, _) => {
                cx.state.cursor.deselect();
                cx.state.clear_toast();
                self.queue.cancel(&self.placer, cx);
            }
            (Key::Char(letter), _) => return self.handle_letter(letter, cx),
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        if let Some(clicked) = cx.state.canvas_view.handle_mouse(action, at) {
            self.click(clicked, cx);
        }
        if matches!(action, Mouse::Move | Mouse::Wheel(_) | Mouse::CtrlWheel(_))
            && let Some(position) = cx.state.viewport().pixel_at(at)
        {
            cx.state.cursor.hover(position, cx.view.now);
        }
        Handled::Consumed
    }

    fn handle_event(&mut self, event: &SessionEvent, cx: &mut Context) {
        cx.state.canvas_view.handle_event(event);
        self.template.handle_event(event, cx.view);
        match event {
            SessionEvent::Pixel(pixel) => {
                let is_own = self.placer.sending() == Some(*pixel);
                self.activity.handle_pixel(pixel.position, is_own, cx.view.now);
            }
            SessionEvent::Replied(_, Report::Heat(heat)) => {
                self.activity.handle_heat(heat, cx.view.now)
            }
            SessionEvent::Answered(request, outcome) => {
                self.placer.handle_answer(request, outcome, cx);
                self.queue.handle_answer(request, outcome, cx);
            }
            _ => {}
        }
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        self.placer.send_queued(self.rings_bell, cx);
        cx.wanted.intent = self.queue.pixel().map(|it| it.position).or(cx.wanted.intent);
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
        legend.add_help(Topic::Template, TEMPLATE_KEYS);
        legend.hints.extend(hints(cx));
        legend.hints.push(("?", "help"));
        if self.placer.undo_ends(cx.view.now).is_some() {
            legend.passing_hints.push(("u", "undo"));
        }
        if self.queue.pixel().is_some() {
            legend.passing_hints.push(("Esc", "unqueue"));
        }
        if self.rings_bell {
            legend.badges.push("bell (b)".to_owned());
        }
        if self.shows_heat {
            legend.badges.push("heat (r)".to_owned());
            legend.caption = activity_overlay::heat_scale(cx.state.colors.depth());
        }
        let viewport = cx.state.viewport();
        let (zoom, resolution) = (viewport.zoom(), viewport.resolution());
        if zoom != resolution.normal() && zoom != viewport.first_zoom() {
            legend.badges.push(format!("zoom {} (0)", resolution.label(zoom)));
        }
        self.template.describe(legend, cx.view);
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        fill(buffer.area, theme::BACKDROP, buffer);
        let ViewContext { session, board, canvas: Some(canvas), now, .. } = cx.view else { return };
        let tint = match self.template.shown() {
            _ if self.shows_heat => self.activity.heat(cx.state.viewport(), now),
            Some(template) => Tint::Template(template.clone()),
            None => Tint::None,
        };
        let (protected, selection) = (board.conditions.protected.clone(), cx.state.selection);
        let (mut scene, intents) = (
            Scene { tint, protected, selection, marks: Vec::new() },
            session.subscriptions.intents(),
        );
        self.activity.mark_flashes(&mut scene, now);
        intents.iter().for_each(|intent| scene.mark(intent.position, Sign::Aim, None));
        cursor_marker::mark(self.queue.pixel(), cx, &mut scene);
        let PlayState { canvas_view, colors, cursor, .. } = cx.state;
        canvas_view.draw(scene, canvas, colors, buffer);
        activity_overlay::draw_names(intents, cursor.position(), &canvas_view.viewport, buffer);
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

/// Brings the cursor into view, and returns whether it stood on one pixel. Where a cell covers
/// several, this zooms in, and the key does no more.
fn show_cursor(cx: &mut Context) -> bool {
    let (cursor, is_exact) = (cx.state.cursor.position(), cx.state.viewport().is_exact());
    if is_exact {
        cx.state.viewport_mut().reveal(cursor);
    } else {
        cx.state.jump(cursor, cx.view.now);
    }
    is_exact
}

fn zoom(key: char, cx: &mut Context) {
    let cursor = cx.state.cursor.position();
    let viewport = cx.state.viewport_mut();
    let (before, whole) = (viewport.zoom(), viewport.playable());
    match key {
        '+' | '=' => viewport.zoom_in(cursor),
        '-' | '_' => viewport.zoom_out(cursor),
        'f' if before != whole => viewport.set_zoom(whole, cursor),
        _ => viewport.set_zoom(viewport.resolution().normal(), cursor),
    }
    if viewport.zoom() == before {
        cx.hint(match key {
            '+' | '=' => "This is the largest zoom",
            '0' => "This is the normal size",
            _ => "The whole canvas is in view",
        });
    }
}

/// A cursor that has been panned out of sight starts from the nearest pixel in sight.
fn step_cursor((right, down): (i32, i32), cx: &mut Context) {
    let (viewport, cursor) = (&mut cx.state.canvas_view.viewport, cx.state.cursor.position());
    let (first, last) = viewport.corners();
    let pixels = i32::from(viewport.zoom().pixels);
    let x = i32::from(cursor.x.max(first.x).min(last.x)) + right * pixels;
    let y = i32::from(cursor.y.max(first.y).min(last.y)) + down * pixels;
    let target = viewport.size().clamp(x, y);
    cx.state.cursor.move_to(target);
    viewport.reveal(target);
    if target == cursor {
        cx.hint("The canvas ends here");
    }
}

/// The keys that lead to a pixel from where the player is now.
fn hints(cx: &Context) -> &'static [KeyHint] {
    const AIM: KeyHint = ("click", "a pixel");
    const COLOUR: KeyHint = ("←→", "colour");
    const QUIT: KeyHint = ("q", "quit");
    let (ViewContext { session, board, now, .. }, cursor) = (cx.view, &cx.state.cursor);
    if !cx.state.viewport().is_exact() {
        &[("click or +", "zoom in"), ("0", "normal size"), QUIT]
    } else if !session.is_joined() || board.conditions.check_open(now).is_err() {
        &[AIM, COLOUR, QUIT]
    } else if session.lock(now).is_some() {
        &[AIM, COLOUR, ("p", "queue"), QUIT]
    } else if cursor.state(now) == CursorState::Selected && cursor.was_clicked(now) {
        &[COLOUR, ("click again or Enter Enter", "place"), ("Esc", "let go")]
    } else {
        &[AIM, COLOUR, ("Enter Enter", "place"), QUIT]
    }
}
