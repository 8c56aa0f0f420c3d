//! Deciding who is in which team.

use super::admin::Change;
use super::people::Decided;
use super::players::{Membership, Player, Players};
use crate::model::text::count;
use crate::model::{Board, Moment, Name, PlayerId, limits};

pub fn add(board: &Board, team: Name) -> Decided {
    if let Ok(known) = board.find_team(&team) {
        return Ok((Change::Nothing, format!("there was a team {known} already")));
    }
    if board.teams.len() >= limits::TEAMS {
        return Err(format!("a canvas has at most {} teams", limits::TEAMS));
    }
    let summary = format!("added the team {team}");
    Ok((Change::AddTeam(team), summary))
}

pub fn remove(board: &Board, players: &Players, team: &Name) -> Decided {
    let team = board.find_team(team)?;
    let members = players.iter().filter(|(_, player)| player.team() == Some(team)).count();
    let summary = format!("removed the team {team}, which had {}", count(members as u64, "member"));
    Ok((Change::RemoveTeam(team.clone()), summary))
}

pub fn assign(board: &Board, players: &Players, name: &Name, team: &Name) -> Decided {
    let ((id, Player { name, .. }), team) = (players.find(name)?, board.find_team(team)?);
    Ok((Change::Assign(vec![(id, team.clone())]), format!("put {name} in the team {team}")))
}

/// Those who are online are dealt first, so that the teams are even both in the room and in all.
pub fn shuffle(
    board: &Board,
    players: &Players,
    is_online: impl Fn(PlayerId) -> bool,
    seed: u64,
) -> Decided {
    if board.teams.is_empty() {
        return Err("there are no teams; `termplace admin team add TEAM` makes one".to_owned());
    }
    let mut ids =
        Vec::from_iter(players.iter().filter(|(_, it)| it.ban.is_none()).map(|(id, _)| id));
    fastrand::Rng::with_seed(seed).shuffle(&mut ids);
    ids.sort_by_key(|&id| !is_online(id));
    let summary = format!(
        "dealt {} into {}",
        count(ids.len() as u64, "player"),
        count(board.teams.len() as u64, "team")
    );
    Ok((
        Change::Assign(ids.into_iter().zip(board.teams.iter().cloned().cycle()).collect()),
        summary,
    ))
}

/// A player may mend a slip, but not take the pixels that they have placed for one team to another.
pub fn pick(
    board: &Board,
    player: &Player,
    team: &Name,
    now: Moment,
) -> Result<Membership, String> {
    let (team, placed) = (board.find_team(team)?.clone(), player.account.placed);
    match &player.membership {
        Some(same) if same.team == team => Ok(same.clone()),
        _ if board.conditions.is_over(now) => Err("the event has finished".to_owned()),
        Some(Membership { team, picked_at: None }) => {
            Err(format!("the host has put you in {team}"))
        }
        Some(Membership { team, picked_at }) if *picked_at != Some(placed) => {
            Err(format!("you have placed a pixel for {team}, so only the host can move you"))
        }
        _ => Ok(Membership { team, picked_at: Some(placed) }),
    }
}
