//! Runs the timeline on a canvas file.

use std::thread;

use super::events::TerminalEvent;
use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::model::{Board, Moment, PastQuery, Report, TimelineId, earliest};
use crate::store::{Authors, Frames};
use crate::system::Clock;
use crate::tui::display::DisplayOptions;
use crate::tui::screen::Surface;
use crate::tui::timeline::{Purpose, Timeline};

/// Which history to play, and how.
#[derive(Clone, Copy)]
pub struct ReplayOptions {
    /// Without one, it plays all of them in turn.
    pub round: Option<u32>,
    pub is_clean: bool,
    pub display: DisplayOptions,
}

impl ReplayOptions {
    pub(super) fn timeline(self, board: &Board, surface: Surface, now: Moment) -> Timeline {
        let id = TimelineId { round: self.round.unwrap_or(1), is_clean: self.is_clean };
        let mut timeline =
            Timeline::new(Purpose::Replay, id, board, self.display.depth, surface, now);
        timeline.plays_on = self.round.is_none();
        timeline
    }
}

/// Plays a file's history in this terminal until the viewer quits.
pub fn replay_file(mut frames: Frames, mut authors: Authors, options: ReplayOptions) -> Result<()> {
    let (clock, this_thread) = (Clock::start(), thread::current());
    let mut terminal = Terminal::open(options.display.graphics, move || this_thread.unpark())?;
    let mut timeline =
        options.timeline(frames.history().board(), terminal.surface(), clock.moment());
    loop {
        let now = clock.moment();
        for event in terminal.poll(now) {
            match event {
                TerminalEvent::Input(input) => timeline.press(input, now),
                TerminalEvent::Resized => timeline.resize(terminal.surface()),
                TerminalEvent::Warning(_) | TerminalEvent::Rematch => {}
                TerminalEvent::Ended => return Ok(()),
            }
            terminal.execute(timeline.take_commands());
        }
        terminal.draw(now, None, |buffer| timeline.show(None, buffer));
        if let Some(query) = timeline.poll_query(now) {
            timeline.handle_report(query, &answer(query, &mut frames, &mut authors)?, now);
            continue;
        }
        match clock.until(earliest([
            timeline.next_question_at(),
            terminal.deadline(),
            terminal.frame_deadline(now),
        ])) {
            Some(wait) => thread::park_timeout(wait),
            None => thread::park(),
        }
    }
}

fn answer(query: PastQuery, frames: &mut Frames, authors: &mut Authors) -> Result<Report> {
    let answer = match query {
        PastQuery::Frame { timeline, step, shown } => {
            frames.frame(timeline, step, shown).map(Box::new).map(Report::Frame)
        }
        PastQuery::Story { timeline, row, position } => {
            authors.story(timeline, row, position).map(Report::Story)
        }
        _ => Err(Error::wrong_report()),
    };
    // Only a server saves them.
    frames.take_unsaved();
    answer.or_else(|error| error.refusal().map(Report::Refused).ok_or(error))
}
