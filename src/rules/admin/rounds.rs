//! Deciding the admin commands that are about how a round runs.

use std::time::Duration;

use super::decision::{Decided, Decision, decide};
use super::{Change, Finish, State};
use crate::model::{Agenda, Board, Ending, Now, PlayerId, Turns, limits, span, text};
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
    let held = if state.board.conditions.paused { ", once the pause is over" } else { "" };
    match length {
        Duration::ZERO => decide([Change::Finish(over)], "finished the event"),
        _ if length > limits::COUNTDOWN => {
            Err(format!("a countdown is at most {}", span(limits::COUNTDOWN)))
        }
        _ => decide(
            [Change::Finish(Finish::At(now.wall + length))],
            format!("{reopened}the event finishes in {}{held}", span(length)),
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

/// Stops or starts the countdown, if `changes` would leave it running in a pause or held without one.
pub fn follow_pause(changes: &[Change], board: &Board, now: Now) -> Option<Change> {
    let (mut is_paused, mut ending) = (board.conditions.paused, board.conditions.ending);
    for change in changes {
        match *change {
            Change::Paused(paused) => is_paused = paused,
            Change::Finish(finish) | Change::ResumeRound { finish, .. } => {
                ending = finish.to_ending(now)
            }
            Change::StartRound => ending = Ending::None,
            _ => {}
        }
    }
    match (ending, ending.following(is_paused, now.moment)) {
        (Ending::At(_), Ending::Held(left)) => Some(Change::Clock(Finish::Held(left))),
        (Ending::Held(left), Ending::At(_)) => Some(Change::Clock(Finish::At(now.wall + left))),
        _ => None,
    }
}

fn unpause(board: &Board) -> Option<Change> {
    board.conditions.paused.then_some(Change::Paused(false))
}

/// Tells the giver what a command means for the stored results, where they might expect otherwise.
pub fn remark(decision: &Decision, state: &State, moderator: Option<PlayerId>) -> Option<String> {
    let (round, is_finished) = (state.board.round, state.result.is_some());
    let banned = decision.changes.iter().find_map(|change| match change {
        Change::Ban(player, Some(_)) => Some(*player),
        _ => None,
    });
    let rolled_back = match decision.repaint {
        Some(Repaint::Rollback { player, .. }) => Some(player),
        _ => None,
    };
    let would_count = |change: &Change| {
        use Change as C;
        matches!(change, C::Assign(..) | C::AddTeam(_) | C::RemoveTeam(_) | C::Template(Some(_), _))
            || matches!(change, C::Merge { .. } | C::Points(..) | C::StartQuiz(_) | C::Scoring(_))
    };
    let stays = format!("round {round} has finished, so its result stays as it is");
    match (banned.or(rolled_back), moderator) {
        (Some(player), None) => {
            let mut devices = state.players.with_followers(player);
            (is_finished || devices.any(|it| it.before_round != (0, 0)))
                .then(|| "the results of finished rounds follow this too".to_owned())
        }
        _ if !is_finished || decision.undoes.is_some() => None,
        _ if decision.repaint.is_some_and(|it| it != Repaint::Clear) => {
            Some(format!("{stays}, which `export --round {round}` shows"))
        }
        _ => (banned.is_some() || decision.changes.iter().any(would_count)).then_some(stays),
    }
}

/// Turns are counted up to now at the old pace, and no wait for the next gets longer.
pub fn set_cooldown(state: &State, cooldown: Duration, now: Now) -> Decided {
    if cooldown > limits::COOLDOWN {
        return Err(format!("a cooldown is at most {}", span(limits::COOLDOWN)));
    }
    let (old, now) = (state.board.settings.pace, now.moment);
    let waiting = state.players.all().filter(|(_, player)| player.account.turns.banked < old.bank);
    let settled = waiting.map(|(id, player)| {
        let turns = player.account.turns.at(now, old);
        Change::Turns(id, Turns { next_at: turns.next_at.min(now + cooldown), ..turns })
    });
    let changes = [Change::Cooldown(cooldown)].into_iter().chain(settled);
    decide(changes, format!("set the cooldown to {}", span(cooldown)))
}

pub fn set_agenda(agenda: Agenda) -> Decided {
    const MOST_BYTES: usize = 8 << 10;
    if postcard::to_stdvec(&agenda).map_or(true, |bytes| bytes.len() > MOST_BYTES) {
        return Err("the plan is too long".to_owned());
    }
    let length =
        Some(agenda.length).filter(|it| !it.is_zero()).map(|it| format!("rounds of {}", span(it)));
    let planned =
        Vec::from_iter(length.into_iter().chain(agenda.quiz.as_ref().map(|_| "a quiz".to_owned())));
    let summary = if planned.is_empty() {
        "noted the plan".to_owned()
    } else {
        format!("planned {}", planned.join(" and "))
    };
    decide([Change::Agenda(agenda)], summary)
}

pub fn say(banner: &str) -> Decided {
    let banner = text::within(banner, limits::BANNER_COLUMNS, "a banner")?;
    let summary = match banner.as_str() {
        "" => "took down the banner".to_owned(),
        banner => format!("put up the banner: {banner}"),
    };
    decide([Change::Banner(banner)], summary)
}

pub fn set_title(title: &str) -> Decided {
    let title = text::within(title, limits::TITLE_COLUMNS, "a title")?;
    let summary = match title.as_str() {
        "" => "took away the title".to_owned(),
        title => format!("set the title: {title}"),
    };
    decide([Change::Title(title)], summary)
}
