//! Working from a template.

use ratatui::buffer::Buffer;
use ratatui::style::Style;

use super::{PlayScreen, Toast, ViewContext};
use crate::client::{SessionEvent, TemplateProgress};
use crate::model::{Area, Position, Template, text};
use crate::tui::widgets::marks::{self, Marker};

/// A stripe of the colour that belongs there, down the middle of the colour that is there.
const WRONG: Marker = Marker { pair: ["▐", "▌"], single: "▪" };

pub struct TemplateOverlay {
    /// The player's own, which comes before the host's.
    own: Option<Template>,
    progress: Option<TemplateProgress>,
}

impl TemplateOverlay {
    pub fn new(template: Option<Template>) -> Self {
        Self { own: template, progress: None }
    }

    pub fn area(&self) -> Option<Area> {
        self.progress.as_ref().map(|progress| progress.template().area())
    }

    /// How many pixels are right, and how many there are.
    pub fn progress(&self) -> Option<(u64, u64)> {
        self.progress.as_ref().map(TemplateProgress::progress)
    }

    pub fn follow(&mut self, view: ViewContext) {
        let wanted =
            self.own.as_ref().or(view.template).filter(|it| it.area().fits(view.board.size));
        self.progress.take_if(|progress| Some(progress.template()) != wanted);
        // The order of its pixels comes from the name that the server gives.
        let player = view.session.player().filter(|_| view.session.is_joined());
        if let (None, Some(template), Some(canvas), Some(player)) =
            (&self.progress, wanted, view.canvas, player)
        {
            self.progress = Some(TemplateProgress::new(template.clone(), canvas, player.name()));
        }
    }

    pub fn handle_event(&mut self, event: &SessionEvent, view: ViewContext) {
        match (&mut self.progress, event, view.canvas) {
            (Some(progress), SessionEvent::Pixel(pixel), _) => progress.handle_pixel(*pixel),
            (Some(progress), SessionEvent::Reloaded, Some(canvas)) => progress.compare(canvas),
            _ => {}
        }
    }
}

impl PlayScreen {
    /// Jumps to a wrong pixel that nobody else is aiming at, and picks its colour.
    pub(super) fn next_wrong_pixel(&mut self, view: ViewContext) {
        let Some(progress) = &mut self.copy.progress else {
            return self.toast(
                Toast::Bad("There is no template; join with --template FILE".to_owned()),
                view,
            );
        };
        let intents = view.session.subscriptions().intents();
        let is_taken = |position: Position| {
            intents.iter().any(|it| it.position == position)
                || self.turn.is_sending(position)
                || view.board.conditions.is_protected(position)
        };
        let toast = match (progress.next(is_taken), progress.progress()) {
            (Some(pixel), _) => {
                self.modes.template = true;
                self.choose(pixel.color);
                return self.jump(pixel.position, view);
            }
            (None, (right, total)) if right == total => "The template is complete".to_owned(),
            (None, (right, total)) => {
                format!(
                    "Only {} left, taken by others or protected",
                    text::count(total - right, "pixel")
                )
            }
        };
        self.toast(Toast::Good(toast), view);
    }

    /// Goes by the cells in view, so a large template costs no more than a small one.
    pub(super) fn draw_template(&self, buffer: &mut Buffer) {
        let Some(progress) = self.copy.progress.as_ref().filter(|_| self.modes.template) else {
            return;
        };
        let viewport = &self.canvas_view.viewport;
        for pixel in viewport.samples().filter_map(|position| progress.correction(position)) {
            marks::mark(
                viewport,
                pixel.position,
                WRONG,
                Style::new().fg(self.colors.fill(pixel.color)),
                buffer,
            );
        }
    }
}
