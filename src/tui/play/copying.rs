//! Working from a template.

use ratatui::buffer::Buffer;
use ratatui::style::Style;

use super::{Interface, Remark, Scene};
use crate::client::{SessionEvent, TemplateProgress};
use crate::model::{Area, Position, Template, text};
use crate::tui::widgets::marks::{self, Sign};

/// A stripe of the colour that belongs there, down the middle of the colour that is there.
const WRONG: Sign = Sign { pair: ["▐", "▌"], single: "▪" };

pub struct Copy {
    /// The player's own, which comes before the host's.
    own: Option<Template>,
    tracing: Option<TemplateProgress>,
}

impl Copy {
    pub fn new(template: Option<Template>) -> Self {
        Self { own: template, tracing: None }
    }

    pub fn area(&self) -> Option<Area> {
        self.tracing.as_ref().map(|tracing| tracing.template().area())
    }

    /// How many pixels are right, and how many there are.
    pub fn progress(&self) -> Option<(u64, u64)> {
        self.tracing.as_ref().map(TemplateProgress::progress)
    }

    pub fn follow(&mut self, scene: Scene) {
        let wanted =
            self.own.as_ref().or(scene.template).filter(|it| it.area().fits(scene.board.size));
        self.tracing.take_if(|tracing| Some(tracing.template()) != wanted);
        // The order of its pixels comes from the name that the server gives.
        let seat = scene.session.player().filter(|_| scene.session.is_joined());
        if let (None, Some(template), Some(canvas), Some(seat)) =
            (&self.tracing, wanted, scene.canvas, seat)
        {
            self.tracing = Some(TemplateProgress::new(template.clone(), canvas, seat.name()));
        }
    }

    pub fn handle_event(&mut self, notice: &SessionEvent, scene: Scene) {
        match (&mut self.tracing, notice, scene.canvas) {
            (Some(tracing), SessionEvent::Pixel(pixel), _) => tracing.handle_pixel(*pixel),
            (Some(tracing), SessionEvent::Reloaded, Some(canvas)) => tracing.compare(canvas),
            _ => {}
        }
    }
}

impl Interface {
    /// Jumps to a wrong pixel that nobody else is aiming at, and picks its colour.
    pub(super) fn next_wrong_pixel(&mut self, scene: Scene) {
        let Some(tracing) = &mut self.copy.tracing else {
            return self.remark(
                Remark::Bad("There is no template; join with --template FILE".to_owned()),
                scene,
            );
        };
        let intents = scene.session.subscriptions().intents();
        let is_taken = |position: Position| {
            intents.iter().any(|it| it.position == position)
                || self.turn.is_sending(position)
                || scene.board.conditions.is_protected(position)
        };
        let remark = match (tracing.next(is_taken), tracing.progress()) {
            (Some(pixel), _) => {
                self.modes.template = true;
                self.choose(pixel.color);
                return self.jump(pixel.position, scene);
            }
            (None, (right, total)) if right == total => "The template is complete".to_owned(),
            (None, (right, total)) => {
                format!(
                    "Only {} left, taken by others or protected",
                    text::count(total - right, "pixel")
                )
            }
        };
        self.remark(Remark::Good(remark), scene);
    }

    /// Goes by the cells in view, so a large template costs no more than a small one.
    pub(super) fn draw_template(&self, buffer: &mut Buffer) {
        let Some(tracing) = self.copy.tracing.as_ref().filter(|_| self.modes.template) else {
            return;
        };
        let view = &self.lens.view;
        for pixel in view.samples().filter_map(|position| tracing.correction(position)) {
            marks::mark(
                view,
                pixel.position,
                WRONG,
                Style::new().fg(self.paints.fill(pixel.color)),
                buffer,
            );
        }
    }
}
