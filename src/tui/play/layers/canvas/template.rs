//! A template over the canvas: marks its wrong pixels, and leads the cursor to them.

use ratatui::buffer::Buffer;
use ratatui::style::Style;

use crate::client::{SessionEvent, TemplateProgress};
use crate::model::{Area, Pixel, Position, Template, text};
use crate::tui::play::layer::Context;
use crate::tui::play::legend::Legend;
use crate::tui::play::state::Toast;
use crate::tui::screen::ViewContext;
use crate::tui::theme::TerminalPalette;
use crate::tui::viewport::Viewport;
use crate::tui::widgets::marks::{self, Marker};

/// A stripe of the colour that belongs there, down the middle of the colour that is there.
const WRONG: Marker = Marker { pair: ["▐", "▌"], single: "▪" };

#[derive(Default)]
pub struct TemplateOverlay {
    /// The player's own template, which takes precedence over the one that the host shares.
    own: Option<Template>,
    progress: Option<TemplateProgress>,
    is_hidden: bool,
}

impl TemplateOverlay {
    pub fn new(own: Option<Template>) -> Self {
        Self { own, ..Self::default() }
    }

    pub fn area(&self) -> Option<Area> {
        self.progress.as_ref().map(|progress| progress.template().area())
    }

    pub fn toggle(&mut self) {
        self.is_hidden ^= true;
    }

    /// Starts afresh when the template changes.
    pub fn update(&mut self, view: ViewContext) {
        let wanted =
            self.own.as_ref().or(view.template).filter(|it| it.area().fits(view.board.size));
        if self.progress.as_ref().map(TemplateProgress::template) == wanted {
            return;
        }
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

    /// Jumps to a wrong pixel that nobody is aiming at or `sending`, and picks its colour.
    pub fn jump_to_next(&mut self, sending: Option<Pixel>, cx: &mut Context) {
        let Some(progress) = &mut self.progress else {
            let advice = "There is no template; join with --template FILE";
            return cx.toast(Toast::Bad(advice.to_owned()));
        };
        let intents = cx.view.session.subscriptions().intents();
        let is_taken = |position: Position| {
            intents.iter().any(|intent| intent.position == position)
                || sending.is_some_and(|pixel| pixel.position == position)
                || cx.view.board.conditions.is_protected(position)
        };
        match (progress.next(is_taken), progress.progress()) {
            (Some(pixel), _) => {
                self.is_hidden = false;
                cx.state.choose_color(pixel.color);
                cx.state.jump(pixel.position, cx.view.now);
            }
            (None, (right, total)) if right == total => {
                cx.toast(Toast::Good("The template is complete".to_owned()));
            }
            (None, (right, total)) => {
                let left = text::count(total - right, "pixel");
                cx.toast(Toast::Good(format!("Only {left} left, taken by others or protected")));
            }
        }
    }

    pub fn describe(&self, legend: &mut Legend) {
        let Some(progress) = &self.progress else { return };
        let (right, total) = progress.progress();
        if right < total {
            legend.passing_hints.push(("n", "next pixel"));
        }
        legend.badges.push(if self.is_hidden {
            "template hidden (t)".to_owned()
        } else {
            format!("template {}/{}", text::grouped(right), text::grouped(total))
        });
    }

    /// Visits only the pixels in view, so a large template costs no more than a small one.
    pub fn draw(&self, viewport: &Viewport, colors: &TerminalPalette, buffer: &mut Buffer) {
        let Some(progress) = self.progress.as_ref().filter(|_| !self.is_hidden) else { return };
        for pixel in viewport.samples().filter_map(|position| progress.correction(position)) {
            let style = Style::new().fg(colors.fill(pixel.color));
            marks::mark(viewport, pixel.position, WRONG, style, buffer);
        }
    }
}
