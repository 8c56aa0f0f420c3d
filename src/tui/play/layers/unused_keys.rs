//! The lowest layer, which gets the keys that no other has a use for, and says so.

use crate::tui::input::Key;
use crate::tui::play::layer::{Context, Handled, Layer};

#[derive(Default)]
pub struct UnusedKeysLayer;

impl Layer for UnusedKeysLayer {
    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        cx.hint(match key {
            Key::Char(' ') => "To place a pixel, press Enter twice, or click it twice",
            Key::Backspace => "u undoes your last pixel, within 5s",
            _ => "That key does nothing here · ? lists the keys",
        });
        Handled::Consumed
    }
}
