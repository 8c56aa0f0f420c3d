//! Input where there is no Unix terminal. It is built for the tests everywhere.

use std::{io, thread};

use crossterm::event::{
    self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};

use super::events::{EventSender, RawEvent, TerminalEvent};
use crate::tui::input::define_translate;

define_translate!(KeyModifiers, Esc);

#[cfg_attr(unix, expect(dead_code))]
pub fn watch(sender: EventSender) -> io::Result<()> {
    let read = move || {
        while let Ok(event) = event::read() {
            let event = match event {
                Event::Resize(..) => Some(TerminalEvent::Resized),
                other => translate(other).map(TerminalEvent::Input),
            };
            if event.is_some_and(|event| !sender.send(RawEvent::Ready(event))) {
                return;
            }
        }
        sender.send(RawEvent::Ready(TerminalEvent::Ended));
    };
    thread::Builder::new().name("input".to_owned()).spawn(read).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::input::{Input, Key};

    #[test]
    fn one_tap_is_one_enter_also_where_releases_are_reported() {
        let enter = |kind| {
            Event::Key(event::KeyEvent::new_with_kind(KeyCode::Enter, KeyModifiers::NONE, kind))
        };
        let tap = [KeyEventKind::Press, KeyEventKind::Release].map(enter).map(translate);
        assert_eq!(tap, [Some(Input::Key(Key::Enter)), None]);
    }
}
