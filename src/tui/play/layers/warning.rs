//! A banner with the latest serious line from the server that this terminal hosts, such as a
//! failing disk. It stays until the host closes it.

use ratatui::buffer::Buffer;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::layout::Reserved;
use crate::tui::play::legend::Legend;
use crate::tui::theme;
use crate::tui::widgets::wrap;

#[derive(Default)]
pub struct WarningLayer {
    text: Option<String>,
}

impl WarningLayer {
    pub fn show(&mut self, warning: &str) {
        self.text = Some(format!("Server: {warning}"));
    }

    fn rows(&self, cx: &Context) -> Vec<String> {
        let Some(text) = &self.text else { return Vec::new() };
        let mut rows = wrap(text, cx.state.surface.area.width.saturating_sub(2));
        rows.truncate((cx.state.surface.area.height / 6).into());
        rows
    }

    fn close(&mut self) -> Handled {
        if self.text.take().is_some() { Handled::Consumed } else { Handled::Ignored }
    }
}

impl Layer for WarningLayer {
    fn reserve(&self, reserved: &mut Reserved, cx: &Context) {
        reserved.warning_rows = self.rows(cx).len() as u16;
    }

    fn handle_key(&mut self, key: Key, _: &mut Context) -> Handled {
        if matches!(key, Key::Char('c' | 'C')) { self.close() } else { Handled::Ignored }
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        let is_clicked = action == Mouse::Press && cx.state.layout.warning.contains(at.cell);
        if is_clicked { self.close() } else { Handled::Ignored }
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        if self.text.is_some() {
            legend.passing_hints.insert(0, ("c", "close the warning"));
        }
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        for (text, row) in self.rows(cx).into_iter().zip(cx.state.layout.warning.rows()) {
            Line::styled(text, theme::badge(theme::DANGER)).centered().render(row, buffer);
        }
    }
}
