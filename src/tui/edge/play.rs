//! Runs a screen on a connection.

use std::time::Duration;

use super::terminal::{Happening, Terminal};
use crate::client::Driver;
use crate::error::{Error, Result};
use crate::model::{Moment, earliest};
use crate::tui::face::{Face, Scene};
use crate::tui::play::{Interface, Options};
use crate::tui::projector::Projector;

/// News from the server is drawn at most this often. Input is drawn at once.
const FRAME_INTERVAL: Duration = Duration::from_millis(25);

/// Plays in this terminal until the player quits. The driver must have been welcomed.
pub fn play(driver: Driver, options: Options) -> Result<()> {
    run(driver, |terminal, scene| Interface::new(options, terminal.depth(), terminal.area(), scene))
}

/// Shows the projector's view in this terminal until somebody quits it.
pub fn project(driver: Driver) -> Result<()> {
    let address = Some(driver.address()).filter(|address| !address.is_loopback());
    let invitation = address.map(|address| address.join_command());
    run(driver, |terminal, scene| Projector::new(invitation, terminal.depth(), scene))
}

fn run<F: Face>(mut driver: Driver, start: impl FnOnce(&Terminal, Scene) -> F) -> Result<()> {
    driver.session.follow();
    let waker = driver.waker();
    let mut terminal = Terminal::open(move || _ = waker.wake())?;
    let mut face = start(&terminal, scene(&driver));
    let mut next_frame = Moment::START;
    loop {
        let now = driver.now();
        if let Some(why) = driver.session.dismissal() {
            return Err(Error::refused(why.clone()));
        }
        while let Some(notice) = driver.session.poll_event() {
            face.handle_event(&notice, scene(&driver));
        }
        for happening in terminal.poll(now) {
            next_frame = Moment::START;
            match happening {
                Happening::Input(input) => face.handle_input(input, scene(&driver)),
                Happening::Resized => face.handle_resize(terminal.area(), scene(&driver)),
                Happening::Ended => return Ok(()),
            }
            terminal.obey(face.carry_out(&mut driver.session, now));
            if terminal.is_ending() {
                return Ok(());
            }
        }
        let mut redraw_at = Some(next_frame);
        if now >= next_frame {
            let scene = scene(&driver);
            terminal.draw(|buffer| face.draw(scene, buffer));
            (redraw_at, next_frame) = (face.deadline(scene), now + FRAME_INTERVAL);
            let now = scene.now;
            terminal.obey(face.carry_out(&mut driver.session, now));
        }
        driver.turn(earliest([redraw_at, terminal.deadline()]))?;
    }
}

fn scene(driver: &Driver) -> Scene<'_> {
    Scene::of(&driver.session, driver.now()).expect("a session that was welcomed keeps its board")
}
