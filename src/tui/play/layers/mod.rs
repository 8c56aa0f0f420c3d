//! The layers of the playing screen, and their order.
//!
//! To add one, implement [`Layer`] in a file here, and give it a field and a place in `bottom_up`.

mod canvas;
mod console_key;
mod devices;
mod dialog;
mod dock;
mod final_screen;
mod invitation;
mod joining;
mod minimap;
mod panel;
mod profile;
mod quiz;
mod status;
mod team_menu;
mod template_tools;
mod unused_keys;
mod warning;
mod window;

use super::layer::Layer;
use super::options::Options;

#[derive(Default)]
pub struct Layers {
    unused_keys: unused_keys::UnusedKeysLayer,
    pub canvas: canvas::CanvasLayer,
    dock: dock::DockLayer,
    panel: panel::PanelLayer,
    pub template_tools: template_tools::TemplateToolsLayer,
    pub minimap: minimap::MinimapLayer,
    status: status::StatusLayer,
    final_screen: final_screen::FinalScreenLayer,
    pub console_key: console_key::ConsoleKeyLayer,
    invitation: invitation::InvitationLayer,
    profile: profile::ProfileLayer,
    team_menu: team_menu::TeamMenuLayer,
    devices: devices::DevicesLayer,
    pub warning: warning::WarningLayer,
    window: window::WindowLayer,
    quiz: quiz::QuizLayer,
    joining: joining::JoiningLayer,
    pub dialog: dialog::DialogLayer,
}

impl Layers {
    pub fn new(options: &Options) -> Self {
        Self {
            canvas: canvas::CanvasLayer::new(options.bell),
            quiz: quiz::QuizLayer::new(options.offers_rematch),
            ..Self::default()
        }
    }

    /// The layers in the order of drawing. Input reaches them in the opposite order.
    pub fn bottom_up(&mut self) -> [&mut dyn Layer; 18] {
        [
            &mut self.unused_keys,
            &mut self.canvas,
            &mut self.dock,
            &mut self.panel,
            &mut self.template_tools,
            &mut self.minimap,
            &mut self.status,
            &mut self.final_screen,
            &mut self.console_key,
            &mut self.invitation,
            &mut self.profile,
            &mut self.team_menu,
            &mut self.devices,
            &mut self.warning,
            &mut self.window,
            &mut self.quiz,
            &mut self.joining,
            &mut self.dialog,
        ]
    }
}
