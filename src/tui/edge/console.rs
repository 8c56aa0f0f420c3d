//! Input where there is no Unix terminal. It is built for the tests everywhere.

use std::{io, thread};

use crossterm::event::{
    self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};

use super::terminal::{Happening, Report, Reporter};
use crate::tui::input::define_translate;

define_translate!(KeyModifiers, Esc);

#[cfg_attr(unix, expect(dead_code))]
pub fn watch(reporter: Reporter) -> io::Result<()> {
    let read = move || {
        while let Ok(event) = event::read() {
            let happening = match event {
                Event::Resize(..) => Some(Happening::Resized),
                other => translate(other).map(Happening::Input),
            };
            if happening.is_some_and(|happening| !reporter.send(Report::Happened(happening))) {
                return;
            }
        }
        reporter.send(Report::Happened(Happening::Ended));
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
