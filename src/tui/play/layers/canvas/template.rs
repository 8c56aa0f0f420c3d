//! A template over the canvas: shows its wrong pixels faintly, and leads the cursor to them.

use crate::client::{SessionEvent, TemplateProgress};
use crate::model::{Area, Pixel, Position, Template, text};
use crate::tui::play::layer::Context;
use crate::tui::play::legend::Legend;
use crate::tui::play::state::Toast;
use crate::tui::screen::ViewContext;

#[derive(Default)]
pub struct TemplateOverlay {
    progress: Option<TemplateProgress>,
    is_hidden: bool,
}

impl TemplateOverlay {
    pub fn area(&self) -> Option<Area> {
        self.progress.as_ref().map(|progress| progress.template().area())
    }

    pub fn toggle(&mut self, cx: &mut Context) {
        match self.progress {
            Some(_) => self.is_hidden ^= true,
            None => cx.hint_at_no_template(),
        }
    }

    /// Starts afresh when the template changes.
    pub fn update(&mut self, cx: &Context) {
        let (view, own) = (cx.view, cx.state.own_template.as_ref());
        let wanted = own.or(view.template).filter(|it| it.area().fits(view.board.size));
        if self.progress.as_ref().map(TemplateProgress::template) == wanted {
            return;
        }
        self.is_hidden = false;
        // The order of the pixels follows from the player's name, which is known only once joined.
        let player = view.session.player().filter(|_| view.session.is_joined());
        self.progress = match (wanted, view.canvas, player) {
            (Some(template), Some(canvas), Some(player)) => {
                Some(TemplateProgress::new(template.clone(), canvas, player.name()))
            }
            _ => None,
        };
    }

    pub fn handle_event(&mut self, event: &SessionEvent, view: ViewContext) {
        match (&mut self.progress, event, view.canvas) {
            (Some(progress), SessionEvent::Pixel(pixel), _) => progress.handle_pixel(*pixel),
            (Some(progress), SessionEvent::Reloaded, Some(canvas)) => progress.compare(canvas),
            _ => {}
        }
    }

    /// Jumps to a wrong pixel that nobody is aiming at and that is not one of the player's `own`,
    /// and picks its colour. Returns whether there was one.
    pub fn jump_to_next(&mut self, own: &[Pixel], cx: &mut Context) -> bool {
        let Some(progress) = &mut self.progress else {
            cx.hint_at_no_template();
            return false;
        };
        let intents = cx.view.session.subscriptions.intents();
        let is_taken = |position: Position| {
            intents.iter().any(|intent| intent.position == position)
                || own.iter().any(|pixel| pixel.position == position)
                || cx.view.board.conditions.is_protected(position)
        };
        match (progress.next(is_taken), progress.progress()) {
            (Some(pixel), _) => {
                self.is_hidden = false;
                cx.state.choose_color(pixel.color);
                cx.state.jump(pixel.position, cx.view.now);
                return true;
            }
            (None, (right, total)) if right == total => {
                cx.toast(Toast::Good("The template is complete".to_owned()));
            }
            (None, (right, total)) => {
                let left = text::count(total - right, "pixel");
                cx.toast(Toast::Good(format!("Only {left} left, taken or protected")));
            }
        }
        false
    }

    pub fn describe(&self, legend: &mut Legend, view: ViewContext) {
        let Some(progress) = &self.progress else { return };
        let (right, total) = progress.progress();
        if right < total && !view.board.conditions.is_over(view.now) {
            legend.passing_hints.extend([("n", "next pixel"), ("N", "queue it")]);
        }
        legend.badges.push(if self.is_hidden {
            "template hidden (t)".to_owned()
        } else {
            format!("template {}/{}", text::grouped(right), text::grouped(total))
        });
    }

    pub fn shown(&self) -> Option<&Template> {
        self.progress.as_ref().filter(|_| !self.is_hidden).map(TemplateProgress::template)
    }
}
