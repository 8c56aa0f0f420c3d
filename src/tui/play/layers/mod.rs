//! The layers of the playing screen, and their order.
//!
//! To add one, implement [`Layer`] in a file here, and give it a field and a place in `bottom_up`.

mod canvas;
mod dialog;
mod dock;
mod final_screen;
mod host_tools;
mod minimap;
mod panel;
mod quiz;
mod status;
mod warning;
mod window;

use super::layer::Layer;
use crate::model::Template;

#[derive(Default)]
pub struct Layers {
    pub canvas: canvas::CanvasLayer,
    dock: dock::DockLayer,
    panel: panel::PanelLayer,
    host_tools: host_tools::HostToolsLayer,
    pub minimap: minimap::MinimapLayer,
    status: status::StatusLayer,
    final_screen: final_screen::FinalScreenLayer,
    pub warning: warning::WarningLayer,
    window: window::WindowLayer,
    quiz: quiz::QuizLayer,
    dialog: dialog::DialogLayer,
}

impl Layers {
    pub fn new(template: Option<Template>, bell: bool) -> Self {
        Self { canvas: canvas::CanvasLayer::new(template, bell), ..Self::default() }
    }

    /// The layers in the order of drawing. Input reaches them in the opposite order.
    pub fn bottom_up(&mut self) -> [&mut dyn Layer; 11] {
        [
            &mut self.canvas,
            &mut self.dock,
            &mut self.panel,
            &mut self.host_tools,
            &mut self.minimap,
            &mut self.status,
            &mut self.final_screen,
            &mut self.warning,
            &mut self.window,
            &mut self.quiz,
            &mut self.dialog,
        ]
    }
}
