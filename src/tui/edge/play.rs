//! Runs the playing screen on a connection.

use std::time::Duration;

use super::terminal::{Happening, Terminal};
use crate::client::Driver;
use crate::error::Result;
use crate::model::{Moment, earliest};
use crate::tui::play::{Interface, Options, Scene};

/// News from the server is drawn at most this often. Input is drawn at once.
const FRAME_INTERVAL: Duration = Duration::from_millis(25);

/// Plays in this terminal until the player quits. The driver must have been welcomed.
pub fn play(mut driver: Driver, options: Options) -> Result<()> {
    let waker = driver.waker();
    let mut terminal = Terminal::open(move || _ = waker.wake())?;
    let mut interface = Interface::new(options, terminal.depth(), terminal.area(), scene(&driver));
    let mut next_frame = Moment::START;
    loop {
        while let Some(notice) = driver.session.poll_notice() {
            interface.handle_notice(&notice, scene(&driver));
        }
        for happening in terminal.poll(driver.now()) {
            next_frame = Moment::START;
            match happening {
                Happening::Input(input) => interface.handle_input(input, scene(&driver)),
                Happening::Resized => interface.handle_resize(terminal.area(), scene(&driver)),
                Happening::Ended => return Ok(()),
            }
            terminal.obey(interface.carry_out(&mut driver.session));
            if terminal.is_ending() {
                return Ok(());
            }
        }
        let scene = scene(&driver);
        let redraw_at = if scene.now >= next_frame {
            terminal.draw(|buffer| interface.draw(scene, buffer));
            next_frame = scene.now + FRAME_INTERVAL;
            interface.deadline(scene)
        } else {
            Some(next_frame)
        };
        driver.turn(earliest([redraw_at, terminal.deadline()]))?;
    }
}

fn scene(driver: &Driver) -> Scene<'_> {
    Scene::of(&driver.session, driver.now()).expect("a session that was welcomed keeps its board")
}
