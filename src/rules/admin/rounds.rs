//! Deciding the admin commands that start, finish and reopen a round.

use std::time::Duration;

use super::{Change, Decided, Decision, Finish, State, decide};
use crate::model::{Board, Ending, Now, PlayerId, limits, span};
use crate::rules::history::Repaint;

pub fn start(board: &Board) -> Decided {
    let protection =
        if board.conditions.protected.is_empty() { "" } else { ", with the same protected areas" };
    let summary = format!("started round {}{protection}", board.round + 1);
    Ok(decide([Change::StartRound].into_iter().chain(unpause(board)), summary)?
        .painting(Repaint::Clear))
}

/// `number` is the command's own.
pub fn finish_in(state: &State, length: Duration, number: u32, now: Now) -> Decided {
    let over =
        Finish::Over { result: state.result.unwrap_or(number), placed: state.players.placed() };
    let reopened = if state.result.is_some() { "reopened the canvas, and " } else { "" };
    match length {
        Duration::ZERO => decide([Change::Finish(over)], "finished the event"),
        _ if length > limits::COUNTDOWN => {
            Err(format!("a countdown is at most {}", span(limits::COUNTDOWN)))
        }
        _ => decide(
            [Change::Finish(Finish::At(now.wall + length))],
            format!("{reopened}the event finishes in {}", span(length)),
        ),
    }
}

/// Reopens a finished canvas, or else ends a pause, or else calls off a countdown.
pub fn resume(board: &Board, now: Now) -> Decided {
    let (conditions, reopen) = (&board.conditions, Change::Finish(Finish::None));
    if conditions.is_over(now.moment) {
        decide([reopen].into_iter().chain(unpause(board)), "reopened the canvas")
    } else if conditions.paused {
        decide(unpause(board), "resumed the canvas")
    } else if conditions.ending != Ending::None {
        decide([reopen], "called off the countdown")
    } else {
        decide([], "the canvas was open already")
    }
}

fn unpause(board: &Board) -> Option<Change> {
    board.conditions.paused.then_some(Change::Paused(false))
}

/// Tells the giver of a command that would have changed a round's result that the round has finished.
pub fn remark(decision: &Decision, state: &State, moderator: Option<PlayerId>) -> Option<String> {
    let would_count = |change: &Change| match change {
        Change::Ban(_, Some(_)) => moderator.is_some(),
        _ => matches!(
            change,
            Change::Assign(..) | Change::Merge { .. } | Change::Points(..) | Change::StartQuiz(_)
        ),
    };
    let would_show = match decision.repaint {
        Some(Repaint::Fill { .. } | Repaint::Restore { .. }) => true,
        Some(Repaint::Rollback { .. }) => moderator.is_some(),
        _ => decision.undoes.is_none() && decision.changes.iter().any(would_count),
    };
    (state.result.is_some() && would_show)
        .then(|| format!("round {} has finished, so its result stays as it is", state.board.round))
}
