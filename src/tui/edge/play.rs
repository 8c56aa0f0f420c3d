//! Runs a screen on a connection.

use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::events::TerminalEvent;
use super::terminal::Terminal;
use crate::client::Driver;
use crate::error::{Error, Result};
use crate::model::{Moment, earliest};
use crate::tui::play::{Options, PlayScreen};
use crate::tui::projector::Projector;
use crate::tui::screen::{Screen, ViewContext};
use crate::tui::theme::ColorDepth;

/// Changes from the server are drawn at most this often. Input is drawn at once.
const FRAME_INTERVAL: Duration = Duration::from_millis(25);

/// Plays in this terminal until the player quits. The driver must have been welcomed.
/// The lines of `warnings` are shown in a banner as they come.
pub fn play(
    driver: Driver,
    options: Options,
    depth: ColorDepth,
    warnings: Option<Receiver<String>>,
) -> Result<()> {
    run(driver, warnings, |terminal, view| PlayScreen::new(options, depth, terminal.area(), view))
}

/// Shows the projector's view in this terminal until somebody quits it.
pub fn project(driver: Driver, depth: ColorDepth) -> Result<()> {
    let address = Some(driver.address()).filter(|address| !address.is_loopback());
    let join_command = address.map(|address| address.join_command());
    run(driver, None, |_, view| Projector::new(join_command, depth, view))
}

fn run<S: Screen>(
    mut driver: Driver,
    warnings: Option<Receiver<String>>,
    start: impl FnOnce(&Terminal, ViewContext) -> S,
) -> Result<()> {
    driver.session.follow();
    let waker = driver.waker();
    let mut terminal = Terminal::open(move || _ = waker.wake())?;
    if let Some(warnings) = warnings {
        terminal.forward_warnings(warnings)?;
    }
    let mut screen = start(&terminal, view(&driver));
    let mut next_frame = Moment::START;
    loop {
        let now = driver.now();
        if let Some(why) = driver.session.final_refusal() {
            return Err(Error::refused(why.clone()));
        }
        while let Some(event) = driver.session.poll_event() {
            screen.handle_event(&event, view(&driver));
        }
        for event in terminal.poll(now) {
            next_frame = Moment::START;
            match event {
                TerminalEvent::Input(input) => screen.handle_input(input, view(&driver)),
                TerminalEvent::Resized => screen.handle_resize(terminal.area(), view(&driver)),
                TerminalEvent::Warning(warning) => screen.handle_warning(&warning),
                TerminalEvent::Ended => return Ok(()),
            }
            terminal.execute(screen.send_queued(&mut driver.session, now));
            if terminal.is_ending() {
                return Ok(());
            }
        }
        let mut redraw_at = Some(next_frame);
        if now >= next_frame {
            let view = view(&driver);
            terminal.draw(|buffer| screen.draw(view, buffer));
            (redraw_at, next_frame) = (screen.deadline(view), now + FRAME_INTERVAL);
            let now = view.now;
            terminal.execute(screen.send_queued(&mut driver.session, now));
        }
        driver.run_once(earliest([redraw_at, terminal.deadline()]))?;
    }
}

fn view(driver: &Driver) -> ViewContext<'_> {
    ViewContext::of(&driver.session, driver.now())
        .expect("a session that was welcomed keeps its board")
}
