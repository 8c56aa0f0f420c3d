//! The bottom layer: the canvas, moving about on it, and placing pixels.

mod brush;
mod cursor_marker;
mod navigation;
mod placer;
mod queue;
mod template;

use brush::Brush;
use navigation::{show_cursor, step_cursor, zoom};
use placer::Placer;
use queue::Queue;
use ratatui::buffer::Buffer;
use template::TemplateOverlay;

use crate::client::SessionEvent;
use crate::model::{Area, Board, Moment, Pixel, Position, Report, earliest};
use crate::tui::activity_overlay::{self, ActivityOverlay};
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::cursor::CursorState;
use crate::tui::play::dialog::{Confirmed, Dialog};
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend, Topic};
use crate::tui::play::state::{PlayState, Toast};
use crate::tui::scene::{Scene, Sign, Tint};
use crate::tui::screen::ViewContext;
use crate::tui::theme;
use crate::tui::widgets::fill;

const PLACING_KEYS: &[KeyHint] = &[
    ("Enter Enter", "place a pixel"),
    ("click click", "select, then place"),
    ("o", "pen, line, box"),
    ("p", "queue a pixel"),
    ("Backspace", "unqueue one"),
    ("Esc", "let go; unqueue all"),
    ("u", "undo a pixel or stroke"),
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
const AID_KEYS: &[KeyHint] =
    &[("z", "the history, and yours"), ("r", "recent activity, as heat"), ("b", "bell when ready")];
const TEMPLATE_KEYS: &[KeyHint] =
    &[("n", "next template pixel"), ("N", "next one, and queue it"), ("t", "hide the template")];

#[derive(Default)]
pub struct CanvasLayer {
    placer: Placer,
    queue: Queue,
    brush: Brush,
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
            'u' if self.queue.len() > 1 => self.queue.cancel_stroke(&self.placer, cx),
            'u' => self.placer.undo(cx),
            'o' => {
                cx.state.cursor.deselect();
                cx.state.clear_toast();
                self.brush.next_tool();
            }
            'p' if show_cursor(cx) => self.queue_cursor(cx),
            'p' => {}
            'n' => {
                let own = Vec::from_iter(self.queue.pixels().chain(self.placer.sending()));
                if self.template.jump_to_next(&own, cx) && letter == 'N' {
                    self.queue_cursor(cx);
                }
            }
            't' => self.template.toggle(cx),
            'z' => cx.state.wants_timeline = true,
            'r' => self.shows_heat ^= true,
            'b' => self.rings_bell ^= true,
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn queue_cursor(&mut self, cx: &mut Context) {
        let position = cx.state.cursor.position();
        cx.state.cursor.deselect();
        if self.queue.add(&[position], false, &mut self.placer, cx) {
            let color = &cx.view.board.palette.swatch(cx.state.color()).name;
            cx.toast(Toast::Good(format!("Queued {color} at {position} · Backspace cancels it")));
        } else if self.queue.pixels().any(|it| it.position == position) {
            cx.hint(&format!("{position} is queued already · Backspace cancels it"));
        }
    }

    /// What the pen paints while it stays down is one stroke.
    fn paint(&mut self, pixels: &[Position], continues_stroke: bool, cx: &mut Context) {
        if !pixels.is_empty() {
            self.queue.add(pixels, continues_stroke, &mut self.placer, cx);
        }
    }

    /// Each press of Esc undoes one thing, so that letting go of a pixel does not lose a drawing.
    fn back_out(&mut self, cx: &mut Context) {
        cx.state.clear_toast();
        if self.brush.is_on() {
            self.brush.back_out();
        } else if cx.state.cursor.state(cx.view.now) == CursorState::Hovering {
            match self.queue.len() {
                ..=1 => self.queue.cancel_all(&self.placer, cx),
                count => cx.state.open_dialog(Dialog::Confirm {
                    question: format!("Cancel all {count} queued pixels?"),
                    action: Confirmed::EmptyQueue,
                }),
            }
        }
        cx.state.cursor.deselect();
    }

    /// Returns whether the brush has taken the mouse.
    fn offer_to_brush(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> bool {
        let viewport = cx.state.viewport();
        let is_stroke = match action {
            Mouse::Press => self.brush.is_on() && viewport.pixel_at(at).is_some(),
            Mouse::Drag | Mouse::Release => self.brush.is_button_down(),
            _ => false,
        };
        if !is_stroke || !viewport.is_exact() {
            return false;
        }
        let (from, to) = (cx.state.cursor.position(), viewport.pixel_nearest(at));
        cx.state.cursor.move_to(to);
        let continues_stroke = self.brush.is_pen_down() && action != Mouse::Press;
        let stroke = self.brush.handle_mouse(action, from, to);
        self.paint(&stroke, continues_stroke, cx);
        true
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
            self.queue.cancel_all(&self.placer, cx);
        }
        if cx.view.board.conditions.is_over(cx.view.now) {
            self.brush = Brush::default();
        }
        if !size.contains(cx.state.cursor.position()) {
            cx.state.cursor.move_to(size.center());
        }
        if std::mem::take(&mut cx.state.must_empty_queue) {
            self.queue.cancel_all(&self.placer, cx);
        }
        self.template.update(cx);
        cx.state.shown_template = self.template.shown().cloned();
        self.queue.update(&mut self.placer, cx);
        if self.brush.is_too_large(cx.state.cursor.position()) {
            cx.toast(Toast::Bad("That box is too large to fill".to_owned()));
        }
        cx.state.queued_pixels = self.queue.len();
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        match (key, key.step()) {
            (_, Some(step)) => {
                let from = step_cursor(step, cx);
                self.paint(&self.brush.follow(from, cx.state.cursor.position()), true, cx);
            }
            (Key::Enter | Key::Char(' '), _) if self.brush.is_on() => {
                if show_cursor(cx) {
                    let stroke = self.brush.press(cx.state.cursor.position());
                    self.paint(&stroke, false, cx);
                }
            }
            (Key::Enter, _) if show_cursor(cx) => self.placer.press_enter(cx),
            (Key::Enter, _) => {}
            (Key::Escape, _) => self.back_out(cx),
            (Key::Backspace, _) if self.queue.cancel_one(&self.placer, cx) => {}
            (Key::Char(letter), _) => return self.handle_letter(letter, cx),
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        if self.offer_to_brush(action, at, cx) {
            return Handled::Consumed;
        }
        if let Some(clicked) = cx.state.canvas_view.handle_mouse(action, at) {
            self.click(clicked, cx);
        }
        if matches!(action, Mouse::Move | Mouse::Wheel(_) | Mouse::CtrlWheel(_))
            && !self.brush.is_pen_down()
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
                let is_routine = self.brush.is_on() || self.queue.len() > 1;
                self.placer.handle_answer(request, outcome, is_routine, cx);
                self.queue.handle_answer(request, outcome, cx);
                // The next pixel need not wait for a frame.
                self.queue.update(&mut self.placer, cx);
            }
            _ => {}
        }
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        // The session would send it again after any outage, without a look at what has been painted since.
        if !cx.session.link.is_up()
            && self.queue.pixels().any(|it| Some(it) == self.placer.sending())
        {
            self.placer.abandon(cx.session);
        }
        self.placer.send_queued(self.rings_bell, cx);
        cx.wanted.intent = self.queue.pixels().next().map(|it| it.position).or(cx.wanted.intent);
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
        if self.placer.undo_ends(cx.view.now).is_some() || self.queue.len() > 1 {
            legend.passing_hints.push(("u", "undo"));
        }
        if self.queue.len() > 0 {
            legend.passing_hints.push(("Esc", "unqueue all"));
        }
        legend.badges.extend(self.queue.badges(cx.view));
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
        self.brush.describe(legend);
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        fill(buffer.area, theme::BACKDROP, buffer);
        let ViewContext { session, board, canvas: Some(canvas), now, .. } = cx.view else { return };
        let tint = match self.template.shown() {
            _ if self.shows_heat => self.activity.heat(cx.state.viewport(), now),
            Some(template) => Tint::Templates(vec![template.clone()]),
            None => Tint::None,
        };
        let protected = board.conditions.protected.clone();
        let (mut scene, intents) =
            (Scene { tint, protected, ..Scene::default() }, session.subscriptions.intents());
        self.activity.mark_flashes(&mut scene, now);
        intents.iter().for_each(|intent| scene.mark(intent.position, Sign::Aim, None));
        let (sketch, color) = (self.brush.sketch(cx.state.cursor.position()), cx.state.color());
        let sketch = sketch.into_iter().map(|position| Pixel { position, color });
        cursor_marker::mark(self.queue.pixels().chain(sketch), cx, &mut scene);
        let PlayState { canvas_view, colors, cursor, .. } = cx.state;
        canvas_view.draw(scene, canvas, colors, buffer);
        activity_overlay::draw_names(intents, cursor.position(), &canvas_view.viewport, buffer);
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        let now = cx.view.now;
        earliest([
            cx.state.cursor.deadline(now),
            self.placer.undo_ends(now),
            self.queue.deadline(now),
            self.activity.deadline(self.shows_heat, now),
        ])
    }
}

/// The keys that lead to a pixel from where the player is now.
fn hints(cx: &Context) -> &'static [KeyHint] {
    const AIM: KeyHint = ("click", "a pixel");
    const COLOUR: KeyHint = ("←→", "colour");
    const BRUSH: KeyHint = ("o", "draw");
    const HISTORY: KeyHint = ("z", "history");
    const QUIT: KeyHint = ("q", "quit");
    let (ViewContext { session, board, now, .. }, cursor) = (cx.view, &cx.state.cursor);
    if !cx.state.viewport().is_exact() {
        &[("click or +", "zoom in"), ("0", "normal size"), QUIT]
    } else if !session.is_joined() || board.conditions.is_over(now) {
        &[AIM, COLOUR, HISTORY, QUIT]
    } else if session.lock(now).is_some() || board.conditions.paused {
        &[AIM, COLOUR, ("p", "queue"), BRUSH, HISTORY, QUIT]
    } else if cursor.state(now) == CursorState::Selected && cursor.was_clicked(now) {
        &[COLOUR, ("click again or Enter Enter", "place"), ("Esc", "let go")]
    } else {
        &[AIM, COLOUR, ("Enter Enter", "place"), BRUSH, QUIT]
    }
}
