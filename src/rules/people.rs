//! Deciding the admin commands that are about who a player is.

use super::admin::{Change, Merger};
use super::players::{Account, Player, Players};
use crate::model::{Moment, Name, Pace};

/// The change and its summary, or why there is none.
pub type Decided = Result<(Change, String), String>;

pub fn rename(players: &Players, name: &Name, new_name: Name) -> Decided {
    let (id, Player { name, .. }) = players.find(name)?;
    if *name == new_name {
        return Ok((Change::Nothing, format!("{name} had that name already")));
    }
    if players.by_name(&new_name).is_some_and(|other| other != id) || new_name.key() == Name::HOST {
        return Err(format!("the name {new_name} is taken"));
    }
    let summary = format!("renamed {name} to {new_name}");
    Ok((Change::Rename(id, new_name), summary))
}

pub fn merge(players: &Players, [from, into]: [&Name; 2], pace: Pace, now: Moment) -> Decided {
    let ((from_id, from), (into_id, into)) = (players.find(from)?, players.find(into)?);
    if from_id == into_id {
        return Err(format!("{} cannot be merged with themselves", into.name));
    }
    if let Some(banned) = [from, into].into_iter().find(|player| player.ban.is_some()) {
        return Err(format!("{} is banned, and has to be unbanned before a merge", banned.name));
    }
    let (ours, theirs) = (&into.account, &from.account);
    let account = Account {
        turns: ours.turns.merged(theirs.turns, now, pace),
        receipts: theirs.receipts.0.iter().rfold(ours.receipts.clone(), |all, &it| all.with(it)),
        placed: ours.placed.saturating_add(theirs.placed),
    };
    let membership = into.membership.clone().or(from.membership.clone());
    let merger = Merger { from: from_id, into: into_id, account, membership };
    Ok((Change::Merge(Box::new(merger)), format!("merged {} into {}", from.name, into.name)))
}

pub fn set_moderator(players: &Players, name: &Name, is_moderator: bool) -> Decided {
    let (id, player @ Player { name, .. }) = players.find(name)?;
    let change = Change::Moderator(id, is_moderator);
    Ok(match (player.is_moderator, is_moderator) {
        (false, true) => (change, format!("made {name} a moderator")),
        (true, false) => (change, format!("{name} is no longer a moderator")),
        (true, true) => (Change::Nothing, format!("{name} was a moderator already")),
        (false, false) => (Change::Nothing, format!("{name} was no moderator")),
    })
}

pub fn accept(players: &Players, name: &Name) -> Decided {
    let (id, Player { name, account, .. }) = players.find(name)?;
    Ok((Change::Accept(id, account.turns.with_bonus()), format!("accepted {name}'s answer")))
}
