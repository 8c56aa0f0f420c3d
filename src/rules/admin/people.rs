//! Deciding the admin commands that are about who a player is, and what they may do.

use super::decision::{Decided, decide};
use super::{Change, State};
use crate::model::{
    AdminCommand, Moment, Name, Now, Overruling, PlayerId, Reason, Refusal, WallTime,
};
use crate::rules::admission;
use crate::rules::history::Repaint;
use crate::rules::players::{Ban, Membership, Player, Players};

pub fn check_moderator(
    moderator: PlayerId,
    command: &AdminCommand,
    players: &Players,
) -> Result<(), Refusal> {
    let is_moderator = |id: PlayerId| players.get(id).is_moderator;
    let why = match command {
        _ if !is_moderator(moderator) || players.get(moderator).ban.is_some() => {
            "you are no longer a moderator"
        }
        _ if !command.is_for_moderators() => {
            "only the host can do that; a moderator can list, kick, ban, roll back, rename, admit, protect and undo"
        }
        AdminCommand::Ban { name, .. } if players.by_name(name).is_some_and(is_moderator) => {
            "only the host can ban a moderator"
        }
        _ => return Ok(()),
    };
    Err(Refusal::new(Reason::NotHost, why))
}

pub fn kick(players: &Players, name: &Name) -> Decided {
    let (id, Player { name, .. }) = players.find(name)?;
    decide([Change::Kick(id)], format!("kicked {name}"))
}

/// `since` is for [`Ban::since`].
pub fn ban(players: &Players, name: &Name, rollback: bool, since: u32) -> Decided {
    let (player, Player { name, ban, .. }) = players.find(name)?;
    let mut ban = ban.clone().unwrap_or(Ban { addresses: Vec::new(), since });
    ban.since = ban.since.min(since);
    ban.addresses.extend(players.addresses(player));
    ban.addresses.sort();
    ban.addresses.dedup();
    let repaint = Repaint::Rollback { player, since: WallTime::EARLIEST, area: None };
    let decision = decide([Change::Ban(player, Some(ban))], format!("banned {name}"))?;
    Ok(decision.painting(rollback.then_some(repaint)))
}

pub fn unban(players: &Players, name: &Name) -> Decided {
    let (id, Player { name, ban, .. }) = players.find(name)?;
    let summary =
        if ban.is_some() { format!("unbanned {name}") } else { format!("{name} was not banned") };
    decide([Change::Ban(id, None)], summary)
}

pub fn admit(state: &State, code_or_name: &str, shows_address: bool, now: Now) -> Decided {
    let request = state.admission.find_waiting(code_or_name)?;
    admission::check_room(&state.players).map_err(|full| full.message)?;
    let player = request.to_player(&state.players, state.board.settings.pace, now);
    let address = request.address.filter(|_| shows_address);
    let from = address.map(|address| format!(" from {address}")).unwrap_or_default();
    let summary = format!("admitted {}{from}", player.name);
    decide([Change::Admit(state.players.next_id(), Box::new(player))], summary)
}

pub fn rename(players: &Players, name: &Name, new_name: Name) -> Decided {
    let (id, Player { name, .. }) = players.find(name)?;
    if players.by_name(&new_name).is_some_and(|other| other != id) || new_name.key() == Name::HOST {
        return Err(format!("the name {new_name} is taken"));
    }
    let summary = match *name == new_name {
        true => format!("{name} had that name already"),
        false => format!("renamed {name} to {new_name}"),
    };
    decide([Change::Rename(id, new_name)], summary)
}

/// Each of the two keeps their own counts, which are added up where they are shown.
pub fn merge(state: &State, [from, into]: [&Name; 2], now: Moment) -> Decided {
    let ((from_id, from), (into_id, into)) = (state.players.find(from)?, state.players.find(into)?);
    if from_id == into_id {
        return Err(format!("{} cannot be merged with themselves", into.name));
    }
    if let Some(banned) = [from, into].into_iter().find(|player| player.ban.is_some()) {
        return Err(format!("{} is banned, and has to be unbanned before a merge", banned.name));
    }
    let (ours, theirs) = (&into.account, &from.account);
    let receipts = theirs.receipts.0.iter().rfold(ours.receipts.clone(), |all, &it| all.with(it));
    let mut changes = vec![
        Change::Merge { from: from_id, into: into_id },
        Change::Turns(into_id, ours.turns.merged(theirs.turns, now, state.board.settings.pace)),
        Change::Receipts(into_id, receipts),
    ];
    if let (None, Some(team)) = (into.team(), from.team()) {
        changes.push(Change::Assign(Some(Membership::assigned(team)), vec![into_id]));
    }
    decide(changes, format!("merged {} into {}", from.name, into.name))
}

pub fn set_moderator(players: &Players, name: &Name, is_moderator: bool) -> Decided {
    let (id, player @ Player { name, .. }) = players.find(name)?;
    let summary = match (player.is_moderator, is_moderator) {
        (false, true) => format!("made {name} a moderator"),
        (true, false) => format!("{name} is no longer a moderator"),
        (true, true) => format!("{name} was a moderator already"),
        (false, false) => format!("{name} was no moderator"),
    };
    decide([Change::Moderator(id, is_moderator)], summary)
}

pub fn accept(players: &Players, name: &Name) -> Decided {
    let (id, Player { name, account, .. }) = players.find(name)?;
    let changes =
        [Change::Points(id, Overruling::POINTS), Change::Turns(id, account.turns.with_bonus())];
    decide(changes, format!("accepted {name}'s answer"))
}
