//! Deciding the admin commands that are about who a player is, and what they may do.

use std::collections::BTreeSet;

use super::decision::{Decided, Decision, decide};
use super::{Change, State};
use crate::model::text::count;
use crate::model::{
    AdminCommand, DeviceId, Moment, Name, Now, PlayerId, Reason, Refusal, WallTime,
};
use crate::rules::admission;
use crate::rules::devices::{Device, Revoker};
use crate::rules::history::Repaint;
use crate::rules::players::{Ban, Membership, Player, Players};
use crate::rules::waiting::Waiting;

pub fn check_moderator(
    moderator: PlayerId,
    command: &AdminCommand,
    players: &Players,
) -> Result<(), Refusal> {
    let player = players.get(moderator);
    let why = if !player.is_moderator || player.ban.is_some() {
        "you are no longer a moderator"
    } else if !command.is_for_moderators() {
        "only the host can do that; a moderator can list, kick, ban, roll back, rename, admit, confirm, protect and undo"
    } else {
        return Ok(());
    };
    Err(Refusal::new(Reason::NotHost, why))
}

/// A moderator does nothing to another, whatever the verb, and does not ban themselves.
pub fn check_targets(
    moderator: PlayerId,
    decision: &Decision,
    state: &State,
) -> Result<(), Refusal> {
    let mut targets = Vec::from_iter(decision.changes.iter().flat_map(Change::players));
    if let Some(Repaint::Rollback { player, .. }) = decision.repaint {
        targets.push(player);
    }
    targets.extend(decision.changes.iter().filter_map(|change| match change {
        Change::Revoked(device, _) => Some(state.player_of(*device)),
        _ => None,
    }));
    let bans = decision.changes.iter().any(|change| matches!(change, Change::Ban(..)));
    targets.retain(|&id| bans || id != moderator);
    match targets.into_iter().map(|id| state.players.get(id)).find(|it| it.is_moderator) {
        Some(Player { name, .. }) => Err(Refusal::new(
            Reason::NotHost,
            format!("{name} is a moderator, so only the host can do that"),
        )),
        None => Ok(()),
    }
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

pub fn admit(state: &State, code_or_name: &str, now: Now) -> Decided {
    let is_meant = |claim: &Waiting| claim.code.eq_ignore_ascii_case(code_or_name.trim());
    let claim = state.open_claims(now).find(|(claim, _)| is_meant(claim));
    let request = match (state.admission.find_waiting(code_or_name), claim) {
        (Err(_), Some((claim, id))) => {
            return confirm(
                state,
                &[(claim.code.clone(), state.players.get(id).name.clone())],
                now,
            );
        }
        (found, _) => found?,
    };
    admission::check_room(&state.players).map_err(|full| full.message)?;
    let player = request.to_player(&state.players, state.board.settings.pace, now);
    let device = request.to_device(state.devices.next_id(), state.players.next_id(), now);
    let summary = format!("admitted {}", player.name);
    decide([Change::Admit(Box::new(player), device)], summary)
}

/// Each claim's device becomes the player's. Whoever has played under another name meanwhile is merged.
pub fn confirm(state: &State, claims: &[(String, Name)], now: Now) -> Decided {
    let (mut changes, mut involved) = (Vec::new(), BTreeSet::new());
    let mut device_ids = (state.devices.next_id().0..).map(DeviceId);
    for (code, name) in claims {
        let (id, player) = state.players.find(name)?;
        let claim = state.open_claims(now).find(|&(it, claimed)| it.code == *code && claimed == id);
        let (claim, _) =
            claim.ok_or_else(|| format!("that claim to be {name} is no longer open"))?;
        let stand_in = state.stand_in(claim);
        if player.ban.is_some() {
            return Err(format!("{name} is banned"));
        }
        if !stand_in.into_iter().chain([id]).all(|it| involved.insert(it)) {
            return Err(format!("two of these claims concern {name}; confirm them one at a time"));
        }
        changes.push(Change::Settle(claim.request.token));
        changes.extend(match stand_in {
            Some(from) => merge(state, [&state.players.get(from).name, name], now.moment)?.changes,
            None => {
                let device = device_ids.next().map(|it| claim.request.to_device(it, id, now));
                Vec::from_iter(device.map(Change::Link))
            }
        });
    }
    let who = match claims {
        [] => return Err("no claim is waiting".to_owned()),
        [(_, name)] => name.to_string(),
        all => count(all.len() as u64, "player"),
    };
    decide(changes, format!("confirmed {who}"))
}

pub fn revoke(state: &State, name: &Name, id: DeviceId) -> Decided {
    let (player, Player { name, .. }) = state.players.find(name)?;
    let device = state.find_device(player, id);
    let device =
        device.map_err(|why| format!("{why}; `termplace admin devices NAME` lists them"))?;
    let summary = format!("revoked {name}'s device {id} ({})", device.kind.word());
    decide([Change::Revoked(id, device.revoked.or(Some(Revoker::Host)))], summary)
}

pub fn rename(players: &Players, name: &Name, new_name: Name) -> Decided {
    let (id, Player { name, .. }) = players.find(name)?;
    players.check_name_is_free(&new_name, id)?;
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
    let receipts = ours.receipts.merged(&theirs.receipts);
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

pub fn set_moderator(state: &State, name: &Name, is_moderator: bool) -> Decided {
    let (id, player @ Player { name, .. }) = state.players.find(name)?;
    let summary = match (player.is_moderator, is_moderator) {
        (false, true) => format!("made {name} a moderator"),
        (true, false) => format!("{name} is no longer a moderator"),
        (true, true) => format!("{name} was a moderator already"),
        (false, false) => format!("{name} was no moderator"),
    };
    let can_moderate = |device: &Device| device.is_trusted && device.revoked.is_none();
    let remark = (is_moderator && !state.devices_of(id).any(can_moderate)).then(|| {
        format!("{name} has no device that can moderate yet, which takes a terminal or ssh with a key, and a code from `admin link`")
    });
    Ok(Decision { remark, ..decide([Change::Moderator(id, is_moderator)], summary)? })
}
