//! Runs the replay screen on a canvas file.

use std::thread;

use super::events::TerminalEvent;
use super::terminal::Terminal;
use crate::error::Result;
use crate::model::earliest;
use crate::store::{Entry, Timeline};
use crate::system::Clock;
use crate::tui::display::DisplayOptions;
use crate::tui::replay::Replay;

/// A long seek is done in steps of this many placements, with keys read in between.
const STEP: u64 = 100_000;

/// Plays a history in this terminal until the viewer quits.
pub fn replay(timeline: &Timeline, display: DisplayOptions) -> Result<()> {
    let (clock, this_thread) = (Clock::start(), thread::current());
    let mut terminal = Terminal::open(display.graphics, move || this_thread.unpark())?;
    let surface = terminal.surface();
    let mut replay =
        Replay::new(timeline.board(), timeline.len(), display.depth, surface, clock.moment());
    loop {
        let now = clock.moment();
        for event in terminal.poll(now) {
            match event {
                TerminalEvent::Input(input) => terminal.execute(replay.handle_input(input, now)),
                TerminalEvent::Resized => replay.handle_resize(terminal.surface()),
                TerminalEvent::Warning(_) | TerminalEvent::Rematch => {}
                TerminalEvent::Ended => return Ok(()),
            }
        }
        replay.handle_time(now);
        step(&mut replay, timeline)?;
        let caption = caption(timeline, replay.position())?;
        terminal.draw(now, None, |buffer| replay.draw(&caption, buffer));
        match clock.until(earliest([
            replay.deadline(now),
            terminal.deadline(),
            terminal.frame_deadline(now),
        ])) {
            Some(wait) => thread::park_timeout(wait),
            None => thread::park(),
        }
    }
}

fn step(replay: &mut Replay, timeline: &Timeline) -> Result<()> {
    // Going back looks up the pixel below each one, and so costs several times as much.
    let back = replay.position().saturating_sub(replay.target());
    if replay.target() < back * 4 || (back > 0 && !timeline.can_go_back()) {
        replay.rewind();
    }
    let from = replay.position();
    let to = replay.target().clamp(from.saturating_sub(STEP), from + STEP);
    timeline.travel(from, to, |pixels| replay.handle_pixels(pixels))?;
    replay.handle_arrived(to);
    Ok(())
}

fn caption(timeline: &Timeline, position: u64) -> Result<String> {
    if position == 0 {
        return Ok("A blank canvas".to_owned());
    }
    let Entry { at, author, pixel } = timeline.entry(position)?;
    Ok(format!("{at}  {author} at {}", pixel.position))
}
