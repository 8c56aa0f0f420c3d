//! Gathering all that a round's report shows.

use super::timelapse::Timelapse;
use crate::error::Result;
use crate::formats::report::Report;
use crate::store::{History, Timeline};

/// On paper, this many moments stand in for the timelapse.
const STILLS: usize = 3;

/// The whole page. `on_progress` gets how much is done, from 0 to 1.
pub fn of_round(
    history: &History,
    round: u32,
    mut on_progress: impl FnMut(f64) -> Result<()>,
) -> Result<String> {
    let timeline = Timeline::new(history, Some(round), true)?;
    let board = timeline.board();
    let (mut timelapse, mut stills, mut picture) = (Vec::new(), Vec::new(), board.blank_canvas());
    Timelapse::to_send(board.size)?.write(&timeline, &mut timelapse, |canvas, done| {
        if done == 1.0 {
            picture = canvas.clone();
        } else if done * (STILLS + 1) as f64 >= (stills.len() + 1) as f64 {
            stills.push(canvas.clone());
        }
        on_progress(done)
    })?;
    let ((standings, templates), finished) =
        (history.standings_with_templates(round)?, history.round(round)?.finished());
    let timelapse = (timeline.len() > 0).then_some(timelapse);
    let quizzes = history.quizzes(round)?;
    Report { board, standings, templates, finished, picture, timelapse, stills, quizzes }.to_html()
}
