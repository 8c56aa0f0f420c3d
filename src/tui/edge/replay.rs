//! Runs the replay screen on a canvas file.

use std::thread;

use super::events::TerminalEvent;
use super::terminal::Terminal;
use crate::error::Result;
use crate::model::earliest;
use crate::store::{Entry, History};
use crate::system::Clock;
use crate::tui::replay::Replay;
use crate::tui::theme::ColorDepth;

/// A long seek is done in steps of this many placements, with keys read in between.
const STEP: u64 = 100_000;

/// Plays a history in this terminal until the viewer quits.
pub fn replay(history: &History, depth: ColorDepth) -> Result<()> {
    let (clock, this_thread) = (Clock::start(), thread::current());
    let mut terminal = Terminal::open(move || this_thread.unpark())?;
    let area = terminal.area();
    let mut replay = Replay::new(history.board(), history.len(), depth, area, clock.moment());
    loop {
        let now = clock.moment();
        for event in terminal.poll(now) {
            match event {
                TerminalEvent::Input(input) => terminal.execute(replay.handle_input(input, now)),
                TerminalEvent::Resized => replay.handle_resize(terminal.area()),
                TerminalEvent::Warning(_) | TerminalEvent::Rematch => {}
                TerminalEvent::Ended => return Ok(()),
            }
        }
        replay.handle_time(now);
        step(&mut replay, history)?;
        let caption = caption(history, replay.position())?;
        terminal.draw(|buffer| replay.draw(&caption, buffer));
        match clock.until(earliest([replay.deadline(now), terminal.deadline()])) {
            Some(wait) => thread::park_timeout(wait),
            None => thread::park(),
        }
    }
}

fn step(replay: &mut Replay, history: &History) -> Result<()> {
    // Going back looks up the pixel below each one, and so costs several times as much.
    if replay.target() < replay.position().saturating_sub(replay.target()) * 4 {
        replay.rewind();
    }
    let from = replay.position();
    let to = replay.target().clamp(from.saturating_sub(STEP), from + STEP);
    history.travel(from, to, |pixels| replay.handle_pixels(pixels))?;
    replay.handle_arrived(to);
    Ok(())
}

fn caption(history: &History, position: u64) -> Result<String> {
    if position == 0 {
        return Ok("A blank canvas".to_owned());
    }
    let Entry { at, author, pixel } = history.entry(position)?;
    Ok(format!("{at}  {author} at {}", pixel.position))
}
