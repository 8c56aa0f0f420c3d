//! Runs a screen on a connection.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::errands;
use super::events::TerminalEvent;
use super::memory_file::MemoryFile;
use super::replay::ReplayOptions;
use super::terminal::Terminal;
use crate::client::Driver;
use crate::error::{Error, Result};
use crate::model::{Moment, Name, earliest};
use crate::tui::console::{Console, Place};
use crate::tui::display::DisplayOptions;
use crate::tui::play::{Options, PlayScreen};
use crate::tui::projector::Projector;
use crate::tui::screen::{Screen, ViewContext};

/// Changes from the server are drawn at most this often. Input is drawn at once.
const FRAME_INTERVAL: Duration = Duration::from_millis(25);

#[derive(PartialEq, Eq)]
enum Ending {
    Quit,
    Rematch,
}

/// Plays in this terminal until the player quits. The driver must have been welcomed.
/// The lines of `warnings` are shown in a banner as they come. The view is remembered under `name`.
pub fn play(
    driver: Driver,
    name: &Name,
    options: Options,
    display: DisplayOptions,
    warnings: Option<Receiver<String>>,
) -> Result<()> {
    let mut terminal = open_terminal(&driver, display)?;
    if let Some(warnings) = warnings {
        terminal.forward_warnings(warnings)?;
    }
    let file = MemoryFile::of(view(&driver).board.id, name)?;
    let options = Options { memory: file.read(), ..options };
    let mut screen = PlayScreen::new(options, display.depth, terminal.surface(), view(&driver));
    let ending = run(&mut screen, driver, &mut terminal);
    if let Err(error) = file.write(&screen.memory()) {
        tracing::warn!(%error, "cannot remember the view");
    }
    ending.map(drop)
}

/// Plays a quiz, and then the next for as long as the player asks for a rematch. `next_game`
/// starts each, and returns a driver that it has welcomed.
pub fn play_quizzes(
    mut next_game: impl FnMut() -> Result<Driver>,
    display: DisplayOptions,
) -> Result<()> {
    let mut driver = next_game()?;
    // A process opens its terminal only once, so that has to wake each game's driver in turn.
    let waker = Arc::new(Mutex::new(driver.waker()));
    let current = Arc::clone(&waker);
    let mut terminal =
        Terminal::open(display.graphics, move || _ = current.lock().map(|waker| waker.wake()))?;
    loop {
        let options = Options { offers_rematch: true, ..Options::default() };
        let mut screen = PlayScreen::new(options, display.depth, terminal.surface(), view(&driver));
        if run(&mut screen, driver, &mut terminal)? == Ending::Quit {
            return Ok(());
        }
        driver = next_game()?;
        *waker.lock().expect("waking does not panic") = driver.waker();
    }
}

/// Shows the projector's view in this terminal until somebody quits it.
pub fn project(driver: Driver, display: DisplayOptions) -> Result<()> {
    let address =
        Some(driver.address()).filter(|it| !it.is_loopback() && it.invite_key().is_none());
    let join_command = address.map(|address| address.join_command());
    let mut terminal = open_terminal(&driver, display)?;
    run(
        &mut Projector::new(join_command, display.depth, terminal.surface(), view(&driver)),
        driver,
        &mut terminal,
    )
    .map(drop)
}

/// Plays a server's history in this terminal until the viewer quits.
pub fn replay_server(driver: Driver, options: ReplayOptions) -> Result<()> {
    let mut terminal = open_terminal(&driver, options.display)?;
    let mut timeline = options.timeline(view(&driver).board, terminal.surface(), driver.now());
    run(&mut timeline, driver, &mut terminal).map(drop)
}

/// Runs the host's console in this terminal until it is closed. The driver must have the host's key.
/// It starts with the `notes` on its screen.
pub fn host(
    driver: Driver,
    owns_server: bool,
    notes: &[String],
    display: DisplayOptions,
) -> Result<()> {
    let mut terminal = open_terminal(&driver, display)?;
    let place = if owns_server { Place::OwnServer } else { Place::Attached };
    let mut console = Console::new(place, display.depth, terminal.surface(), view(&driver));
    if !notes.is_empty() {
        console.show_note(&notes.join(" · "), view(&driver));
    }
    run(&mut console, driver, &mut terminal).map(drop)
}

fn open_terminal(driver: &Driver, display: DisplayOptions) -> Result<Terminal> {
    let waker = driver.waker();
    Terminal::open(display.graphics, move || _ = waker.wake())
}

fn run(screen: &mut impl Screen, mut driver: Driver, terminal: &mut Terminal) -> Result<Ending> {
    driver.session.follow();
    let mut next_frame = Moment::START;
    loop {
        let now = driver.now();
        if let Some(why) = driver.session.final_refusal() {
            return Err(Error::refused(why.clone()));
        }
        while let Some(event) = driver.session.poll_event() {
            screen.handle_event(&event, view(&driver));
        }
        run_errands(screen, &driver);
        for event in terminal.poll(now) {
            next_frame = Moment::START;
            match event {
                TerminalEvent::Input(input) => screen.handle_input(input, view(&driver)),
                TerminalEvent::Resized => screen.handle_resize(terminal.surface(), view(&driver)),
                TerminalEvent::Warning(warning) => screen.handle_warning(&warning),
                TerminalEvent::Rematch => return Ok(Ending::Rematch),
                TerminalEvent::Ended => return Ok(Ending::Quit),
            }
            run_errands(screen, &driver);
            terminal.execute(screen.send_queued(&mut driver.session, now));
            if terminal.is_ending() {
                return Ok(Ending::Quit);
            }
        }
        let mut redraw_at = Some(next_frame);
        if now >= next_frame {
            let view = view(&driver);
            terminal.draw(now, screen.window_title(view), |buffer| screen.draw(view, buffer));
            redraw_at = earliest([screen.deadline(view), terminal.frame_deadline(now)]);
            next_frame = now + FRAME_INTERVAL;
        }
        let now = driver.now();
        terminal.execute(screen.send_queued(&mut driver.session, now));
        driver.run_once(earliest([redraw_at, terminal.deadline()]))?;
    }
}

fn run_errands(screen: &mut impl Screen, driver: &Driver) {
    while let Some(errand) = screen.poll_errand() {
        screen.handle_found(errands::run(errand, view(driver).board), view(driver));
    }
}

fn view(driver: &Driver) -> ViewContext<'_> {
    ViewContext::of(&driver.session, driver.now())
        .expect("a session that was welcomed keeps its board")
}
