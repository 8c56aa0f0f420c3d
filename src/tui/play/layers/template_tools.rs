//! The player's own template: `i` asks for its file, and `v` lets it follow the cursor to its place.

use crate::model::{IndexedImage, Position, Size, Template};
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::dialog::Dialog;
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::legend::{KeyHint, Legend, Topic};
use crate::tui::play::state::Toast;

const KEYS: &[KeyHint] = &[("i", "load a template"), ("v", "move the template")];
const MOVING_HINTS: &[KeyHint] =
    &[("mouse or WASD", "move the template"), ("Enter or click", "put it down"), ("Esc", "cancel")];

#[derive(Default)]
pub enum TemplateToolsLayer {
    #[default]
    Idle,
    /// The template follows the cursor. Esc brings back the one from before.
    Moving { before: Option<Template> },
}

impl TemplateToolsLayer {
    /// Takes the image that the player named, which is no larger than the canvas.
    pub fn handle_image(&mut self, image: IndexedImage, cx: &mut Context) {
        let size = image.size();
        cx.hint(&format!(
            "The template is {size} · move it, and put it down with Enter or a click"
        ));
        let template = centered(image, cx.state.cursor.position(), cx.view.board.size);
        *self = Self::Moving { before: std::mem::replace(&mut cx.state.own_template, template) };
    }

    fn pick_up(&mut self, cx: &mut Context) {
        match (cx.state.own_template.clone(), cx.view.template) {
            (Some(template), _) => {
                let center = template.area().center();
                cx.state.cursor.move_to(center);
                cx.state.viewport_mut().reveal(center);
                cx.state.clear_toast();
                *self = Self::Moving { before: Some(template) };
            }
            (None, Some(_)) => cx.hint("This template is the host's, and only they can move it"),
            (None, None) => cx.hint_at_no_template(),
        }
    }

    fn put_down(&mut self, cx: &mut Context) {
        self.update(cx);
        *self = Self::Idle;
        if let Some(area) = cx.state.own_template.as_ref().map(Template::area) {
            let (size, corner) = (area.size, area.corner);
            cx.toast(Toast::Good(format!("The {size} template is at {corner} · v moves it")));
        }
    }
}

impl Layer for TemplateToolsLayer {
    fn update(&mut self, cx: &mut Context) {
        if let Self::Moving { .. } = self {
            let (cursor, canvas) = (cx.state.cursor.position(), cx.view.board.size);
            let template = cx.state.own_template.take();
            cx.state.own_template =
                template.and_then(|it| centered(it.image().clone(), cursor, canvas));
        }
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        match (&mut *self, key) {
            (Self::Idle, Key::Char('i' | 'I')) if cx.state.is_remote => {
                cx.hint("Your files are out of reach over ssh; the host can share a template");
            }
            (Self::Idle, Key::Char('i' | 'I')) => {
                cx.state.open_dialog(Dialog::OpenTemplate { typed: String::new(), problem: None });
            }
            (Self::Idle, Key::Char('v' | 'V')) => self.pick_up(cx),
            (Self::Idle, _) => return Handled::Ignored,
            (Self::Moving { before }, Key::Escape) => {
                cx.state.own_template = before.take();
                *self = Self::Idle;
            }
            (_, Key::Enter | Key::Char('v' | 'V')) => self.put_down(cx),
            (_, Key::Arrow(direction)) => {
                let (Position { x, y }, (right, down)) =
                    (cx.state.cursor.position(), direction.times(1));
                let target = cx.view.board.size.clamp(i32::from(x) + right, i32::from(y) + down);
                cx.state.cursor.move_to(target);
                cx.state.viewport_mut().reveal(target);
            }
            (_, Key::Char('+' | '=' | '-' | '_' | '0' | 'f' | 'g')) => return Handled::Ignored,
            _ if key.step().is_some() => return Handled::Ignored,
            _ => cx.hint("Put the template down first, with Enter or a click"),
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        let (Self::Moving { .. }, Mouse::Press, Some(position)) =
            (&*self, action, cx.state.viewport().pixel_at(at))
        else {
            return Handled::Ignored;
        };
        cx.state.cursor.move_to(position);
        self.put_down(cx);
        Handled::Consumed
    }

    fn describe(&self, legend: &mut Legend, cx: &Context) {
        if !cx.state.is_remote {
            legend.add_help(Topic::Template, KEYS);
        }
        if let Self::Moving { .. } = self {
            legend.replace_hints(MOVING_HINTS);
        }
    }
}

/// The image around `center`, or as near to it as the canvas's edges allow.
fn centered(image: IndexedImage, center: Position, canvas: Size) -> Option<Template> {
    let start = |center: u16, length: u16, room: u16| {
        center.saturating_sub(length / 2).min(room.saturating_sub(length))
    };
    let x = start(center.x, image.size().width(), canvas.width());
    let y = start(center.y, image.size().height(), canvas.height());
    Template::new(image, Position::new(x, y), canvas).ok()
}
