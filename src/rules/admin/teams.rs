//! Deciding the admin commands that are about teams.

use super::decision::{Decided, decide};
use super::{Change, State, Team};
use crate::model::text::count;
use crate::model::{Board, ColorIndex, Name, PlayerId, Scoring, limits};
use crate::rules::players::{Membership, Player};

pub fn add(board: &Board, name: Name) -> Decided {
    if let Ok(known) = board.find_team(&name) {
        return decide([], format!("there was a team {known} already"));
    }
    check_room(board)?;
    let summary = format!("added the team {name}");
    let team = Team { name, index: board.teams.len(), members: Vec::new(), template: None };
    decide([Change::AddTeam(team)], summary)
}

pub fn check_room(board: &Board) -> Result<(), String> {
    match board.teams.len() {
        ..limits::TEAMS => Ok(()),
        _ => Err(format!("a canvas has at most {} teams", limits::TEAMS)),
    }
}

pub fn remove(state: &State, team: &Name) -> Decided {
    let team = state.board.find_team(team)?;
    let summary =
        format!("removed the team {team}, which had {}", count(members(state, team), "member"));
    decide([Change::RemoveTeam(team.clone())], summary)
}

pub fn set_color(board: &Board, team: &Name, color: ColorIndex) -> Decided {
    let team = board.find_team(team)?;
    if !board.palette.contains(color) {
        return Err(format!("this canvas has no colour number {}", color.0));
    }
    let colors = board.teams.iter().filter_map(|it| {
        Some((it.clone(), if it == team { color } else { board.team_color(it)? }))
    });
    decide(
        [Change::TeamColors(colors.collect())],
        format!("gave the team {team} the colour {}", board.palette.swatch(color).name),
    )
}

pub fn set_scoring(scoring: Scoring) -> Decided {
    decide([Change::Scoring(scoring)], format!("ranked the teams by {}", scoring.measure()))
}

pub fn members(state: &State, team: &Name) -> u64 {
    state.players.iter().filter(|(_, player)| player.team() == Some(team)).count() as u64
}

pub fn assign(state: &State, name: &Name, team: &Name) -> Decided {
    let ((id, Player { name, .. }), team) =
        (state.players.find(name)?, state.board.find_team(team)?);
    let change = Change::Assign(Some(Membership::assigned(team)), vec![id]);
    decide([change], format!("put {name} in the team {team}"))
}

/// Those who have a team keep it. Each of the others goes to whichever has the fewest online.
pub fn deal(state: &State, is_online: impl Fn(PlayerId) -> bool) -> Decided {
    let here = || state.players.iter().filter(|&(id, it)| it.ban.is_none() && is_online(id));
    let members = |team| here().filter(|(_, it)| it.team() == Some(team)).count();
    let mut teams =
        Vec::from_iter(require_teams(&state.board)?.iter().map(|it| (it, members(it), Vec::new())));
    let teamless = Vec::from_iter(here().filter(|(_, it)| it.team().is_none()).map(|(id, _)| id));
    for &id in &teamless {
        let smallest = teams.iter_mut().min_by_key(|(_, members, dealt)| members + dealt.len());
        smallest.expect("there are teams").2.push(id);
    }
    teams.retain(|(_, _, dealt)| !dealt.is_empty());
    let assign = |(team, _, dealt)| Change::Assign(Some(Membership::assigned(team)), dealt);
    let summary = format!("dealt {} into teams", count(teamless.len() as u64, "player"));
    decide(teams.into_iter().map(assign), summary)
}

/// Those who are online are dealt first, so that the teams are even both in the room and in all.
pub fn shuffle(state: &State, is_online: impl Fn(PlayerId) -> bool, seed: u64) -> Decided {
    let teams = require_teams(&state.board)?;
    let mut ids =
        Vec::from_iter(state.players.iter().filter(|(_, it)| it.ban.is_none()).map(|(id, _)| id));
    fastrand::Rng::with_seed(seed).shuffle(&mut ids);
    ids.sort_by_key(|&id| !is_online(id));
    let deal = |(first, team)| {
        let dealt = ids.iter().copied().skip(first).step_by(teams.len());
        Change::Assign(Some(Membership::assigned(team)), dealt.collect())
    };
    let summary = format!(
        "dealt {} into {}",
        count(ids.len() as u64, "player"),
        count(teams.len() as u64, "team")
    );
    decide(teams.iter().enumerate().take(ids.len()).map(deal), summary)
}

fn require_teams(board: &Board) -> Result<&[Name], String> {
    if board.teams.is_empty() {
        return Err("there are no teams; `termplace admin team add TEAM` makes one".to_owned());
    }
    Ok(&board.teams)
}
